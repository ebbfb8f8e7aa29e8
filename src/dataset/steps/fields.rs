//! The fields of one step, each taken once, so that any left over can be refused.

use crate::Result;
use crate::array::{Label, Object};

pub struct Fields {
    left: Vec<(String, Object)>,
    /// Those that were asked for, which are all that the step may have.
    known: Vec<&'static str>,
}

/// What a field may hold.
pub trait StepField: Sized {
    /// Completes "must be".
    const EXPECTED: &'static str;

    fn from_object(value: Object) -> Option<Self>;
}

impl Fields {
    pub fn of(step: Object) -> Result<Fields> {
        let Object::Dict(left) = step else {
            bail!(Argument, "A step must be an object, such as {{ op: \"pick\", rows: \"0:10\" }}.")
        };
        Ok(Fields { left, known: Vec::new() })
    }

    pub fn required<T: StepField>(&mut self, name: &'static str) -> Result<T> {
        let missing = || error!(Argument, "It needs the field \"{name}\": {}.", T::EXPECTED);
        self.optional(name)?.ok_or_else(missing)
    }

    pub fn optional<T: StepField>(&mut self, name: &'static str) -> Result<Option<T>> {
        let wrong = || error!(Argument, "The field \"{name}\" must be {}.", T::EXPECTED);
        self.take(name).map(|value| T::from_object(value).ok_or_else(wrong)).transpose()
    }

    fn take(&mut self, name: &'static str) -> Option<Object> {
        self.known.push(name);
        let place = self.left.iter().position(|(own, _)| own == name)?;
        Some(self.left.remove(place).1).filter(|value| !matches!(value, Object::None))
    }

    pub fn finish(self) -> Result<()> {
        let Some((unknown, _)) = self.left.first() else { return Ok(()) };
        bail!(
            Argument,
            "It has the field \"{unknown}\", but takes only: {}.",
            self.known.join(", ")
        )
    }
}

impl StepField for String {
    const EXPECTED: &'static str = "a string";

    fn from_object(value: Object) -> Option<String> {
        if let Object::Text(text) = value { Some(text) } else { None }
    }
}

impl StepField for bool {
    const EXPECTED: &'static str = "true or false";

    fn from_object(value: Object) -> Option<bool> {
        if let Object::Bool(flag) = value { Some(flag) } else { None }
    }
}

impl StepField for f64 {
    const EXPECTED: &'static str = "a number";

    fn from_object(value: Object) -> Option<f64> {
        match value {
            Object::Float(float) => Some(float),
            Object::Int(int) => Some(int as f64),
            _ => None,
        }
    }
}

impl StepField for u64 {
    const EXPECTED: &'static str = "a whole number from 0";

    fn from_object(value: Object) -> Option<u64> {
        match value {
            Object::Int(int) => int.try_into().ok(),
            // JSON holds no larger number exactly, so such a seed is spelled out.
            Object::Text(digits) => digits.parse().ok().filter(|&int| int >= 1 << 53),
            _ => None,
        }
    }
}

impl StepField for Vec<String> {
    const EXPECTED: &'static str = "an array of strings";

    fn from_object(value: Object) -> Option<Vec<String>> {
        let Object::List(items) = value else { return None };
        items.into_iter().map(String::from_object).collect()
    }
}

impl StepField for Vec<Label> {
    const EXPECTED: &'static str = "an array of strings or integers";

    fn from_object(value: Object) -> Option<Vec<Label>> {
        let Object::List(items) = value else { return None };
        let label = |item| match item {
            Object::Text(text) => Some(Label::Text(text)),
            Object::Int(int) => int.try_into().ok().map(Label::Int),
            _ => None,
        };
        items.into_iter().map(label).collect()
    }
}

impl StepField for Object {
    const EXPECTED: &'static str = "an object";

    fn from_object(value: Object) -> Option<Object> {
        Some(value).filter(|value| matches!(value, Object::Dict(_)))
    }
}

impl StepField for Vec<(String, Object)> {
    const EXPECTED: &'static str = "an object, by column name";

    fn from_object(value: Object) -> Option<Vec<(String, Object)>> {
        if let Object::Dict(entries) = value { Some(entries) } else { None }
    }
}

impl StepField for Vec<Object> {
    const EXPECTED: &'static str = "an array of objects";

    fn from_object(value: Object) -> Option<Vec<Object>> {
        let Object::List(items) = value else { return None };
        items.into_iter().map(<Object as StepField>::from_object).collect()
    }
}

impl StepField for Vec<(String, String)> {
    const EXPECTED: &'static str = "an object of strings";

    fn from_object(value: Object) -> Option<Vec<(String, String)>> {
        let Object::Dict(entries) = value else { return None };
        entries.into_iter().map(|(name, own)| Some((name, String::from_object(own)?))).collect()
    }
}
