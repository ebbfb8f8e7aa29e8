//! A block of an argument's values, as the single elements in it and the group of each.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::Result;
use crate::array::{Dense, Values};

/// Several figures may be taken of it, and share its leaves.
pub struct Argument<'a> {
    pub values: &'a Values,
    /// The group of each row.
    pub groups: &'a [u32],
    leaves: OnceCell<Leaves<'a>>,
}

pub struct Leaves<'a> {
    /// Dense, categorical or records, in any shape.
    pub elements: Cow<'a, Values>,
    pub groups: Cow<'a, [u32]>,
    /// A group, and how many zeros one of its sparse rows leaves out.
    pub zeros: Vec<(u32, u64)>,
}

impl<'a> Argument<'a> {
    pub fn new(values: &'a Values, groups: &'a [u32]) -> Argument<'a> {
        Argument { values, groups, leaves: OnceCell::new() }
    }

    pub fn leaves(&self) -> Result<&Leaves<'a>> {
        if let Some(leaves) = self.leaves.get() {
            return Ok(leaves);
        }
        let leaves = Leaves::of(Cow::Borrowed(self.values), Cow::Borrowed(self.groups))?;
        Ok(self.leaves.get_or_init(|| leaves))
    }
}

impl<'a> Leaves<'a> {
    fn of(values: Cow<'a, Values>, groups: Cow<'a, [u32]>) -> Result<Leaves<'a>> {
        let repeated = |sizes: &mut dyn Iterator<Item = u64>| {
            let mut all = Vec::new();
            sizes.zip(&*groups).for_each(|(size, &own)| all.resize(all.len() + size as usize, own));
            Cow::Owned(all)
        };
        match &*values {
            Values::Ragged(ragged) => {
                let ragged = ragged.without_hidden_items()?.into_owned();
                let groups = repeated(&mut ragged.offsets().sizes());
                Leaves::of(Cow::Owned(ragged.into_items()), groups)
            }
            Values::Sparse(sparse) => {
                let matrix = sparse.clone().canonical()?;
                let zeros = matrix.offsets().sizes().map(|size| matrix.width() as u64 - size);
                Ok(Leaves {
                    elements: Cow::Owned(matrix.data().clone().into()),
                    zeros: groups.iter().copied().zip(zeros).filter(|own| own.1 > 0).collect(),
                    groups: repeated(&mut matrix.offsets().sizes()),
                })
            }
            _ => {
                let width: usize = values.shape().iter().skip(1).product();
                let groups = match width {
                    1 => groups,
                    _ => repeated(&mut std::iter::repeat(width as u64)),
                };
                Ok(Leaves { elements: values, groups, zeros: Vec::new() })
            }
        }
    }

    /// The elements, with categories decoded.
    pub fn dense(&self) -> Result<Cow<'_, Dense>> {
        match &*self.elements {
            Values::Dense(dense) => Ok(Cow::Borrowed(dense)),
            other => other.clone().into_dense().map(Cow::Owned),
        }
    }
}
