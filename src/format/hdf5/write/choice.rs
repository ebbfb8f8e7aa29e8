//! Chooses the datatype of some values: the one they were stored in, as far as they still fit it.

use std::fmt::Display;

use foldhash::HashMap;

use super::datatype::{compound, fixed_text, number, opaque, reference, text, variable, widened};
use super::strings::{StringSurvey, Traits};
use crate::array::DType;
use crate::format::hdf5::datatype::{Atom, Class, CompoundMember, Datatype};
use crate::format::hdf5::storage::Storage;
use crate::tree::{Content, Form, LogicalType};
use crate::{Error, Result};

/// The most axes of a dataspace, and of an array type.
const AXES: usize = 32;

pub fn refused(reason: impl Display) -> Error {
    error!(Unsupported, "This cannot be written as HDF5: {reason}.")
}

/// How values were stored before.
#[derive(Clone, Copy)]
pub struct Wish<'a> {
    pub datatype: &'a Datatype,
    /// The dataspace's.
    pub shape: Option<&'a [u64]>,
}

impl Wish<'_> {
    pub fn of(form: &Form) -> Option<Wish<'_>> {
        let storage = Storage::of(form)?;
        Some(Wish { datatype: &storage.datatype, shape: storage.shape.as_deref() })
    }
}

pub struct TypeChoice {
    pub datatype: Datatype,
    /// The dataspace's.
    pub shape: Vec<u64>,
    /// A sentence for each way in which the type is not what it was.
    pub changes: Vec<String>,
}

pub struct Chooser<'a> {
    /// Where nothing is known of strings, they are taken to fit.
    traits: std::slice::Iter<'a, Traits>,
    /// Whether the values are where they were in their file, among the objects that they refer to.
    keeps_references: bool,
    changes: Vec<String>,
}

impl Chooser<'_> {
    pub fn new(survey: &StringSurvey, keeps_references: bool) -> Chooser<'_> {
        Chooser { traits: survey.0.iter(), keeps_references, changes: Vec::new() }
    }

    pub fn choose(mut self, form: &Form, wish: Option<Wish>) -> Result<TypeChoice> {
        let (inner, element) = peeled(wish.map(|wish| wish.datatype));
        let outer = wish.and_then(|wish| wish.shape);
        let all = [outer.unwrap_or(&[0]), &inner].concat();
        let form = unwrapped(form, element, all.get(1..).unwrap_or_default());
        let mut datatype = self.element(&form, element)?;
        let mut shape = form.shape;
        if let Some(wish) = wish.filter(|_| shape.len() == all.len() && shape.ends_with(&inner)) {
            shape.truncate(shape.len() - inner.len());
            datatype = repeated_like(wish.datatype, datatype);
        }
        // A scalar that holds a sequence is read as one row.
        if all.is_empty() && shape == [1] && datatype.has_sequences() {
            shape.clear();
        }
        if shape.len() > AXES {
            return Err(refused(format_args!("it has more than {AXES} axes")));
        }
        if datatype.size > u32::MAX.into() {
            return Err(refused("one of its elements takes more than 4 GiB"));
        }
        Ok(TypeChoice { datatype, shape, changes: self.changes })
    }

    /// The type of a record's field or of a sequence's item, with its own axes.
    fn within(&mut self, form: &Form, wish: Option<&Datatype>) -> Result<Datatype> {
        let wish = wish.or_else(|| Wish::of(form).map(|wish| wish.datatype));
        let (shape, element) = peeled(wish);
        let form = unwrapped(form, element, &shape);
        if form.shape.contains(&0) || form.shape.len() > AXES {
            return Err(refused(format_args!("a field cannot have the shape {:?}", form.shape)));
        }
        let datatype = self.element(&form, element)?;
        Ok(match wish {
            Some(wish) if form.shape == shape => repeated_like(wish, datatype),
            _ => datatype.repeated(&form.shape),
        })
    }

    /// The type at each position of a form's shape.
    fn element(&mut self, form: &Form, wish: Option<&Datatype>) -> Result<Datatype> {
        let class = wish.map(|wish| &wish.class);
        let datatype = match &form.content {
            &Content::Dense(dtype) => {
                let traits = self.traits.next().copied().unwrap_or_default();
                match class {
                    Some(&Class::Reference { is_region })
                        if self.keeps_references && dtype == DType::Str =>
                    {
                        self.reference(is_region)
                    }
                    _ if dtype.is_string() => self.string(dtype, traits, wish),
                    _ => self.number(dtype, wish),
                }
            }
            Content::Ragged(item) => {
                let wish = match class {
                    Some(Class::Sequence(item)) => Some(&**item),
                    _ => None,
                };
                variable(Class::Sequence(self.within(item, wish)?.into()))
            }
            Content::Record(fields) => self.record(fields, wish)?,
            _ => return Err(refused(format_args!("a dataset has no {} values", form.kind()))),
        };
        match (&form.logical_type, &datatype.class) {
            (Some(LogicalType::Enum(_)), Class::Enum { .. })
            | (Some(LogicalType::Reference), Class::Reference { .. })
            | (None, _) => {}
            (Some(logical_type), _) => self.note(logical_type.loss()),
        }
        Ok(datatype)
    }

    fn number(&mut self, dtype: DType, wish: Option<&Datatype>) -> Datatype {
        match (dtype, wish.and_then(|wish| Some((wish, wish.atom()?)))) {
            (_, Some((wish, &Atom::Number { dtype: stored, .. }))) if stored == dtype => {
                wish.clone()
            }
            (_, Some((_, Atom::Bits(bits)))) if bits.dtype == dtype => {
                self.note(format_args!("Integers of {} bits are written as {dtype}.", bits.count));
                number(dtype, bits.big_endian)
            }
            (DType::Float8(_), _) => {
                self.note(format_args!("HDF5 has no {dtype}, so it is written as float32."));
                number(DType::Float32, false)
            }
            _ => number(dtype, false),
        }
    }

    fn string(&mut self, dtype: DType, traits: Traits, wish: Option<&Datatype>) -> Datatype {
        let wider = wish.and_then(|wish| widened(wish, traits.longest));
        match wider.as_ref().or(wish) {
            Some(wish) if traits.fit(wish) => {
                return match wish.class {
                    Class::Text { .. } => variable(wish.class.clone()),
                    _ => wish.clone(),
                };
            }
            Some(wish) if Traits::default().fit(wish) => {
                self.note("These strings do not fit the type that they were stored in.")
            }
            _ => {}
        }
        let (size, is_text) = (traits.longest.max(1), dtype == DType::Str && !traits.is_binary);
        let usual = if is_text { text() } else { opaque(size) };
        let fitting = [usual, fixed_text(size, is_text)].into_iter().find(|each| traits.fit(each));
        fitting.unwrap_or_else(|| {
            self.note("Some of these strings end in a zero byte, so all are sequences of uint8.");
            variable(Class::Sequence(number(DType::UInt8, false).into()))
        })
    }

    fn reference(&mut self, is_region: bool) -> Datatype {
        if is_region {
            self.note("References to regions are written as references to their whole datasets.");
        }
        reference()
    }

    /// The members keep their offsets if all of them are there, in their order and their sizes.
    fn record(&mut self, fields: &[(String, Form)], wish: Option<&Datatype>) -> Result<Datatype> {
        if fields.is_empty()
            || fields.iter().any(|(name, _)| name.is_empty() || name.contains('\0'))
        {
            return Err(refused("a record needs fields, and each of them a name"));
        }
        let (size, stored) = match wish {
            Some(Datatype { size, class: Class::Compound(members) }) => (*size, &members[..]),
            _ => (0, &[][..]),
        };
        let wishes: HashMap<&str, &Datatype> =
            stored.iter().map(|member| (member.name.as_str(), &member.datatype)).collect();
        let mut members = Vec::new();
        for (name, field) in fields {
            members.push((name.clone(), self.within(field, wishes.get(name.as_str()).copied())?));
        }
        let outline = stored.iter().map(|member| (&member.name, member.datatype.size));
        let is_inside =
            |member: &CompoundMember| member.offset.saturating_add(member.datatype.size) <= size;
        if !outline.eq(members.iter().map(|(name, datatype)| (name, datatype.size)))
            || !stored.iter().all(is_inside)
        {
            return Ok(compound(members));
        }
        let placed = members.into_iter().zip(stored);
        let placed = placed.map(|((name, datatype), old)| CompoundMember {
            name,
            offset: old.offset,
            datatype,
        });
        Ok(Datatype { size, class: Class::Compound(placed.collect()) })
    }

    fn note(&mut self, change: impl Display) {
        let change = change.to_string();
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }
}

/// A stored type for which there are no values, as a file with addresses of 8 bytes states it.
pub fn resized(stored: &Datatype) -> Datatype {
    match &stored.class {
        Class::Atom { .. } | Class::Enum { .. } => stored.clone(),
        Class::Text { .. } => variable(stored.class.clone()),
        Class::Sequence(item) => variable(Class::Sequence(resized(item).into())),
        &Class::Reference { is_region } => {
            Datatype { size: if is_region { 12 } else { 8 }, ..stored.clone() }
        }
        Class::Array { shape, element } => resized(element).repeated(shape),
        Class::Compound(members) => {
            let is_same =
                |member: &CompoundMember| resized(&member.datatype).size == member.datatype.size;
            let member = |member: &CompoundMember| (member.name.clone(), resized(&member.datatype));
            match members.iter().all(is_same) {
                true => stored.clone(),
                false => compound(members.iter().map(member).collect()),
            }
        }
    }
}

fn peeled(wish: Option<&Datatype>) -> (Vec<u64>, Option<&Datatype>) {
    wish.map(Datatype::peeled).map_or((Vec::new(), None), |(shape, element)| (shape, Some(element)))
}

/// `element` within the same array types as `wish`'s own.
fn repeated_like(wish: &Datatype, element: Datatype) -> Datatype {
    match &wish.class {
        Class::Array { shape, element: inner } => repeated_like(inner, element).repeated(shape),
        _ => element,
    }
}

/// Ragged values have one axis, so the further `axes` of elements that hold sequences were read as
/// ragged rows of equal length. This turns them back into axes.
fn unwrapped(form: &Form, element: Option<&Datatype>, axes: &[u64]) -> Form {
    if !element.is_some_and(Datatype::has_sequences) {
        return form.clone();
    }
    let inner = axes.iter().try_fold(form, |form, _| match &form.content {
        Content::Ragged(item) if item.shape.is_empty() => Some(&**item),
        _ => None,
    });
    match inner {
        Some(inner) => Form { shape: [&form.shape, axes].concat(), ..inner.clone() },
        None => form.clone(),
    }
}
