//! Class folders as one record array. No picture is opened until it is asked for.

use std::rc::Rc;

use foldhash::HashSet;

use super::survey::ClassSurvey;
use super::{LABEL, metadata};
use crate::array::{Categorical, DType, Dense, Runs, Strings, Values, sort_by};
use crate::format::file_names::{listed, natural};
use crate::format::{Format, Note, OpenOptions, Opened};
use crate::source::pace::Pace;
use crate::source::{Source, Store, StoreKind};
use crate::tree::{Array, Form, Lazy, Node, Stored};
use crate::{Result, limits};

/// A slow store is asked for this many files at once.
const BATCH: usize = 64;
/// The first guess at a file's size. It is also the least that a file weighs, since opening one
/// costs as much as reading that.
const FILE_BYTES: u64 = 16 << 10;

/// What the reader leaves on the root.
pub struct Original {
    /// The key of each row's file.
    pub keys: Rc<[String]>,
    pub has_metadata: bool,
}

pub async fn open(store: Rc<dyn Store>, options: &OpenOptions) -> Result<Opened> {
    let (mut pace, mut notes) = (Pace::default(), Vec::new());
    // Recognising the store has gone through all its names once already.
    pace.after(8 * store.keys().len()).await;
    let Some(mut survey) = ClassSurvey::of(&*store) else {
        bail!(Format, "These are no pictures.")
    };
    pace.after(8 * survey.media.len()).await;
    let described = metadata::read(&*store, &mut survey, options, &mut notes).await?;
    let has_metadata = described.is_some();
    let (keys, mut fields) = match described {
        Some(described) => described,
        None => {
            if store.kind() != StoreKind::List {
                sort_by(&mut survey.media, |one, other| natural(one, other));
                pace.after(8 * survey.media.len()).await;
            }
            let labels = labels(&survey, &mut notes)?.map(|labels| (LABEL.to_owned(), labels));
            (survey.media.iter().map(|&key| key.to_owned()).collect(), Vec::from_iter(labels))
        }
    };
    if !survey.strays.is_empty() {
        sort_by(&mut survey.strays, |one, other| natural(one, other));
        let message = format!("These files are not part of the table: {}.", listed(&survey.strays));
        notes.push(Note::new("skipped-files", &"/", message));
    }

    let (rows, keys) = (keys.len() as u64, Rc::<[String]>::from(keys));
    let files = Files { store: store.clone(), keys: keys.clone() };
    let files = Array::new(Form::dense(DType::Bytes, vec![rows]), files);
    fields.insert(0, (survey.column.to_owned(), files));
    let mut root = Node::from(Array::record(rows, fields));
    root.stored = Stored::new(Original { keys, has_metadata });
    Ok(Opened { format: Format::Classes, root, notes })
}

/// Each file's class, unless all lie in one folder. The classes are sorted as Python sorts them.
fn labels(survey: &ClassSurvey, notes: &mut Vec<Note>) -> Result<Option<Array>> {
    let (classed, loose): (Vec<&str>, Vec<&str>) =
        survey.media.iter().partition(|key| survey.class_of(key).is_some());
    let Some(first) = classed.first() else { return Ok(None) };
    let mut note = |message| notes.push(Note::new("guessed-labels", &"/label", message));
    if !loose.is_empty() {
        note(format!("These files lie beside the classes, and have no label: {}.", listed(&loose)));
    }
    let within = |key| survey.folders_within_class(key);
    if let Some(other) = classed.iter().find(|key| within(key) != within(first)) {
        let nested = if within(other).is_empty() { first } else { other };
        note(format!(
            "Files such as \"{nested}\" lie in folders within folders. The label is the outermost, as in torchvision. If the inner ones are the classes, open one outer folder at a time."
        ));
    }
    let classes: HashSet<&str> = classed.iter().filter_map(|key| survey.class_of(key)).collect();
    let mut classes = Vec::from_iter(classes);
    sort_by(&mut classes, Ord::cmp);
    let code = |key: &&str| {
        let position = survey.class_of(key).and_then(|class| classes.binary_search(&class).ok());
        position.map_or(-1, |position| position as i32)
    };
    let codes = Dense::from_numbers(&survey.media.iter().map(code).collect::<Vec<_>>());
    Ok(Some(Values::from(Categorical::new(&codes, Dense::from_text(&classes).into())?).into()))
}

/// The bytes of a file for each row.
struct Files {
    store: Rc<dyn Store>,
    keys: Rc<[String]>,
}

impl Files {
    /// Shows `visit` the files of some rows, for as long as it asks for more.
    fn each(&self, rows: &Runs, visit: &mut dyn FnMut(Source) -> Result<bool>) -> Result<()> {
        let keys: Vec<&str> = rows.positions().map(|row| &*self.keys[row as usize]).collect();
        for batch in keys.chunks(BATCH) {
            self.store.prepare(batch, u64::MAX)?;
            for key in batch {
                if !visit(self.store.required(key)?).map_err(|error| error.in_named(key))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

impl Lazy for Files {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let mut files = Strings::default();
        self.each(rows, &mut |file| {
            limits::allocation(file.size().saturating_add(files.bytes().len() as u64), 1)?;
            files.push(&file.read(0, file.size())?);
            Ok(true)
        })?;
        Ok(Dense::from_binary(files).into())
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(FILE_BYTES)
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let mut bytes = rows.count().saturating_mul(FILE_BYTES);
        if bytes <= limit {
            self.each(rows, &mut |file| {
                bytes = bytes.saturating_add(file.size().saturating_sub(FILE_BYTES));
                Ok(bytes <= limit)
            })?;
        }
        Ok(bytes)
    }
}
