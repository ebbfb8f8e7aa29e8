//! Arrow's values as the plain bytes of a leaf's physical type.

use arrow_data::{ArrayData, ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;
use deckle_kernels::parquet::SortOrder;
use deckle_kernels::parquet::plain::{PREFIX, pick, push_string, resize, strings};
use parquet::basic::Type;
use parquet::schema::types::ColumnDescriptor;

use crate::format::arrow::types;

const DAY_MILLISECONDS: i64 = 86_400_000;

#[derive(Clone, Copy)]
pub struct Physical {
    /// Strings have none. A boolean takes a byte until its page is written.
    pub width: Option<usize>,
    pub order: SortOrder,
    pub is_boolean: bool,
    pub is_text: bool,
}

impl Physical {
    pub fn new(leaf: &ColumnDescriptor, data_type: &DataType) -> Physical {
        use DataType::*;
        let (physical, data_type) = (leaf.physical_type(), types::value_type(data_type));
        let width = match physical {
            Type::BOOLEAN => Some(1),
            Type::INT32 | Type::FLOAT => Some(4),
            Type::INT64 | Type::DOUBLE => Some(8),
            Type::BYTE_ARRAY => None,
            _ => Some(leaf.type_length() as usize),
        };
        let order = match physical {
            _ if data_type.is_floating() => SortOrder::Float,
            _ if data_type.is_unsigned_integer() => SortOrder::Unsigned,
            Type::INT32 | Type::INT64 | Type::BOOLEAN => SortOrder::Signed,
            _ if types::decimal_digits(data_type).is_some() => SortOrder::Decimal,
            _ => SortOrder::Bytes,
        };
        let is_text = matches!(data_type, Utf8 | LargeUtf8 | Utf8View);
        Physical { width, order, is_boolean: *data_type == Boolean, is_text }
    }

    /// The values at `positions`.
    pub fn plain(&self, data: &ArrayData, positions: &[u32]) -> Vec<u8> {
        let Some(values) = data.buffers().first() else { return Vec::new() };
        let Some(width) = self.width else { return plain_strings(data, positions) };
        if self.is_boolean {
            return positions.iter().map(|&at| values[at as usize / 8] >> (at % 8) & 1).collect();
        }
        let own_width = data.data_type().primitive_width().unwrap_or(width);
        let mut picked = pick(values, own_width, positions);
        if *data.data_type() == DataType::Date64 && width < own_width {
            for date in picked.as_chunks_mut().0 {
                *date = (i64::from_le_bytes(*date) / DAY_MILLISECONDS).to_le_bytes();
            }
        }
        let mut plain = resize(picked, own_width, width, self.order != SortOrder::Unsigned);
        if self.order == SortOrder::Decimal {
            plain.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
        plain
    }
}

fn plain_strings(data: &ArrayData, positions: &[u32]) -> Vec<u8> {
    use DataType::*;
    let (buffers, mut plain) = (data.buffers(), Vec::new());
    match data.data_type() {
        Utf8 | Binary => strings(&buffers[0], 4, &buffers[1], positions, &mut plain),
        LargeUtf8 | LargeBinary => strings(&buffers[0], 8, &buffers[1], positions, &mut plain),
        _ => {
            let views = buffers[0].as_chunks().0;
            for bytes in positions.iter().map(|&at| &views[at as usize]) {
                let view = ByteView::from(u128::from_le_bytes(*bytes));
                let from_start = match view.length {
                    ..=MAX_INLINE_VIEW_LEN => &bytes[PREFIX..],
                    _ => &buffers[1 + view.buffer_index as usize][view.offset as usize..],
                };
                push_string(&from_start[..view.length as usize], &mut plain);
            }
        }
    }
    plain
}
