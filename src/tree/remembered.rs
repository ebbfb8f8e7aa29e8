//! An array that keeps what it has read, for several views that read the same rows in turn.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Array, Lazy};
use crate::Result;
use crate::array::{Runs, Values};
use crate::recent::Recent;

const KEPT_BYTES: usize = 16 << 20;

impl Array {
    /// Worth it where a read goes through far more than it gives.
    pub(crate) fn remembered(&self) -> Array {
        let remembered =
            Remembered { inner: self.lazy.clone(), blocks: RefCell::new(Recent::new(KEPT_BYTES)) };
        self.through(self.form().clone(), Rc::new(remembered))
    }
}

struct Remembered {
    inner: Rc<dyn Lazy>,
    blocks: RefCell<Recent<Runs, Values>>,
}

impl Remembered {
    fn block(&self, rows: &Runs) -> Result<Rc<Values>> {
        let mut blocks = self.blocks.borrow_mut();
        if let Some(known) = blocks.get(rows) {
            return Ok(known);
        }
        let values = self.inner.read(rows)?;
        let bytes = values.memory() + size_of_val(rows.ranges());
        Ok(blocks.insert(rows.clone(), values, bytes))
    }
}

impl Lazy for Remembered {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.block(rows).map(Rc::unwrap_or_clone)
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        self.block(rows)?.take_axis(1, columns)
    }

    fn row_bytes(&self) -> Option<u64> {
        self.inner.row_bytes()
    }
}
