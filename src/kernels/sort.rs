//! Sorting positions by their keys.

/// The bits of a key that one pass of the radix sort goes by.
const DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// Fewer entries than this are sorted sooner by comparing them.
const FEWEST_FOR_RADIX: usize = 1 << 10;

/// A position in some list, beside what it is sorted by. Packed, since there is one for each row.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Keyed {
    pub key: u64,
    pub position: u32,
}

impl Keyed {
    #[inline(always)]
    pub fn rank(&self) -> u128 {
        u128::from(self.key) << 64 | u128::from(self.position)
    }
}

/// Sorts by key, and equal keys by position. It takes as much memory again as the entries have.
pub fn sort(entries: &mut [Keyed]) {
    if entries.len() < FEWEST_FOR_RADIX {
        return entries.sort_unstable_by_key(Keyed::rank);
    }
    let mut spare = entries.to_vec();
    if !entries.is_sorted_by_key(|entry| entry.position) {
        radix(entries, &mut spare, |entry| entry.position.into());
    }
    radix(entries, &mut spare, |entry| entry.key);
}

/// A stable pass for each digit, from the lowest, but for the bits in which no two entries differ.
fn radix(entries: &mut [Keyed], spare: &mut [Keyed], key: impl Fn(&Keyed) -> u64) {
    let first = key(&entries[0]);
    let mut varying = entries.iter().fold(0, |bits, entry| bits | key(entry) ^ first);
    let (mut from, mut to, mut is_in_spare) = (entries, spare, false);
    while varying != 0 {
        let shift = varying.trailing_zeros();
        let digit = |entry: &Keyed| (key(entry) >> shift) as usize % BUCKETS;
        let mut next = [0u32; BUCKETS];
        from.iter().for_each(|entry| next[digit(entry)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for entry in from.iter() {
            let place = &mut next[digit(entry)];
            to[*place as usize] = *entry;
            *place += 1;
        }
        (from, to, is_in_spare) = (to, from, !is_in_spare);
        varying &= u64::MAX.unbounded_shl(shift + DIGIT_BITS);
    }
    if is_in_spare {
        to.copy_from_slice(from);
    }
}

/// Moves the entries of `piece` that are below `pivot` to `border`, and gives the new border.
pub fn divide(
    entries: &mut [Keyed],
    piece: std::ops::Range<usize>,
    mut border: usize,
    pivot: u128,
) -> usize {
    // Every entry is swapped, which is quicker than a branch that cannot be foreseen.
    for at in piece {
        let is_lower = entries[at].rank() < pivot;
        entries.swap(at, border);
        border += usize::from(is_lower);
    }
    border
}

/// Integers that are in the order of some floats, in which both zeros are one.
pub fn ranks(floats: Vec<f64>) -> Vec<i64> {
    let rank = |float: f64| {
        let bits = (float + 0.0).to_bits() as i64;
        bits ^ (bits >> 63 & i64::MAX)
    };
    floats.into_iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_radix_sort_agrees_with_comparing() {
        let scrambled = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(17);
        for mask in [0, 1, 0x7ff << 5, 1 << 63 | 3, 0xfff0_0000_ff00, u64::MAX] {
            for step in [1, 1237] {
                let entry = |at: u32| Keyed {
                    key: scrambled(at.into()) & mask,
                    position: at * step % 3001,
                };
                let mut entries: Vec<Keyed> = (0..3001).map(entry).collect();
                let mut expected: Vec<u128> = entries.iter().map(Keyed::rank).collect();
                expected.sort_unstable();
                sort(&mut entries);
                assert!(entries.iter().map(Keyed::rank).eq(expected));
            }
        }
    }
}
