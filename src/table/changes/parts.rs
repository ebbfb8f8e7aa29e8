//! Values in which a field, an item or some positions of an axis are replaced.

use crate::Result;
use crate::array::{Dense, Index, Offsets, Ragged, Record, Rows, Runs, Sparse, Values};
use crate::table::column::Part;

/// `new` has a row for each of `old`'s.
pub fn replaced(old: Values, part: &Part, new: Values) -> Result<Values> {
    match (old, part) {
        (Values::Ragged(rows), Part::Item(index)) => with_item(rows, *index, &new),
        (Values::Ragged(rows), Part::Field(_)) => in_each_item(rows, part, new),
        (Values::Ragged(rows), Part::Positions(axis, positions)) => {
            in_each_item(rows, &Part::Positions(axis - 1, positions.clone()), new)
        }
        (Values::Record(records), Part::Field(name)) => with_field(records, name, new),
        (Values::Dense(old), Part::Positions(axis, positions)) => {
            let mut shape = old.shape().to_vec();
            let order = order(shape[*axis], positions);
            shape[*axis] = positions.count() as usize;
            let both = Dense::concatenate(&[&old, &new.into_dense()?.reshape(shape)?], *axis)?;
            Ok(both.take_axis(*axis, &order)?.into())
        }
        (Values::Sparse(old), Part::Positions(_, positions)) => with_columns(&old, positions, new),
        (old, _) => {
            bail!(Argument, "No part of {} values can be set. Set the whole cell.", old.kind())
        }
    }
}

/// Of `len` old positions followed by some new ones, those that stay, in their places.
fn order(len: usize, replaced: &Rows) -> Runs {
    let mut order: Vec<u64> = (0..len as u64).collect();
    replaced.iter().zip(len as u64..).for_each(|(place, new)| order[place as usize] = new);
    order.into_iter().collect()
}

fn with_item(rows: Ragged, index: i64, new: &Values) -> Result<Values> {
    let place = |(start, size): (&u64, u64)| match Index::At(index).resolve(size) {
        Ok(within) => Ok(start + within.get(0)),
        Err(_) => Err(error!(Argument, "A row of {size} items has no item {index}.")),
    };
    let offsets = rows.offsets();
    let places = offsets.pointers().iter().zip(offsets.sizes()).map(place);
    let places = Rows::from(places.collect::<Result<Vec<u64>>>()?);
    let replace = |mut items: Values| {
        let order = order(items.rows(), &places);
        items.append(new)?;
        items.take(&order)
    };
    Ok(rows.map_items(replace)?.into())
}

fn in_each_item(rows: Ragged, part: &Part, new: Values) -> Result<Values> {
    match new {
        Values::Ragged(new) if new.offsets() == rows.offsets() => {
            Ok(rows.map_items(|items| replaced(items, part, new.into_items()))?.into())
        }
        _ => bail!(Argument, "It needs a list with one value for each of the row's items."),
    }
}

/// A missing record becomes one whose other fields are missing.
fn with_field(records: Record, name: &str, new: Values) -> Result<Values> {
    let (shape, valid) = (records.shape().to_vec(), records.valid().map(<[u8]>::to_vec));
    let mut new = Some(new);
    let field = |(own, old): (String, Values)| {
        let values = match (new.take_if(|_| own == name), &valid) {
            (Some(new), _) => new,
            (None, Some(valid)) => old.masked(valid)?,
            (None, None) => old,
        };
        Ok((own, values))
    };
    let fields = records.into_fields().into_iter().map(field).collect::<Result<_>>()?;
    Ok(Record::new(shape, fields)?.into())
}

fn with_columns(old: &Sparse, columns: &Rows, new: Values) -> Result<Values> {
    let new = match new {
        Values::Sparse(matrix) => matrix,
        other => sparse(other.into_dense()?.reshape(vec![old.offsets().groups(), 1])?)?,
    };
    let (width, stored) = (old.width(), old.indices().len() as u64);
    let (mut offsets, mut entries) = (Offsets::default(), Runs::default());
    for (own, added) in old.offsets().spans().zip(new.offsets().spans()) {
        offsets.push((own.len() + added.len()) as u64);
        entries.push(own.start as u64..own.end as u64);
        entries.push(stored + added.start as u64..stored + added.end as u64);
    }
    let shifted = new.indices().iter().map(|column| column + width as u32);
    let indices: Vec<u32> = old.indices().iter().copied().chain(shifted).collect();
    let data = Dense::concatenate(&[old.data(), new.data()], 0)?.take(&entries)?;
    let both = Sparse::new(offsets, entries.gather(&indices, 1), data, width + new.width())?;
    Ok(both.take_columns(&order(width, columns))?.into())
}

/// The entries of a matrix that are not zero.
pub fn sparse(matrix: Dense) -> Result<Sparse> {
    ensure!(matrix.valid().is_none(), Argument, "A sparse matrix has no missing values. Use 0.");
    Sparse::from_dense(&matrix)
}
