//! The lazy array: a form, a way to read rows, and a selection of them.

use std::rc::Rc;

use super::overlay::Overlay;
use super::retained::Keeping;
use super::{Bounds, Form, Groups, Path};
use crate::array::{Axis, DType, Dense, Labels, Rows, Runs, Values};
use crate::{Code, Error, Result, limits};

/// Turns a block of rows into as many rows of another form.
pub type Change = dyn Fn(Values) -> Result<Values>;

/// A way to read rows. Only `read` is needed; the rest lets a reader do less work.
///
/// `rows` are always within bounds, ascending, distinct and not empty, and their values fit in
/// memory as far as the form can tell. An array without axes is read as its one row.
///
/// # The size of a block
///
/// A scan reads as many rows at once as fit in some bytes, and never goes by an average. So a
/// reader says one of three things:
///
/// - Nothing, if its form tells what a row costs, as it does for numbers.
/// - [`row_bytes`](Lazy::row_bytes), if no row costs more than some small or fixed size.
/// - [`is_uneven`](Lazy::is_uneven) and [`weigh`](Lazy::weigh), if it has strings or lists of any
///   length. The scan then weighs the rows that it means to read, tries fewer until they fit, and
///   reads those in the same step.
pub trait Lazy {
    fn read(&self, rows: &Runs) -> Result<Values>;

    /// The rows, with only some positions of axis 1, which are also ascending and distinct.
    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        self.read(rows)?.take_axis(1, columns)
    }

    /// The bytes that `read_columns` holds for each row, if fewer than a whole row's.
    fn column_bytes(&self, _columns: &Runs) -> Option<u64> {
        None
    }

    /// The most that a row costs in memory, where the form cannot tell. Of uneven rows, it is only
    /// the guess at which the first weighing starts.
    fn row_bytes(&self) -> Option<u64> {
        None
    }

    /// Whether rows have to be weighed, because some may cost far more than others. It is asked often.
    fn is_uneven(&self) -> bool {
        false
    }

    /// The bytes that `read(rows)` holds: its values with their offsets, and whatever else grows
    /// with the rows. Only uneven rows are weighed.
    ///
    /// - Too much is safe, and too little is not. A bound within a few times the truth will do, if
    ///   it comes from a header or an index.
    /// - A string or a category counts in full for each row that has it, though it is stored once.
    /// - A page or chunk that has to be decoded whole does not count, since fewer rows would not
    ///   make it smaller.
    /// - Once the sum is past `limit`, stop, and give any number past it. That bounds the work.
    ///
    /// It may read, and fail or pause as `read` does. Whatever it decodes should go into the cache,
    /// because a `read` of these rows, or of the first of them, comes next.
    fn weigh(&self, _rows: &Runs, _limit: u64) -> Result<u64> {
        Ok(0)
    }

    /// About what a read of any row decodes whole, and keeps in the cache for the rows that follow:
    /// a page, a batch's buffers or a band of chunks.
    fn page_bytes(&self) -> u64 {
        0
    }

    /// If each block is made of the same rows of another reader, an array of that reader, and how.
    fn mapping(&self) -> Option<(&Array, Rc<Change>)> {
        None
    }

    /// The row at which reading on from `row` has gone through `bytes`, if a read goes through far
    /// more than it gives: a whole line of text for one cell. A record's fields share those bytes.
    fn reach(&self, _row: u64, _bytes: u64) -> u64 {
        u64::MAX
    }

    /// Whether ascending rows jump about in the file, as the groups made by `group_by` do.
    fn is_scattered(&self) -> bool {
        false
    }

    /// If the rows are scattered because those of an array within are, that array.
    fn guide(&self) -> Option<&Array> {
        None
    }

    /// A record's field, if it can be read alone.
    fn field(&self, _position: usize) -> Option<Array> {
        None
    }

    /// Ragged or sparse rows as spans of an item array, if the items can be read alone.
    fn groups(&self) -> Option<Groups> {
        None
    }

    /// The transpose of a sparse matrix that is stored by columns.
    fn transposed(&self) -> Option<&Array> {
        None
    }

    /// The item counts of ragged rows that have no `groups`, if they can be read without the items.
    /// They are int64, and missing where the rows are.
    fn sizes(&self) -> Option<Rc<dyn Lazy>> {
        None
    }

    /// The items of one ragged row, if some of them can be read without the rest.
    fn items_of(&self, _row: u64) -> Option<Rc<dyn Lazy>> {
        None
    }

    /// Itself, if it gives other values to some rows of an array, so that more can join those.
    fn overlay(&self) -> Option<&Overlay> {
        None
    }

    /// What the file states of the numbers in some stretches of rows, so that a filter can skip them.
    fn bounds(&self) -> Option<Bounds> {
        None
    }

    /// Whether its values are decoded already, so that keeping them would gain nothing.
    fn is_in_memory(&self) -> bool {
        false
    }

    /// Why no row can be read, if that is known without trying.
    fn fault(&self) -> Option<&Error> {
        None
    }
}

impl<F: Fn(&Runs) -> Result<Values>> Lazy for F {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self(rows)
    }
}

impl Lazy for Error {
    fn read(&self, _: &Runs) -> Result<Values> {
        Err(self.clone())
    }

    fn fault(&self) -> Option<&Error> {
        Some(self)
    }
}

/// Rows that are read on demand. Cloning and selecting are cheap.
#[derive(Clone)]
pub struct Array {
    form: Rc<Form>,
    pub(super) lazy: Rc<dyn Lazy>,
    /// Which of `lazy`'s rows this array's are.
    pub(super) rows: Rows,
    path: Option<Path>,
    /// How many of a user's expressions and changes a read goes through.
    stages: u32,
    /// Present if its scans keep what they decode.
    pub(super) keeping: Option<Keeping>,
}

impl Array {
    pub(crate) fn new(form: Form, lazy: impl Lazy + 'static) -> Array {
        let rows = Rows::all(form.rows());
        Array {
            rows,
            form: Rc::new(form),
            lazy: Rc::new(lazy),
            path: None,
            stages: 0,
            keeping: None,
        }
    }

    /// Stands for a column that is listed, but of which no row can be read.
    pub(crate) fn unreadable(rows: u64, fault: Error) -> Array {
        Array::new(Form::dense(DType::Bytes, vec![rows]), fault)
    }

    /// Why an [`unreadable`](Array::unreadable) array is so.
    pub(crate) fn fault(&self) -> Option<Error> {
        self.lazy.fault().map(|fault| self.blame(fault.clone()))
    }

    /// These values, to be stored as `other`'s were unless they have a way of their own.
    pub(crate) fn stored_like(self, other: &Array) -> Array {
        let stored = self.form.stored.or(&other.form.stored);
        Array { form: Rc::new(Form { stored, ..Form::clone(&self.form) }), ..self }
    }

    /// The same values under a form that differs only in what it says about them.
    pub(crate) fn with_form(self, form: Form) -> Array {
        Array { form: Rc::new(form), ..self }
    }

    /// Keeps one copy of a form that `other` has too. How it is stored must be the same in both.
    pub(crate) fn share_form(&mut self, other: &Array) {
        if self.form == other.form {
            self.form = other.form.clone();
        }
    }

    pub(crate) fn stages(&self) -> u32 {
        self.stages
    }

    /// Whether a user has given any of its values, so that nothing is known of them but their form.
    pub(crate) fn is_changed(&self) -> bool {
        self.stages > 0
    }

    pub(crate) fn with_stages(self, stages: u32) -> Array {
        Array { stages, ..self }
    }

    /// The shape and type.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// The number of rows.
    pub(crate) fn len(&self) -> u64 {
        self.form.rows()
    }

    /// Whether both are views of one stored array.
    pub(crate) fn is(&self, other: &Array) -> bool {
        Rc::ptr_eq(&self.lazy, &other.lazy)
    }

    /// Which of the stored rows these are.
    pub(crate) fn selection(&self) -> &Rows {
        &self.rows
    }

    /// The reader's [`page_bytes`](Lazy::page_bytes).
    pub(crate) fn page_bytes(&self) -> u64 {
        self.lazy.page_bytes()
    }

    pub(super) fn is_scattered(&self) -> bool {
        !self.rows.is_forward() || self.lazy.is_scattered()
    }

    /// The array whose rows tell where in the file these are: this one, or one within it.
    pub(super) fn guide(&self) -> Array {
        self.lazy.guide().map_or_else(|| self.clone(), |guide| guide.take(&self.rows).guide())
    }

    /// The reader's [`reach`](Lazy::reach), among rows that go forward.
    pub(super) fn reach(&self, row: u64, bytes: u64) -> u64 {
        match self.retained().reach(self.rows.get(row), bytes) {
            u64::MAX => u64::MAX,
            reach => self.rows.position_of(reach),
        }
    }

    /// Where the array is stored, for errors and findings.
    pub(crate) fn path(&self) -> Path {
        self.path.clone().unwrap_or_default()
    }

    pub(crate) fn at(self, path: &Path) -> Array {
        Array { path: Some(path.clone()), ..self }
    }

    /// Gives an error this array's path.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.at(path),
            None => error,
        }
    }

    /// Names and labels the axes. Fails unless each axis has as many labels as positions.
    pub(crate) fn with_axes(self, axes: Vec<Axis>) -> Result<Array> {
        let counts = axes.iter().map(|axis| axis.labels.as_ref().map(Labels::count));
        for (count, &len) in counts.zip(&self.form.shape) {
            let count = count.unwrap_or(len);
            ensure!(
                count == len,
                Argument,
                "There are {count} labels for an axis of length {len}."
            );
        }
        ensure!(axes.len() == self.form.shape.len(), Argument, "Each axis needs a description.");
        Ok(Array { form: Rc::new(Form { axes, ..Form::clone(&self.form) }), ..self })
    }

    /// A view of some rows, which must exist.
    pub(crate) fn take(&self, rows: &Rows) -> Array {
        if rows.is_all(self.len()) {
            return self.clone();
        }
        Array {
            form: Rc::new(self.form.taken(0, rows.count(), &|| rows.runs())),
            rows: self.rows.take(rows),
            ..self.clone()
        }
    }

    /// A view of other rows of the same reader.
    pub(super) fn with_rows(&self, rows: Rows) -> Array {
        Array { form: Rc::new(self.form.outline(rows.count())), rows, ..self.clone() }
    }

    /// A view in which `lazy`, of the given form but unselected, stands in for this array's reader.
    pub(super) fn through(&self, form: Form, lazy: Rc<dyn Lazy>) -> Array {
        Array { form: Rc::new(form), lazy, keeping: None, ..self.clone() }
    }

    /// Reads rows in any order, at once. For many rows, [`load`](Array::load) works in steps.
    pub(crate) fn read(&self, rows: &Runs) -> Result<Values> {
        let read = || {
            self.check_bounds(rows)?;
            self.check_size(rows.count())?;
            read_any(&self.retained(), &self.form, &self.rows.runs_at(rows))
        };
        read().map_err(|error| self.blame(error))
    }

    /// Reads a small array whole.
    pub(crate) fn read_all(&self) -> Result<Values> {
        self.read(&(0..self.len()).into())
    }

    /// Reads rows that have to be rectangular.
    pub(crate) fn read_dense(&self, rows: &Runs) -> Result<Dense> {
        self.read(rows)?.into_dense().map_err(|error| self.corrupt(error))
    }

    /// Reads rows of positions or counts.
    pub(crate) fn read_u64s(&self, rows: &Runs) -> Result<Vec<u64>> {
        self.read_dense(rows)?.to_u64s().map_err(|error| self.corrupt(error))
    }

    /// What would be a bad argument from a caller is corruption when a file holds it.
    pub(crate) fn corrupt(&self, error: Error) -> Error {
        let is_bad_value = error.code() == Code::Argument;
        self.blame(if is_bad_value { error.with_code(Code::Corrupt) } else { error })
    }

    pub(super) fn check_bounds(&self, rows: &Runs) -> Result<()> {
        ensure!(
            rows.end() <= self.len(),
            Corrupt,
            "The file refers to row {} of an array that has {} rows.",
            rows.end() - 1,
            self.len()
        );
        Ok(())
    }

    /// Refuses, before anything is allocated, a count of rows that could not be held.
    pub(crate) fn check_size(&self, rows: u64) -> Result<()> {
        limits::allocation(rows, self.form.least_row_bytes()).map(drop)
    }
}

/// Reads rows in any order from a reader that wants them ascending.
fn read_any(lazy: &dyn Lazy, form: &Form, rows: &Runs) -> Result<Values> {
    if rows.count() == 0 {
        return form.empty();
    }
    if rows.is_ascending() {
        return lazy.read(rows);
    }
    let (ascending, restore) = rows.ascending();
    lazy.read(&ascending)?.take(&restore.unwrap_or_default())
}
