//! The column numbers of a sparse matrix.

/// As narrow as the matrix allows.
pub enum Indices {
    Short(Vec<u16>),
    Long(Vec<u32>),
}

/// The entries of some rows that lie in the wanted columns.
#[derive(Default)]
pub struct FoundEntries {
    /// How many each row has.
    pub sizes: Vec<u64>,
    /// The position of each one's column among the wanted.
    pub columns: Vec<u32>,
    /// The position of each one among all entries.
    pub entries: Vec<u64>,
}

impl Indices {
    pub fn of(indices: &[u32], width: usize) -> Indices {
        match width <= 1 << u16::BITS {
            true => Indices::Short(indices.iter().map(|&index| index as u16).collect()),
            false => Indices::Long(indices.to_vec()),
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Indices::Short(indices) => size_of_val(&indices[..]),
            Indices::Long(indices) => size_of_val(&indices[..]),
        }
    }

    /// Searches the rows between some pointers, each of which ascends, for ascending columns.
    pub fn find(&self, pointers: &[u64], wanted: &[u32], found: &mut FoundEntries) {
        match self {
            Indices::Short(indices) => find(indices, pointers, wanted, found),
            Indices::Long(indices) => find(indices, pointers, wanted, found),
        }
    }
}

fn find<T: Copy + Into<u32>>(
    indices: &[T],
    pointers: &[u64],
    wanted: &[u32],
    found: &mut FoundEntries,
) {
    for pair in pointers.windows(2) {
        let (mut at, end, before) = (pair[0] as usize, pair[1] as usize, found.columns.len());
        for (position, &column) in (0..).zip(wanted) {
            at += indices[at..end].partition_point(|&own| own.into() < column);
            if at < end && indices[at].into() == column {
                found.columns.push(position);
                found.entries.push(at as u64);
            }
        }
        found.sizes.push((found.columns.len() - before) as u64);
    }
}

/// The first column number that a matrix of this width does not have.
pub fn first_beyond(indices: &[u32], width: usize) -> Option<u32> {
    // Unlike a search, the greatest is found with SIMD.
    let is_beyond = |&index: &u32| index as usize >= width;
    Some(indices.iter().fold(0, |most, &index| most.max(index))).filter(is_beyond)?;
    indices.iter().copied().find(is_beyond)
}

/// Whether the columns ascend within each row.
pub fn ascends(indices: &[u32], pointers: &[u64]) -> bool {
    let falls = |left: &u32, right: &u32| u32::from(left >= right);
    // One count over all of them uses SIMD. Where a row begins, they may fall.
    let all: u32 = indices.iter().zip(indices.iter().skip(1)).map(|(a, b)| falls(a, b)).sum();
    let starts = pointers.windows(2).filter(|pair| 0 < pair[0] && pair[0] < pair[1]);
    let at_start = |pair: &[u64]| falls(&indices[pair[0] as usize - 1], &indices[pair[0] as usize]);
    all == starts.map(at_start).sum()
}

/// The numbers as bytes, if each of them is one, to its last bit.
pub fn as_bytes(floats: &[f64]) -> Option<Vec<u8>> {
    // Adding this leaves a small whole number in the low bits, which is quicker than a cast.
    const LOW_BITS: f64 = (1u64 << 52) as f64;
    let bits = |float: f64| (float + LOW_BITS).to_bits();
    let stray = |&float: &f64| {
        (bits(float) ^ LOW_BITS.to_bits()) >> 8
            | (float + LOW_BITS - LOW_BITS).to_bits() ^ float.to_bits()
    };
    let are_bytes = floats.iter().map(stray).fold(0, |any, own| any | own) == 0;
    are_bytes.then(|| floats.iter().map(|&float| bits(float) as u8).collect())
}
