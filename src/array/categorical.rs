//! Values stored as positions in a list of categories.

use std::rc::Rc;

use super::{DType, Dense, Runs};
use crate::Result;

/// Codes into categories, with -1 for a missing value.
#[derive(Clone, Debug, PartialEq)]
pub struct Categorical {
    codes: Dense,
    categories: Rc<Dense>,
}

impl Categorical {
    /// Fails if a code is neither -1 nor a position in `categories`.
    pub fn new(codes: &Dense, categories: Rc<Dense>) -> Result<Categorical> {
        ensure!(categories.shape().len() == 1, Argument, "Categories must have one axis.");
        let count = categories.count() as i64;
        let mut narrow = Vec::with_capacity(codes.count());
        for (position, code) in codes.to_i64s()?.into_iter().enumerate() {
            let code = if codes.is_valid(position) { code } else { -1 };
            ensure!(
                (-1..count).contains(&code),
                Argument,
                "Code {code} is out of range for {count} categories."
            );
            narrow.push(code as i32);
        }
        Ok(Categorical {
            codes: Dense::from_numbers(&narrow).reshape(codes.shape().to_vec())?,
            categories,
        })
    }

    /// The codes, as int32.
    pub fn codes(&self) -> &Dense {
        &self.codes
    }

    /// What the codes stand for.
    pub fn categories(&self) -> &Dense {
        &self.categories
    }

    /// Each element's position in the categories, or `None` where it is missing.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Option<usize>> + '_ {
        self.codes
            .bytes()
            .as_chunks()
            .0
            .iter()
            .map(|code| i32::from_le_bytes(*code).try_into().ok())
    }

    /// The categories that the codes stand for.
    pub fn decode(&self) -> Result<Dense> {
        let mut choices = Dense::clone(&self.categories);
        choices.append(&Dense::zeros(self.dtype(), vec![1])?.with_valid(Some(vec![0]))?)?;
        let missing = self.categories.count();
        let chosen: Runs =
            self.positions().map(|position| position.unwrap_or(missing) as u64).collect();
        choices.take(&chosen)?.reshape(self.codes.shape().to_vec())
    }

    pub(crate) fn dtype(&self) -> DType {
        self.categories.dtype()
    }

    pub(crate) fn take_axis(&self, axis: usize, positions: &Runs) -> Result<Categorical> {
        Ok(Categorical {
            codes: self.codes.take_axis(axis, positions)?,
            categories: self.categories.clone(),
        })
    }

    pub(super) fn append(&mut self, other: &Categorical) -> Result<()> {
        if Rc::ptr_eq(&self.categories, &other.categories) || self.categories == other.categories {
            return self.codes.append(&other.codes);
        }
        // Each block of a Parquet or Arrow file may have categories of its own.
        let mut dictionary = super::Dictionary::default();
        let own = dictionary.encode_categories(&self.categories)?;
        let theirs = dictionary.encode_categories(&other.categories)?;
        let recode = |values: &Categorical, codes: &[i32]| {
            let codes: Vec<i32> =
                values.positions().map(|at| at.map_or(-1, |at| codes[at])).collect();
            Dense::from_numbers(&codes).reshape(values.codes.shape().to_vec())
        };
        if !own.iter().copied().eq(0..own.len() as i32) {
            self.codes = recode(self, &own)?;
        }
        self.codes.append(&recode(other, &theirs)?)?;
        self.categories = Rc::new(dictionary.into_values(self.dtype())?);
        Ok(())
    }
}
