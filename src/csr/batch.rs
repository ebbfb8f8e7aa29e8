//! Joining sets into a batch, and parting them again.

use std::ops::Deref;

use super::{Column, CsrData};
use crate::array::{DType, Dense, Number, Offsets, Runs, Values};
use crate::{Result, limits};

/// Sets joined end to end, which remember where each member's groups are.
#[derive(Clone, Debug, PartialEq)]
pub struct CsrBatch {
    set: CsrData,
    members: Offsets,
}

impl CsrBatch {
    /// A set that is already batched. `members` must divide all of its groups.
    pub fn new(set: CsrData, members: Offsets) -> Result<CsrBatch> {
        let (sum, groups) = (members.items(), set.offsets.groups() as u64);
        ensure!(sum == groups, Argument, "The batch sizes add up to {sum}, for {groups} groups.");
        Ok(CsrBatch { set, members })
    }

    /// Joins sets that have the same flags. Index columns are raised past the earlier members',
    /// and become int64 if they outgrow their dtype.
    pub fn from_list(sets: &[&CsrData]) -> Result<CsrBatch> {
        let Some(first) = sets.first() else {
            bail!(Argument, "A batch needs at least one set.");
        };
        let flags = &first.is_index_value;
        if let Some(odd) = sets.iter().position(|set| set.is_index_value != *flags) {
            bail!(Argument, "Set {odd} differs from set 0 in its column count or index flags.");
        }
        let mut offsets = Offsets::default();
        sets.iter().for_each(|set| offsets.append(&set.offsets));
        let column = |(position, &is_index): (usize, &bool)| {
            join(&sets.iter().map(|set| &set.columns[position]).collect::<Vec<_>>(), is_index)
        };
        let columns = flags.iter().enumerate().map(column).collect::<Result<_>>()?;
        let members = Offsets::from_sizes(sets.iter().map(|set| set.offsets.groups() as u64));
        CsrBatch::new(CsrData::new(offsets, columns, flags.clone())?, members)
    }

    /// Where each member's groups are.
    pub fn members(&self) -> &Offsets {
        &self.members
    }

    /// The members, with their index columns lowered again.
    pub fn to_list(&self) -> Result<Vec<CsrData>> {
        let (mut sets, mut items) = (Vec::new(), Vec::new());
        for groups in self.members.spans() {
            let (offsets, owned) =
                self.offsets.take(&(groups.start as u64..groups.end as u64).into());
            sets.push((offsets, Vec::new()));
            items.push(owned);
        }
        for (column, &is_index) in self.columns.iter().zip(&self.is_index_value) {
            let parts = part(column, &items, is_index)?;
            sets.iter_mut().zip(parts).for_each(|((_, columns), part)| columns.push(part));
        }
        let set = |(offsets, columns)| CsrData::new(offsets, columns, self.is_index_value.clone());
        sets.into_iter().map(set).collect()
    }
}

impl Deref for CsrBatch {
    type Target = CsrData;

    fn deref(&self) -> &CsrData {
        &self.set
    }
}

fn join(parts: &[&Column], is_index: bool) -> Result<Column> {
    if let Some(sets) = parts.iter().map(|part| part.as_set()).collect::<Option<Vec<_>>>() {
        return CsrBatch::from_list(&sets).map(Column::Batch);
    }
    let mut arrays = Vec::new();
    for part in parts {
        let Column::Array(values) = part else {
            bail!(Argument, "A column cannot be an array in one set and nested in another.");
        };
        arrays.push(values);
    }
    limits::allocation(arrays.iter().map(|values| values.memory() as u64).sum(), 1)?;
    // An empty array's dtype and further axes are often only defaults.
    let filled: Vec<&Values> = arrays.iter().copied().filter(|values| values.rows() > 0).collect();
    let mut joined = filled.first().copied().unwrap_or(arrays[0]).clone();
    filled.iter().skip(1).try_for_each(|values| joined.append(values))?;
    if !is_index {
        return Ok(Column::Array(joined));
    }

    let joined = joined.into_dense()?;
    let mut indices = read_indices(&joined)?;
    let (mut rest, mut raise) = (&mut indices[..], 0);
    for values in filled {
        let (own, after) = rest.split_at_mut(values.rows() * joined.width());
        let highest = own.iter().max().copied();
        shift(own, raise)?;
        raise += highest.map_or(0, |highest| i128::from(highest) + 1);
        rest = after;
    }
    stored_like(&joined, &indices)
}

/// Each member's part of a column, given the items that each owns.
fn part(column: &Column, members: &[Runs], is_index: bool) -> Result<Vec<Column>> {
    let dense = match column {
        Column::Batch(batch) if batch.members.sizes().eq(members.iter().map(Runs::count)) => {
            return Ok(batch.to_list()?.into_iter().map(Column::Set).collect());
        }
        Column::Array(Values::Dense(dense)) if is_index => dense,
        _ => return members.iter().map(|items| column.take(items)).collect(),
    };
    let mut highest: Option<i64> = None;
    let lowered = |items: &Runs| {
        let own = dense.take(items)?;
        let mut indices = read_indices(&own)?;
        let earlier = highest.map_or(0, |highest| i128::from(highest) + 1);
        let lowest = indices.iter().min().map_or(0, |&lowest| lowest.into());
        highest = highest.max(indices.iter().max().copied());
        shift(&mut indices, -earlier.min(lowest))?;
        stored_like(&own, &indices)
    };
    members.iter().map(lowered).collect()
}

fn read_indices(column: &Dense) -> Result<Vec<i64>> {
    ensure!(column.valid().is_none(), Argument, "An index column cannot have missing values.");
    column.to_i64s()
}

fn shift(indices: &mut [i64], by: i128) -> Result<()> {
    for index in indices {
        *index = i64::try_from(i128::from(*index) + by)
            .map_err(|_| error!(Limit, "An index column has outgrown int64."))?;
    }
    Ok(())
}

/// Indices in the shape of `model`, and in its dtype if that holds them all.
fn stored_like(model: &Dense, indices: &[i64]) -> Result<Column> {
    let mut stored = Dense::from_numbers(indices).reshape(model.shape().to_vec())?;
    if model.dtype() != DType::Int64 {
        let narrow = stored.cast(model.dtype())?;
        if narrow.numbers().eq(indices.iter().map(|&index| Number::Int(index.into()))) {
            stored = narrow;
        }
    }
    Ok(stored.into())
}
