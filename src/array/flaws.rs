//! The rows that hold a missing value, or a number that is not finite.

use super::{Dense, Offsets, Values};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    /// A null or `NaT`, also among a row's items. A record may lack some of its fields.
    Missing,
    /// NaN or an infinity, at any depth.
    NotFinite,
}

impl Values {
    /// Whether each row has a flaw, or `None` if none has.
    pub(crate) fn rows_with(&self, flaw: Flaw) -> Result<Option<Vec<bool>>> {
        let rows = self.rows();
        let absent = |valid: Option<&[u8]>| {
            let valid = valid.filter(|_| flaw == Flaw::Missing)?;
            Some(valid.iter().map(|&flag| flag == 0).collect())
        };
        let flags = match self {
            Values::Dense(dense) => elements_with(dense, flaw).map(|own| by_row(&own, rows)),
            Values::Categorical(values) if flaw == Flaw::Missing => {
                Some(by_row(&values.positions().map(|at| at.is_none()).collect::<Vec<_>>(), rows))
            }
            Values::Categorical(values) => elements_with(values.categories(), flaw).map(|own| {
                let flags = values.positions().map(|at| at.is_some_and(|at| own[at]));
                by_row(&flags.collect::<Vec<_>>(), rows)
            }),
            Values::Sparse(sparse) => {
                elements_with(sparse.data(), flaw).map(|own| by_span(&own, sparse.offsets()))
            }
            Values::Ragged(ragged) => {
                let ragged = ragged.without_hidden_items()?;
                let within = ragged.items().rows_with(flaw)?;
                either(within.map(|own| by_span(&own, ragged.offsets())), absent(ragged.valid()))
            }
            Values::Record(record) if flaw == Flaw::Missing => absent(record.valid()),
            Values::Record(record) => {
                let mut flags = None;
                for (_, field) in record.fields() {
                    flags = either(flags, field.rows_with(flaw)?);
                }
                let hidden = flags.iter_mut().flatten().zip(record.valid().unwrap_or_default());
                hidden.for_each(|(flag, &valid)| *flag &= valid != 0);
                flags
            }
        };
        Ok(flags.filter(|flags| flags.contains(&true)))
    }
}

fn elements_with(dense: &Dense, flaw: Flaw) -> Option<Vec<bool>> {
    let dtype = dense.dtype();
    match flaw {
        Flaw::Missing if dtype.is_time() => {
            Some(dense.present().iter().map(|&own| own == 0).collect())
        }
        Flaw::Missing => Some(dense.valid()?.iter().map(|&own| own == 0).collect()),
        Flaw::NotFinite if dtype.part().is_float() => {
            let (mut floats, parts) = (Vec::new(), dtype.size() / dtype.part().size());
            dtype.widen(dense.bytes(), &mut floats);
            let is_flawed = |(at, parts): (usize, &[f64])| {
                dense.is_valid(at) && parts.iter().any(|part| !part.is_finite())
            };
            let has_any = !deckle_kernels::flags::are_finite(&floats);
            has_any.then(|| floats.chunks(parts).enumerate().map(is_flawed).collect())
        }
        Flaw::NotFinite => None,
    }
}

fn by_row(elements: &[bool], rows: usize) -> Vec<bool> {
    let width = elements.len() / rows.max(1);
    (0..rows).map(|row| elements[row * width..][..width].contains(&true)).collect()
}

fn by_span(items: &[bool], offsets: &Offsets) -> Vec<bool> {
    offsets.spans().map(|span| items[span].contains(&true)).collect()
}

fn either(left: Option<Vec<bool>>, right: Option<Vec<bool>>) -> Option<Vec<bool>> {
    match (left, right) {
        (Some(left), Some(right)) => Some(deckle_kernels::flags::or(&left, &right)),
        (left, right) => left.or(right),
    }
}
