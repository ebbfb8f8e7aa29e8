//! A node's attributes, each in the type and shape that it was stored with.

use foldhash::{HashMap, HashSet};

use super::choice::{Wish, refused};
use super::datatype::{fixed_text, message, reference, variable};
use super::literal::Literal;
use super::scales::SCALES;
use crate::array::{Object, Values};
use crate::format::hdf5::attributes::Attribute;
use crate::format::hdf5::datatype::Class;
use crate::format::hdf5::file::contained;
use crate::format::hdf5::object::Original;
use crate::format::hdf5::storage::Inline;
use crate::tree::{Form, Node};
use crate::{Finding, Result};

pub struct PlannedAttributes {
    pub written: Vec<(String, Literal)>,
    /// Whether they are just those of the node's original.
    pub are_original: bool,
    pub warnings: Vec<Finding>,
}

impl PlannedAttributes {
    pub fn of(node: &Node) -> Result<PlannedAttributes> {
        Ok(contained(PlannedAttributes::read(node))?.unwrap_or_else(|fault| {
            let message = format!("The attributes were left out. {}", fault.message());
            let warnings = vec![Finding::new("dropped", &node.path, message)];
            PlannedAttributes { written: Vec::new(), are_original: false, warnings }
        }))
    }

    fn read(node: &Node) -> Result<PlannedAttributes> {
        let stored = Original::of(node).map_or(Ok(Vec::new()), Original::attributes)?;
        let stored: HashMap<&str, &Attribute> =
            stored.iter().map(|attribute| (attribute.name.as_str(), attribute)).collect();
        let own = node.attributes()?;
        let (mut written, mut warnings, mut taken) = (Vec::new(), Vec::new(), HashSet::default());
        let mut warn = |code, message| warnings.push(Finding::new(code, &node.path, message));
        let mut are_original = own.len() == stored.len();
        for (name, value) in &own {
            let stored = stored.get(name.as_str());
            let unchanged = stored.filter(|stored| is_same(&stored.value, value));
            are_original &= unchanged.is_some();
            let literal = match unchanged {
                _ if !is_name(name) || !taken.insert(name) => Err(refused("its name is not valid")),
                Some(attribute) => attribute.stored.clone().and_then(|stored| copied(&stored)),
                None if name == SCALES && matches!(value, Object::Array(Values::Ragged(_))) => {
                    scales(value)
                }
                None => changed(value, stored.and_then(|stored| stored.stored.as_ref().ok())),
            };
            match contained(literal.and_then(short_enough))? {
                Ok((literal, changes)) => {
                    for change in changes {
                        warn("dtype-changed", format!("In the attribute \"{name}\": {change}"));
                    }
                    written.push((name.clone(), literal));
                }
                Err(error) => {
                    let reason = error.message();
                    warn("dropped", format!("The attribute \"{name}\" was left out. {reason}"))
                }
            }
        }
        Ok(PlannedAttributes { written, are_original, warnings })
    }
}

/// With a sentence for each change of type.
type Written = (Literal, Vec<String>);

fn is_name(name: &str) -> bool {
    (1..u16::MAX.into()).contains(&name.len()) && !name.contains('\0')
}

fn short_enough(written: Written) -> Result<Written> {
    match message(&written.0.datatype).len() <= u16::MAX.into() {
        true => Ok(written),
        false => Err(refused("it has too many fields")),
    }
}

fn copied(stored: &Inline) -> Result<Written> {
    match &stored.array {
        _ if stored.datatype.is_self_contained() => Ok((Literal::copy(stored), Vec::new())),
        _ if stored.shape.is_none() => Ok((Literal::null(&stored.datatype), Vec::new())),
        Some(array) => Literal::of(array.read_all()?, array.form(), Some(wish(stored))),
        None => Err(refused("its type cannot be read")),
    }
}

/// A value that is new, or that takes the place of a stored one.
fn changed(value: &Object, stored: Option<&Inline>) -> Result<Written> {
    let values = Values::from_object(value)?;
    let form = Form::of(&values);
    let stored = stored.filter(|stored| !stored.datatype.has_references());
    // PyTables unpickles only the attributes that are strings of a fixed width.
    let bytes = fixed_text(1, false);
    let of_bytes =
        matches!(value, Object::Bytes(_)).then_some(Wish { datatype: &bytes, shape: Some(&[]) });
    Literal::of(values, &form, stored.map(wish).or(of_bytes))
}

/// The paths of a new dataset's dimension scales, as references to them.
fn scales(paths: &Object) -> Result<Written> {
    let (values, datatype) =
        (Values::from_object(paths)?, variable(Class::Sequence(reference().into())));
    let form = Form::of(&values);
    Literal::of(values, &form, Some(Wish { datatype: &datatype, shape: Some(&form.shape) }))
}

fn wish(stored: &Inline) -> Wish<'_> {
    Wish { datatype: &stored.datatype, shape: stored.shape.as_deref() }
}

/// Equality under which NaN, a usual value for `_FillValue`, is itself.
fn is_same(left: &Object, right: &Object) -> bool {
    match (left, right) {
        (Object::Float(left), Object::Float(right)) => left.to_bits() == right.to_bits(),
        (Object::List(left), Object::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_same(a, b))
        }
        (Object::Dict(left), Object::Dict(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        _ => left == right,
    }
}
