//! pandas' frames as lazy columns, with how pandas held each. The pickle reader makes them of its
//! plain values, and [`Frame::pickled`] gives a tree that pandas loads.

mod write;

use std::rc::Rc;

use crate::Result;
use crate::array::{Categorical, DType, Dense, Number, Object, Rows, Runs, TimeUnit};
use crate::tree::{Array, Content, Form, LogicalType, Node};

/// A `DataFrame`, or a `Series` as its one column.
pub struct Frame {
    pub index: Axis,
    pub labels: Labels,
    pub columns: Vec<Result<Series>>,
    /// What else the object has, which an export leaves out.
    pub extras: Vec<&'static str>,
}

pub enum Labels {
    Columns(Axis),
    /// A `Series` has only its name, which may be `None`.
    Name(Object),
}

/// Which of a frame's columns one is.
#[derive(Clone, PartialEq)]
pub enum Place {
    Stored(u64),
    /// With its label.
    Added(String),
}

/// An `Index`, which has one level unless it is a `MultiIndex`.
pub struct Axis {
    pub len: u64,
    pub levels: Vec<Level>,
}

pub struct Level {
    pub name: Object,
    pub series: Result<Series>,
}

/// The values of one column or level.
#[derive(Clone)]
pub struct Series {
    pub array: Array,
    pub holder: Holder,
}

/// What held the values of a [`Series`].
#[derive(Clone)]
pub enum Holder {
    Ndarray,
    /// A `RangeIndex` from 0, in steps of 1.
    Counting,
    /// With a node that the pickle writer copies the very objects from.
    Objects(Box<Node>),
    /// The same for objects of unlike types, which read as text.
    Mixed(Box<Node>),
    /// A nullable type such as `Int64`.
    Masked(Array),
    Strings(StringType),
    /// They read as text, such as `(0, 5]`.
    Intervals,
    Categorical(Rc<Coded>),
    MultiIndexLevel(Rc<Coded>),
}

#[derive(Clone, Copy)]
pub struct StringType {
    pub is_arrow: bool,
    /// Whether a missing string is NaN, as in `str`, rather than `NA`, as in `string`.
    pub has_nan: bool,
}

pub struct Coded {
    codes: Array,
    pub categories: Series,
}

impl Axis {
    pub fn take(&self, rows: &Rows) -> Axis {
        let level = |Level { name, series }: &Level| Level {
            name: name.clone(),
            series: series.clone().map(|own| own.take(rows)),
        };
        Axis { len: rows.count(), levels: self.levels.iter().map(level).collect() }
    }
}

impl Series {
    pub fn take(&self, rows: &Rows) -> Series {
        let coded = |own: &Coded| {
            Rc::new(Coded { codes: own.codes.take(rows), categories: own.categories.clone() })
        };
        let holder = match &self.holder {
            Holder::Counting if !rows.is_all(rows.count()) => Holder::Ndarray,
            Holder::Masked(data) => Holder::Masked(data.take(rows)),
            Holder::Categorical(own) => Holder::Categorical(coded(own)),
            Holder::MultiIndexLevel(own) => Holder::MultiIndexLevel(coded(own)),
            other => other.clone(),
        };
        Series { array: self.array.take(rows), holder }
    }

    pub fn plain(array: Array) -> Series {
        Series { array, holder: Holder::Ndarray }
    }

    /// Reads the categories, which all blocks then share.
    pub fn categorical(codes: Array, categories: Series, is_ordered: bool) -> Result<Series> {
        let own = categories.array.form();
        let is_flat = own.shape.len() == 1 && own.dtype().is_some();
        ensure!(is_flat, Unsupported, "Categories must be numbers, times or text.");
        let all = Rc::new(categories.array.read_all()?.into_dense()?);
        let longest = all.strings().and_then(|all| all.offsets().sizes().max()).unwrap_or(8);
        let form = Form {
            logical_type: if is_ordered {
                Some(LogicalType::Ordered)
            } else {
                own.logical_type.clone()
            },
            ..Form::new(vec![codes.len()], Content::Categorical(all.dtype()))
        };
        let stored = codes.clone();
        let read = move |rows: &Runs| {
            let values = Categorical::new(&stored.read_dense(rows)?, all.clone());
            Ok(values.map_err(|error| stored.corrupt(error))?.into())
        };
        let weigh = move |rows: &Runs, _| Ok(rows.count().saturating_mul(4 + longest));
        let holder = Holder::Categorical(Rc::new(Coded { codes, categories }));
        Ok(Series { array: Array::uneven(form, read, weigh), holder })
    }

    /// A level of a `MultiIndex`, whose codes are only a way to store it.
    pub fn level(codes: Array, values: Series) -> Result<Series> {
        Ok(match Series::categorical(codes, values, false)? {
            Series { array, holder: Holder::Categorical(coded) } => Series {
                array: array.cast(array.form().dtype().unwrap_or(DType::Str)),
                holder: Holder::MultiIndexLevel(coded),
            },
            other => other,
        })
    }

    /// Times in UTC that are shown in a zone.
    pub fn zoned(self, zone: &str) -> Series {
        Series { array: logical_type(self.array, Some(LogicalType::Zoned(zone.into()))), ..self }
    }

    pub fn is_mixed(&self) -> bool {
        matches!(self.holder, Holder::Mixed(_))
    }
}

/// Days since 1970 as dates, in the coarsest unit that pandas has. `offset` is added to each.
pub fn dates(days: &Array, offset: i64) -> Array {
    const DTYPE: DType = DType::Datetime(TimeUnit::Second);
    let seconds = days.map(Form::dense(DTYPE, vec![days.len()]), move |days| {
        let days = days.into_dense()?;
        let seconds = |day: i64| Number::Int((i128::from(day) + i128::from(offset)) * 86_400);
        let mut dates = days.to_i64s()?.into_iter().zip(days.present()).map(|(day, present)| {
            if present == 0 { Number::Int(i64::MIN.into()) } else { seconds(day) }
        });
        Ok(Dense::collect(DTYPE, &mut dates)?.into())
    });
    logical_type(seconds, Some(LogicalType::Date))
}

fn logical_type(array: Array, logical_type: Option<LogicalType>) -> Array {
    let form = Form { logical_type, ..array.form().clone() };
    array.with_form(form)
}
