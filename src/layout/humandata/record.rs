//! A record's nodes, upgraded as `HumanData::load` upgrades their values, but left unread.

use crate::array::{DType, Object, Values};
use crate::human::header::{Cut, FLAGS};
use crate::human::rules::{self, BOXES, DEFAULT_CONVENTION, FRAME_RANGE, Holds, OPTIONAL};
use crate::human::{FrameRanges, Header, RangePlace};
use crate::source::task::step;
use crate::tree::{Array, Form, Node, Origin};
use crate::{Code, Error, Result};

pub struct StoredRecord {
    pub header: Header,
    pub ranges: Option<FrameRanges>,
    /// In the file's order, without the flags.
    pub fields: Vec<RecordField>,
    pub unreadable: Vec<Error>,
}

/// A value at top level, or one level into a dictionary.
pub struct RecordField {
    pub key: String,
    /// Its name in the dictionary, and that dictionary.
    pub entry: Option<(String, Node)>,
    pub node: Node,
    /// The length of an array or a list.
    pub len: Option<u64>,
}

impl RecordField {
    /// The column's name.
    pub fn name(&self) -> String {
        self.entry
            .as_ref()
            .map_or_else(|| self.key.clone(), |(name, _)| format!("{}/{name}", self.key))
    }

    pub fn is(&self, key: &str, entry: Option<&str>) -> bool {
        self.key == key && self.entry.as_ref().map(|(name, _)| name.as_str()) == entry
    }

    pub fn is_ranges(&self) -> bool {
        self.is(FRAME_RANGE, None) || self.is(OPTIONAL, Some(FRAME_RANGE))
    }
}

impl StoredRecord {
    pub async fn open(root: &Node) -> Result<StoredRecord> {
        let (mut fields, mut unreadable) = (Vec::new(), Vec::new());
        let keys = step(|| root.names()).await?;
        for key in keys.iter().filter(|key| !FLAGS.contains(&key.as_str())) {
            let opened = step(|| open_key(root, key)).await;
            for field in opened.unwrap_or_else(|error| vec![Err(error)]) {
                match field {
                    Ok(field) => fields.push(field),
                    Err(error) if error.code() == Code::Io => return Err(error),
                    Err(error) => unreadable.push(error),
                }
            }
        }
        let keys: Vec<&str> = fields.iter().map(|field: &RecordField| field.key.as_str()).collect();
        for key in rules::missing_conventions(&keys) {
            let node = Node::from_object(&DEFAULT_CONVENTION.into())?;
            fields.push(RecordField { key, entry: None, node, len: None });
        }

        let mut stored = None;
        if let Some(pairs) = step(|| stored_ranges(root)).await? {
            let ranges =
                FrameRanges::new(pairs.load().await?).map_err(|error| pairs.corrupt(error))?;
            // An export puts the ranges back in their own nodes, so it needs no place.
            stored = Some((ranges, RangePlace::default()));
        }
        let header =
            step(|| Ok(Header::read(None, &flags(root)?, counted(root), stored.as_ref()))).await?;
        Ok(StoredRecord { header, ranges: stored.map(|(ranges, _)| ranges), fields, unreadable })
    }

    pub fn cut(&self, field: &RecordField) -> Cut {
        let key = field.entry.as_ref().map_or(&field.key, |(name, _)| name);
        if field.is_ranges() { Cut::Copy } else { self.header.cut(key, field.len) }
    }
}

/// The number of frames, from as little of the file as will tell it.
pub fn count_frames(root: &Node) -> Result<Option<u64>> {
    if let Some(pairs) = stored_ranges(root)? {
        return Ok(Some(pairs.len()));
    }
    let frames = |counted| Ok(Header::read(None, &flags(root)?, counted, None).frames);
    frames(None)?.map_or_else(|| frames(counted(root)), |frames| Ok(Some(frames)))
}

/// The frame ranges, of which AiOS's come first.
pub fn stored_ranges(root: &Node) -> Result<Option<Array>> {
    let optional = root.find(OPTIONAL)?.filter(Node::is_group);
    for holder in optional.iter().chain([root]) {
        if let Some(pairs) = holder.find(FRAME_RANGE)?.filter(|pairs| pairs.origin != Origin::None)
        {
            return pairs.array().map(Some);
        }
    }
    Ok(None)
}

pub fn flags(root: &Node) -> Result<Vec<(String, Object)>> {
    let mut flags = Vec::new();
    for name in FLAGS {
        let node = root.find(name)?;
        if let Some(flag) =
            node.as_ref().and_then(Node::as_array).filter(|flag| flag.form().shape.is_empty())
        {
            flags.push((name.to_owned(), flag.read_all()?.to_list()?));
        }
    }
    Ok(flags)
}

/// The length of the first readable key that has a row for each instance.
fn counted(root: &Node) -> Option<u64> {
    rules::counted_keys().find_map(|(key, entry)| {
        let node = root.find(key).ok()??;
        length(&entry.map_or(Some(node.clone()), |entry| node.find(entry).ok()?)?).ok()?
    })
}

fn length(node: &Node) -> Result<Option<u64>> {
    Ok(match (node.as_array(), &node.origin) {
        (Some(array), _) => array.form().shape.first().copied(),
        (None, Origin::Sequence(..)) => Some(node.names()?.len() as u64),
        _ => None,
    })
}

/// A key's value, or each entry of a dictionary that may be cut. A bad entry hides no other.
fn open_key(root: &Node, key: &str) -> Result<Vec<Result<RecordField>>> {
    let node = upgraded(key, root.child(key)?);
    let field = |entry, node: Node| {
        Ok(RecordField { key: key.to_owned(), entry, len: length(&node)?, node })
    };
    let is_dictionary = node.is_group() && !matches!(node.origin, Origin::Sequence(..));
    let names = if is_dictionary && !rules::is_never_cut(key) { node.names()? } else { Vec::new() };
    if names.is_empty() {
        return Ok(Vec::from_iter((node.origin != Origin::None).then(|| field(None, node))));
    }
    Ok(names
        .iter()
        .map(|name| field(Some((name.clone(), node.clone())), node.child(name)?))
        .collect())
}

fn upgraded(key: &str, node: Node) -> Node {
    let Some(array) = node.as_array() else { return node };
    // An npz keeps lone values and lists as arrays, which a pickle of them must not.
    match (&array.form().shape[..], &node.origin) {
        ([], Origin::Plain) => node.with_origin(Origin::Scalar),
        ([_], Origin::Plain) if rules::holds(key) == Some(Holds::List) => {
            node.with_origin(Origin::list(Origin::Scalar))
        }
        (&[rows, 4], _) if key == BOXES => {
            let scored = |boxes: Values| Ok(rules::with_scores(&boxes.into_dense()?)?.into());
            node.replaced(array.map(Form::dense(DType::Float64, vec![rows, 5]), scored))
        }
        _ => node,
    }
}
