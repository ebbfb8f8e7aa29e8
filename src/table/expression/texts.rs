//! Cells of text. Those of categories share their strings, so work on them is done once for each.

use std::sync::Arc;

use crate::array::{Categorical, DType, Dense, Dictionary, Strings};
use crate::{Result, limits};

/// Tests each of some strings, given their bytes and pointers.
type PackedTest<'a> = dyn Fn(&[u8], &[u64]) -> Vec<bool> + 'a;

/// Appends what a string becomes.
pub type Rewrite<'a> = dyn Fn(&[u8], &mut Vec<u8>) -> Result<()> + 'a;

/// The pick of a missing cell, which reads as empty.
const NOTHING: usize = usize::MAX;

#[derive(Clone)]
pub struct Texts {
    pool: Arc<Strings>,
    /// Each cell's position in the pool, unless the cells are the pool itself.
    picks: Option<Vec<usize>>,
}

impl From<Strings> for Texts {
    fn from(strings: Strings) -> Texts {
        Texts::sharing(strings.into())
    }
}

impl Texts {
    pub fn sharing(pool: Arc<Strings>) -> Texts {
        Texts { pool, picks: None }
    }

    pub fn len(&self) -> usize {
        self.picks.as_ref().map_or(self.pool.count(), Vec::len)
    }

    fn pick(&self, cell: usize) -> usize {
        self.picks.as_ref().map_or(cell, |picks| picks[cell])
    }

    fn picks(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|cell| self.pick(cell))
    }

    pub fn cells(&self) -> Vec<&[u8]> {
        let Some(picks) = &self.picks else { return self.pool.iter().collect() };
        picks.iter().map(|&pick| if pick == NOTHING { &[] } else { self.pool.get(pick) }).collect()
    }

    pub fn gather(&self, cells: &[usize]) -> Texts {
        let picks = cells.iter().map(|&cell| self.pick(cell)).collect();
        Texts { pool: self.pool.clone(), picks: Some(picks) }
    }

    pub fn push_missing(&mut self) {
        self.picks = Some(self.picks().chain([NOTHING]).collect());
    }

    pub fn followed_by(&self, other: &Texts) -> Texts {
        let mut pool = Strings::clone(&self.pool);
        pool.append(&other.pool);
        let later = other.picks().map(|pick| pick.saturating_add(self.pool.count()));
        Texts { pool: pool.into(), picks: Some(self.picks().chain(later).collect()) }
    }

    /// The fewer of the pool and the cells, and the picks if it is the pool.
    fn work(&self) -> (Vec<&[u8]>, Option<&Vec<usize>>) {
        match &self.picks {
            Some(picks) if self.pool.count() < picks.len() => {
                (self.pool.iter().collect(), Some(picks))
            }
            _ => (self.cells(), None),
        }
    }

    /// An answer for each cell, from a kernel that has one for each string.
    pub fn answers<T: Copy + Default>(&self, kernel: &dyn Fn(&[&[u8]]) -> Vec<T>) -> Vec<T> {
        let (strings, picks) = self.work();
        let answers = kernel(&strings);
        let Some(picks) = picks else { return answers };
        picks.iter().map(|&pick| answers.get(pick).copied().unwrap_or_default()).collect()
    }

    /// The same from a kernel for strings that lie end to end.
    pub fn tests(&self, kernel: &PackedTest<'_>) -> Vec<bool> {
        let run = |strings: &Strings| kernel(strings.bytes(), strings.offsets().pointers());
        match &self.picks {
            None => run(&self.pool),
            Some(_) => self.answers(&|strings| run(&strings.iter().collect())),
        }
    }

    pub fn rewritten(&self, rewrite: &Rewrite) -> Result<Texts> {
        let (strings, picks) = self.work();
        let (mut pool, mut scratch) = (Strings::default(), Vec::new());
        for string in strings {
            scratch.clear();
            rewrite(string, &mut scratch)?;
            limits::text(pool.bytes().len() + scratch.len())?;
            pool.push(&scratch);
        }
        Ok(Texts { pool: pool.into(), picks: picks.cloned() })
    }

    pub fn to_dense(&self, dtype: DType, valid: Option<&[bool]>) -> Result<Dense> {
        let mut cells = self.cells();
        for (cell, &is_valid) in cells.iter_mut().zip(valid.unwrap_or_default()) {
            *cell = if is_valid { cell } else { &[] };
        }
        limits::allocation(cells.iter().map(|cell| cell.len() as u64).sum(), 1)?;
        Dense::from_strings(cells.into_iter().collect()).cast(dtype)
    }

    /// Its categories are the pool's different strings in their order, whether used or not.
    pub fn to_categorical(
        &self,
        dtype: DType,
        valid: Option<Vec<u8>>,
        shape: Vec<usize>,
    ) -> Result<Categorical> {
        let mut dictionary = Dictionary::default();
        let pool = Dense::from_strings(Strings::clone(&self.pool)).cast(dtype)?;
        let of_pool = dictionary.encode_categories(&pool)?;
        let codes: Vec<i32> = self.picks().map(|pick| *of_pool.get(pick).unwrap_or(&-1)).collect();
        let codes = Dense::from_numbers(&codes).with_valid(valid)?.reshape(shape)?;
        Categorical::new(&codes, dictionary.into_values(dtype)?.into())
    }
}
