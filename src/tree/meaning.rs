//! What values stand for: classes, pictures, sounds or conversations. They are read as stored all the same.

use std::rc::Rc;

use super::{Array, Content, Form};
use crate::Result;
use crate::array::{DType, volume};

/// A larger number is a code, and no list could hold the names up to it.
const MOST_CLASSES: i128 = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// The name of each number. One that names no class has the empty name.
    Class(Rc<[String]>),
    /// Without `Pixels`, each value is the bytes of a picture's file.
    Image(Option<Pixels>),
    Audio,
    Chat,
}

/// How the numbers of one value make a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    /// Height and width, and perhaps the channels.
    pub shape: Vec<u64>,
    pub has_channels_first: bool,
}

impl Meaning {
    /// Classes by their names and numbers, unless there are none or a number is out of range.
    pub fn of_numbered(classes: &[(String, i128)]) -> Option<Meaning> {
        let numbers = || classes.iter().map(|(_, number)| *number);
        let last = numbers()
            .max()
            .filter(|_| numbers().all(|number| (0..MOST_CLASSES).contains(&number)))?;
        let mut names = vec![String::new(); last as usize + 1];
        classes.iter().for_each(|(name, number)| names[*number as usize].clone_from(name));
        Some(Meaning::Class(names.into()))
    }
}

impl Pixels {
    /// The way in which a shape is a picture, if it is one. Channels come last if they can.
    pub fn of(shape: &[u64]) -> Option<Pixels> {
        let has_channels_first = match shape {
            [_, _] | [_, _, 1 | 3 | 4] => false,
            [1 | 3 | 4, _, _] => true,
            _ => return None,
        };
        Some(Pixels { shape: shape.to_vec(), has_channels_first })
    }

    /// The order of the axes, as the API spells it.
    pub fn order(&self) -> &'static str {
        if self.has_channels_first { "chw" } else { "hwc" }
    }

    /// Height and width.
    pub fn sides(&self) -> &[u64] {
        let start = usize::from(self.has_channels_first);
        &self.shape[start..start + 2]
    }
}

impl Form {
    /// The names of the classes that its numbers stand for, however deep in lists they lie.
    pub(crate) fn classes(&self) -> Option<&Rc<[String]>> {
        match (&self.meaning, &self.content) {
            (Some(Meaning::Class(names)), _) => Some(names),
            (None, Content::Ragged(item)) => item.classes(),
            _ => None,
        }
    }

    /// Whether it has a meaning, or any of its items or fields has.
    pub(crate) fn has_meaning(&self) -> bool {
        self.meaning.is_some()
            || matches!(&self.content, Content::Ragged(item) if item.has_meaning())
            || self.fields().iter().any(|(_, field)| field.has_meaning())
    }

    /// The form with each of its items or fields changed. A field's name is given too.
    pub(crate) fn with_inner(&self, change: &mut dyn FnMut(Option<&str>, &Form) -> Form) -> Form {
        let content = match &self.content {
            Content::Ragged(item) => Content::Ragged(change(None, item).into()),
            Content::Record(fields) => Content::Record(
                fields
                    .iter()
                    .map(|(name, field)| (name.clone(), change(Some(name), field)))
                    .collect(),
            ),
            other => other.clone(),
        };
        Form { content, ..self.clone() }
    }

    /// This form of one value with a meaning, or with none. Fails if its values cannot have that meaning.
    pub(crate) fn with_meaning(&self, meaning: Option<Meaning>) -> Result<Form> {
        let is_numbers = matches!(self.content, Content::Dense(dtype) if dtype.is_real());
        let (fits, wanted) = match (&meaning, &self.content) {
            (None | Some(Meaning::Class(_)), Content::Ragged(item)) => {
                let content = Content::Ragged(item.with_meaning(meaning)?.into());
                return Ok(Form { content, meaning: None, ..self.clone() });
            }
            (None, _) => (true, ""),
            (Some(Meaning::Class(_)), content) => {
                (matches!(content, Content::Dense(dtype) if dtype.is_integer()), "integers")
            }
            (Some(Meaning::Image(Some(pixels))), _) => (
                is_numbers && volume(&self.shape) == volume(&pixels.shape),
                "as many numbers in each row as the shape has",
            ),
            (Some(Meaning::Image(None)), _) => match Pixels::of(&self.shape).filter(|_| is_numbers)
            {
                Some(pixels) => return self.with_meaning(Some(Meaning::Image(Some(pixels)))),
                None => (self.holds_file(), "a file's bytes, or numbers and their `shape`"),
            },
            (Some(Meaning::Audio), content) => {
                let has_samples = is_numbers && !self.shape.is_empty()
                    || matches!(content, Content::Ragged(item) if item.dtype().is_some_and(DType::is_real))
                    || self.field_position("array").is_some();
                (has_samples || self.holds_file(), "a file's bytes, or samples")
            }
            (Some(Meaning::Chat), content) => (
                matches!(content, Content::Ragged(turn) if !turn.fields().is_empty()),
                "lists of records",
            ),
        };
        ensure!(fits, Argument, "That meaning needs {wanted}, and this is {}.", self.type_name());
        Ok(Form { meaning, ..self.clone() })
    }

    /// Whether one value of this form can be a file: bytes, a list of them, or a record that has `bytes`.
    pub(crate) fn holds_file(&self) -> bool {
        self.shape.is_empty()
            && match &self.content {
                Content::Dense(dtype) => dtype.is_string(),
                Content::Ragged(item) => {
                    item.shape.is_empty() && item.content == Content::Dense(DType::UInt8)
                }
                _ => self.field_position("bytes").is_some(),
            }
    }
}

impl Array {
    /// The same values with the meanings of `value`, which is the form of one of its rows.
    pub(crate) fn with_meanings_of(self, value: &Form) -> Array {
        let (content, meaning) = (value.content.clone(), value.meaning.clone());
        let form = Form { content, meaning, ..self.form().clone() };
        self.with_form(form)
    }
}
