//! The one form that holds the values of two shards.

use crate::array::DType;
use crate::tree::{Content, Form, LogicalType, Stored};

/// What a text leaves in [`Stored`] at a place where it has had no value, so that any type fits.
pub struct Untyped;

/// How values are stored that two shards hold in these ways. Without the second, its are missing.
pub type CommonStorage = fn(&Stored, Option<&Stored>) -> Stored;

/// The form for the values of both, or `None` if there is none. Without `other`, its are missing.
///
/// Integers and floats widen as in NumPy, times take the finer unit, categories beside plain values
/// are decoded, and a record has the fields of both.
pub fn unify(one: &Form, other: Option<&Form>, storage: CommonStorage) -> Option<Form> {
    let Some(other) = other.filter(|other| !other.is_untyped()) else {
        let can_be_missing = !matches!(one.content, Content::Sparse(_));
        return can_be_missing.then(|| Form { stored: storage(&one.stored, None), ..one.clone() });
    };
    if one.is_untyped() {
        return unify(other, None, storage);
    }
    let labels = |form: &Form, axis| form.labels(axis).cloned();
    let has_same_labels = (0..one.shape.len()).all(|axis| labels(one, axis) == labels(other, axis));
    if one.shape != other.shape || !has_same_labels {
        return None;
    }
    Some(Form {
        axes: one.axes.clone(),
        logical_type: logical_type(&one.logical_type, &other.logical_type)?,
        meaning: one.meaning.clone().filter(|_| one.meaning == other.meaning),
        stored: storage(&one.stored, Some(&other.stored)),
        ..Form::new(one.shape.clone(), content(one, other, storage)?)
    })
}

impl Form {
    /// Whether its file has no value here, and so states no type that counts.
    pub(crate) fn is_untyped(&self) -> bool {
        self.logical_type == Some(LogicalType::Null) || self.stored.get::<Untyped>().is_some()
    }
}

fn content(one: &Form, other: &Form, storage: CommonStorage) -> Option<Content> {
    use Content::*;
    Some(match (&one.content, &other.content) {
        (&Categorical(own), &Categorical(theirs)) => Categorical(dtype(own, theirs)?),
        (&(Dense(own) | Categorical(own)), &(Dense(theirs) | Categorical(theirs))) => {
            Dense(dtype(own, theirs)?)
        }
        (&Sparse(own), &Sparse(theirs)) => Sparse(dtype(own, theirs)?),
        (Ragged(own), Ragged(theirs)) => Ragged(unify(own, Some(theirs), storage)?.into()),
        (Record(own), Record(theirs)) => {
            let in_other = |name| other.field_position(name).map(|at| &theirs[at].1);
            let shared = own.iter().map(|(name, field)| (name, field, in_other(name)));
            let added = theirs.iter().filter(|(name, _)| one.field_position(name).is_none());
            let all = shared.chain(added.map(|(name, field)| (name, field, None)));
            let fields =
                all.map(|(name, one, other)| Some((name.clone(), unify(one, other, storage)?)));
            Record(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn dtype(one: DType, other: DType) -> Option<DType> {
    use DType::{Bool, Datetime, Timedelta};
    match (one, other) {
        _ if one == other => Some(one),
        (Datetime(own), Datetime(theirs)) | (Timedelta(own), Timedelta(theirs)) => {
            own.nanoseconds().and(theirs.nanoseconds())?;
            Some(if own > theirs { one } else { other })
        }
        (Bool, _) | (_, Bool) => None,
        _ => one.common(other).ok(),
    }
}

/// `None` where the same stored number would say different things in the two.
fn logical_type(
    one: &Option<LogicalType>,
    other: &Option<LogicalType>,
) -> Option<Option<LogicalType>> {
    use LogicalType::{Enum, Reference, TimeOfDay, Zoned};
    let decides = |logical_type: &Option<LogicalType>| {
        matches!(logical_type, Some(Enum(_) | Reference | TimeOfDay | Zoned(_)))
    };
    match one == other {
        true => Some(one.clone()),
        false => (!decides(one) && !decides(other)).then_some(None),
    }
}
