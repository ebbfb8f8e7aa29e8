//! Turns the parts in which a field is stored into our values. Both formats share this.

use arrow_schema::{DataType, Field};

use super::damage::{count, damaged};
use super::stand_in::ticks;
use super::stored::StoredField;
use super::{annotation, types};
use crate::array::{DType, Dense, Offsets, Ragged, Record, Runs, Sparse, Strings, Values};
use crate::format::text::distinct;
use crate::tree::{Content, Form, Stored};
use crate::{Result, limits};

/// A field that we can hold, with those inside it.
pub struct Decoder {
    stored: StoredField,
    /// The form of one value.
    pub form: Form,
    pub children: Vec<Decoder>,
    /// Whether it has strings or lists, so that some values may be far larger than others.
    pub is_uneven: bool,
}

/// Stored strings as text or as bytes.
pub fn strings(dtype: DType, strings: Strings) -> Result<Dense> {
    if dtype == DType::Bytes {
        return Ok(Dense::from_binary(strings));
    }
    let dense = Dense::from_strings(strings);
    if dense.dtype() == dtype { Ok(dense) } else { Err(damaged("a text is not valid UTF-8")) }
}

/// Little-endian numbers of `size` bytes each. Those of 4 bytes may stand for any integer or time.
pub fn numbers(dtype: DType, size: usize, bytes: Vec<u8>) -> Result<Dense> {
    let count = bytes.len() / size.max(1);
    let bytes = match size {
        _ if size == dtype.size() => bytes,
        4 if dtype.is_integer() || dtype.is_time() => {
            let mut resized = Vec::with_capacity(count * dtype.size());
            for int in bytes.as_chunks().0 {
                resized.extend_from_slice(
                    &i64::from(i32::from_le_bytes(*int)).to_le_bytes()[..dtype.size()],
                );
            }
            resized
        }
        _ => return Err(damaged(format_args!("{dtype} values are stored in {size} bytes"))),
    };
    Dense::from_bytes(dtype, vec![count], bytes)
}

/// Spreads the rows that are present over all, of which each has one flag in `valid`.
pub fn spread(mut present: Dense, valid: &[u8], rows_each: usize) -> Result<Dense> {
    let (filler, each) = (present.rows() as u64, rows_each as u64);
    limits::allocation(valid.len() as u64, each)?;
    let shape = [&[rows_each], &present.shape()[1..]].concat();
    let zeros = Dense::zeros(present.dtype(), shape)?;
    let missing = vec![0; zeros.count()];
    present.append(&zeros.with_valid(Some(missing))?)?;
    let (mut rows, mut next) = (Runs::default(), 0);
    for &flag in valid {
        let start = if flag == 0 { filler } else { next };
        rows.push(start..start + each);
        next += u64::from(flag) * each;
    }
    if next != filler {
        return Err(damaged("a column has too few or too many values"));
    }
    present.take(&rows)
}

impl Decoder {
    pub fn new(field: &Field, depth: usize) -> Result<Decoder> {
        use DataType::*;
        limits::nesting(depth)?;
        let inner = types::inner(field.data_type()).into_iter();
        let children = inner.map(|child| Decoder::new(child, depth + 1));
        let children = children.collect::<Result<Vec<_>>>()?;
        let mut stored = StoredField { field: field.clone(), has_hollow_lists: Default::default() };
        let scalar = |content| Form::new(vec![], content);
        let form = match field.data_type() {
            FixedSizeList(_, len) if matches!(children[0].form.content, Content::Dense(_)) => {
                stored.has_hollow_lists = children[0].stored.has_hollow_lists.clone();
                children[0].form.repeated(&[count(*len)?])
            }
            List(_) | LargeList(_) | ListView(_) | LargeListView(_) | FixedSizeList(..)
            | Map(..) => scalar(Content::Ragged(children[0].form.clone().into())),
            Struct(fields) => {
                let names = distinct(fields.iter().map(|field| field.name().clone()).collect());
                let forms = children.iter().map(|child| child.form.clone());
                scalar(Content::Record(names.into_iter().zip(forms).collect()))
            }
            Dictionary(_, values) => scalar(Content::Categorical(types::dtype(values)?)),
            plain => scalar(Content::Dense(types::dtype(plain)?)),
        };
        let form = Form {
            logical_type: types::logical_type(field).or(form.logical_type.clone()),
            stored: Stored::new(stored.clone()),
            ..annotation::restore(field, form)
        };
        let is_uneven = matches!(form.content, Content::Ragged(_))
            || form.dtype().is_some_and(DType::is_string)
            || children.iter().any(|child| child.is_uneven);
        Ok(Decoder { stored, form, children, is_uneven })
    }

    pub fn is_ragged(&self) -> bool {
        matches!(self.form.content, Content::Ragged(_))
    }

    pub fn field(&self) -> &Field {
        &self.stored.field
    }

    pub fn data_type(&self) -> &DataType {
        self.field().data_type()
    }

    /// The values of a column that has no fields inside it.
    pub fn leaf(&self, dense: Dense) -> Result<Values> {
        Ok(self.restored(dense)?.into())
    }

    /// The values of any kind of list. A missing one of fixed size may have its items or none.
    pub fn list(&self, offsets: Offsets, items: Values, valid: Option<Vec<u8>>) -> Result<Values> {
        let (&DataType::FixedSizeList(_, len), Content::Dense(_)) =
            (self.data_type(), &self.form.content)
        else {
            return Ok(Ragged::new(offsets, items)?.with_valid(valid)?.into());
        };
        let (len, mut items) = (len as usize, items.into_dense()?);
        let is_full: Vec<u8> = offsets.sizes().map(|size| u8::from(size == len as u64)).collect();
        if is_full.contains(&0) {
            if valid.as_ref() != Some(&is_full) {
                return Err(damaged("a list does not have its fixed size"));
            }
            items = spread(items, &is_full, len)?;
        }
        let shape = [&[offsets.groups(), len], &items.shape()[1..]].concat();
        let lists = items.reshape(shape)?;
        self.watch_for_hollow(&lists, valid.as_deref());
        let values = Values::from(self.restored(lists)?);
        if let Some(valid) = valid.filter(|valid| valid.contains(&0)) {
            values.masked(&valid)
        } else {
            Ok(values)
        }
    }

    fn watch_for_hollow(&self, lists: &Dense, is_there: Option<&[u8]>) {
        let mut elements = lists.valid().unwrap_or_default().chunks(lists.width().max(1)).zip(0..);
        if elements.any(|(flags, at)| !flags.contains(&1) && is_there.is_none_or(|is| is[at] != 0))
        {
            self.stored.has_hollow_lists.set(true);
        }
    }

    /// The values of a struct.
    pub fn record(
        &self,
        rows: usize,
        fields: Vec<Values>,
        valid: Option<Vec<u8>>,
    ) -> Result<Values> {
        if let (Content::Sparse(_), [Values::Ragged(indices), Values::Ragged(data)]) =
            (&self.form.content, &fields[..])
        {
            if indices.offsets() != data.offsets() || valid.is_some_and(|valid| valid.contains(&0))
            {
                return Err(damaged("a sparse row's indices do not match its data"));
            }
            let columns = indices.items().clone().into_dense()?.to_u64s()?;
            let columns = columns.into_iter().map(|column| column as u32).collect();
            let (offsets, width) = (data.offsets().clone(), self.form.shape[0] as usize);
            return Ok(
                Sparse::new(offsets, columns, data.items().clone().into_dense()?, width)?.into()
            );
        }
        let names = self.form.fields().iter().map(|(name, _)| name.clone());
        Ok(Record::new(vec![rows], names.zip(fields).collect())?.with_valid(valid)?.into())
    }

    /// Values in the dtype that their stored one stands in for.
    fn restored(&self, stored: Dense) -> Result<Dense> {
        let dtype = self.form.dtype().unwrap_or(stored.dtype());
        if dtype == stored.dtype() {
            return Ok(stored);
        }
        if dtype.is_float() {
            return stored.cast(dtype);
        }
        let shape = self.form.repeated(&[0]).shape_of(stored.rows() as u64);
        let mut valid = stored.valid().map(<[u8]>::to_vec);
        let mut bytes = stored.bytes().to_vec();
        if dtype.is_time() {
            let ratio = ticks(dtype, stored.dtype());
            for count in bytes.as_chunks_mut().0 {
                *count = (i64::from_le_bytes(*count) / ratio).to_le_bytes();
            }
        } else {
            valid = valid.map(|parts| parts.chunks(2).map(|pair| pair[0] & pair[1]).collect());
        }
        Dense::from_bytes(dtype, shape, bytes)?.with_valid(valid)
    }
}
