//! Values as the elements of a datatype.

use foldhash::HashMap;

use super::choice::refused;
use super::heap::{Heap, Position};
use super::strings::Traits;
use crate::array::{DType, Dense, Ragged, Record, Strings, Values, volume};
use crate::format::hdf5::datatype::{Atom, Class, CompoundMember, Datatype};
use crate::format::packed::Padding;
use crate::{Error, Result, limits};

/// What references can lead to.
#[derive(Default)]
pub struct Targets {
    /// The number of each exported object, by the path that a reference to it reads as.
    pub numbers: HashMap<Vec<u8>, usize>,
    /// The address of each object, by its number, once the headers have their places.
    pub addresses: Vec<u64>,
}

impl Targets {
    pub fn address(&self, number: usize) -> u64 {
        self.addresses.get(number).copied().unwrap_or(0)
    }
}

pub struct Packer<'a> {
    pub heap: Heap,
    pub targets: &'a Targets,
    /// Whether a type was chosen without a look at the strings, and so may not be the best one.
    pub is_tentative: bool,
    /// Whether packing failed because the values do not fit the type, which another might mend.
    pub has_misfit: bool,
    /// The first path that a reference led to, but that is not exported.
    pub lost_target: Option<String>,
}

impl Packer<'_> {
    pub fn new(position: Position, targets: &Targets) -> Packer<'_> {
        let heap = Heap::new(position);
        Packer { heap, targets, is_tentative: false, has_misfit: false, lost_target: None }
    }

    /// The bytes of `count` elements, in C order. What they lead to goes into the heap.
    pub fn pack(&mut self, datatype: &Datatype, values: &Values, count: u64) -> Result<Vec<u8>> {
        let len = limits::allocation(count, datatype.size)?;
        let bytes = match (&datatype.class, values) {
            (Class::Array { shape, element }, _) => {
                self.pack(element, values, count * volume(shape))?
            }
            (Class::Reference { .. }, Values::Dense(paths)) => self.references(paths),
            _ if has_missing(values) => return Err(refused("a dataset has no missing values")),
            // These rows stand for a fixed axis of elements that hold sequences.
            (_, Values::Ragged(rows)) if ragged_depth(values) > sequence_depth(datatype) => {
                if rows.offsets().sizes().min() != rows.offsets().sizes().max() {
                    return Err(self.misfit());
                }
                self.pack(datatype, rows.items(), count)?
            }
            (Class::Sequence(item), Values::Ragged(rows)) => self.sequences(item, rows)?,
            (Class::Compound(members), Values::Record(record)) => {
                self.records(members, datatype.size as usize, record, count)?
            }
            (_, Values::Dense(dense)) if dense.count() as u64 == count => match dense.strings() {
                Some(strings) => self.strings(datatype, strings, Traits::of(dense))?,
                None => self.numbers(datatype, dense)?,
            },
            _ => return Err(self.misfit()),
        };
        if bytes.len() == len { Ok(bytes) } else { Err(self.misfit()) }
    }

    fn numbers(&mut self, datatype: &Datatype, dense: &Dense) -> Result<Vec<u8>> {
        let Some(&Atom::Number { dtype, big_endian }) = datatype.atom() else {
            return Err(self.misfit());
        };
        let mut bytes = match dense.dtype() {
            own if own == dtype => dense.bytes().to_vec(),
            own if dtype.common(own) == Ok(dtype) => dense.cast(dtype)?.bytes().to_vec(),
            _ => return Err(self.misfit()),
        };
        if big_endian {
            dtype.swap_bytes(&mut bytes);
        }
        Ok(bytes)
    }

    fn strings(
        &mut self,
        datatype: &Datatype,
        strings: &Strings,
        traits: Traits,
    ) -> Result<Vec<u8>> {
        let mut store = || self.heap.store(strings.bytes(), strings.offsets(), 1);
        match &datatype.class {
            Class::Sequence(item) if is_byte(item) => Ok(store()),
            Class::Text { .. } if self.is_tentative && traits.is_binary => Err(self.misfit()),
            _ if !traits.fit(datatype) => Err(self.misfit()),
            Class::Text { .. } => Ok(store()),
            _ => {
                let has_spaces = matches!(datatype.atom(), Some(Atom::FixedText(Padding::Spaces)));
                let size = datatype.size as usize;
                let mut bytes = vec![if has_spaces { b' ' } else { 0 }; strings.count() * size];
                for (slot, string) in bytes.chunks_exact_mut(size).zip(strings.iter()) {
                    slot[..string.len()].copy_from_slice(string);
                }
                Ok(bytes)
            }
        }
    }

    fn sequences(&mut self, item: &Datatype, rows: &Ragged) -> Result<Vec<u8>> {
        let items = self.pack(item, rows.items(), rows.offsets().items())?;
        Ok(self.heap.store(&items, rows.offsets(), item.size))
    }

    fn records(
        &mut self,
        members: &[CompoundMember],
        size: usize,
        record: &Record,
        count: u64,
    ) -> Result<Vec<u8>> {
        let fields: HashMap<&String, &Values> =
            record.fields().iter().map(|(name, field)| (name, field)).collect();
        let mut bytes = vec![0; count as usize * size];
        for CompoundMember { name, offset, datatype } in members {
            let Some(field) = fields.get(name) else { return Err(self.misfit()) };
            let packed = self.pack(datatype, field, count)?;
            let cells = packed.chunks_exact(datatype.size as usize);
            for (record, cell) in bytes.chunks_exact_mut(size).zip(cells) {
                record[*offset as usize..][..cell.len()].copy_from_slice(cell);
            }
        }
        Ok(bytes)
    }

    /// A reference to nothing, or to what is not exported, is null.
    fn references(&mut self, paths: &Dense) -> Vec<u8> {
        let address = |path: &[u8]| {
            let number = self.targets.numbers.get(path);
            if number.is_none() && !path.is_empty() && self.lost_target.is_none() {
                self.lost_target = Some(String::from_utf8_lossy(path).into_owned());
            }
            number.map_or(0, |&number| self.targets.address(number)).to_le_bytes()
        };
        paths.strings().into_iter().flat_map(Strings::iter).flat_map(address).collect()
    }

    fn misfit(&mut self) -> Error {
        self.has_misfit = true;
        refused("the values do not fit their type")
    }
}

fn is_byte(datatype: &Datatype) -> bool {
    matches!(datatype.atom(), Some(Atom::Number { dtype: DType::UInt8, .. }))
}

fn has_missing(values: &Values) -> bool {
    match values {
        Values::Dense(dense) => dense.valid().is_some(),
        Values::Ragged(ragged) => ragged.valid().is_some(),
        Values::Record(record) => record.valid().is_some(),
        Values::Sparse(_) | Values::Categorical(_) => false,
    }
}

fn ragged_depth(values: &Values) -> usize {
    match values {
        Values::Ragged(ragged) => 1 + ragged_depth(ragged.items()),
        _ => 0,
    }
}

/// The [`ragged_depth`] of a row of these elements.
fn sequence_depth(datatype: &Datatype) -> usize {
    match &datatype.class {
        Class::Sequence(item) => 1 + sequence_depth(item),
        Class::Array { shape, element } if element.has_sequences() => {
            shape.len() + sequence_depth(element)
        }
        _ => 0,
    }
}
