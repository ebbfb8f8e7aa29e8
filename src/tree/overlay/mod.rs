//! An array in which some rows have other values than its reader gives.

mod layer;

use std::rc::Rc;

use super::{Array, Form, Lazy};
use crate::Result;
use crate::array::{Dense, Rows, Runs, Values};
use layer::Layer;

/// What it takes to put a row in its place: its position, and its run in two lists.
const PLACING_BYTES: u64 = 40;

pub struct Overlay {
    base: Array,
    /// The oldest first. Each is under half the size of the one before, so they are few, and a
    /// small change never copies a large one.
    layers: Vec<Layer>,
}

impl Array {
    /// This array with other values in some rows, which are ascending and distinct. There is a
    /// value for each of them or one for all, and the values have this array's form.
    pub(crate) fn overlaid(&self, rows: &Rows, values: Values) -> Result<Array> {
        let earlier = self.lazy.overlay().filter(|earlier| self.rows.is_all(earlier.base.len()));
        let (base, mut layers) = match earlier {
            Some(Overlay { base, layers }) => (base.clone(), layers.clone()),
            None => (self.clone(), Vec::new()),
        };
        let mut newest = Layer::new(rows, values)?;
        while let Some(older) = layers.pop_if(|older| older.size() <= 2 * newest.size()) {
            newest = newest.over(&older)?;
        }
        layers.push(newest);
        let stages = base.stages() + 1;
        Ok(Array::new(self.form().clone(), Overlay { base, layers }).with_stages(stages))
    }

    /// `len` rows, of which only some have values. The others hold nothing, and take no memory.
    pub(crate) fn scattered(len: u64, rows: &Rows, values: Values) -> Result<Array> {
        if rows.count() == len {
            return Ok(values.into());
        }
        let form = Form::of(&values).outline(len);
        Array::new(form.clone(), move |rows: &Runs| form.filler(rows.count()))
            .overlaid(rows, values)
    }
}

impl Overlay {
    /// Puts the layers' values, as `view` shows them, among those that the base has in `rows`.
    fn cover(
        &self,
        mut values: Values,
        rows: &Runs,
        view: &dyn Fn(Values) -> Result<Values>,
    ) -> Result<Values> {
        let mut order = Vec::new();
        for layer in &self.layers {
            let (found, own) = layer.find(rows);
            if found.count() > 0 && order.is_empty() {
                order.extend(0..rows.count());
            }
            let places = found.positions().zip(values.rows() as u64..);
            places.for_each(|(position, place)| order[position as usize] = place);
            // Even with no rows this joins the categories, so that all blocks have the same.
            values.append(&view(layer.values.take(&own)?)?)?;
        }
        if order.is_empty() { Ok(values) } else { values.take(&order.into_iter().collect()) }
    }

    fn narrowed_base(&self, columns: &Runs) -> Result<Array> {
        self.base.take_axis(1, &columns.clone().into())
    }
}

impl Lazy for Overlay {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.cover(self.base.read(rows)?, rows, &Ok)
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        self.cover(self.narrowed_base(columns)?.read(rows)?, rows, &|own| own.take_axis(1, columns))
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(self.base.row_bytes().saturating_add(PLACING_BYTES))
    }

    fn is_uneven(&self) -> bool {
        self.base.is_uneven() || self.layers.iter().any(|layer| layer.values.is_uneven())
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let stored = self.base.weigh(rows, limit)?.saturating_add(PLACING_BYTES * rows.count());
        let own = self.layers.iter().map(|layer| layer.values.weigh(&layer.find(rows).1));
        Ok(if stored > limit { stored } else { own.fold(stored, u64::saturating_add) })
    }

    fn page_bytes(&self) -> u64 {
        self.base.page_bytes()
    }

    fn reach(&self, row: u64, bytes: u64) -> u64 {
        let goes_forward = self.base.rows.is_slice() && self.base.rows.is_forward();
        if goes_forward { self.base.reach(row, bytes) } else { u64::MAX }
    }

    fn is_scattered(&self) -> bool {
        self.base.is_scattered()
    }

    fn guide(&self) -> Option<&Array> {
        self.base.is_scattered().then_some(&self.base)
    }

    fn sizes(&self) -> Option<Rc<dyn Lazy>> {
        let sizes = |layer: &Layer| {
            let Values::Ragged(rows) = &*layer.values else { return None };
            let sizes: Vec<i64> = rows.offsets().sizes().map(|size| size as i64).collect();
            let sizes = Dense::from_numbers(&sizes).with_valid(rows.valid().map(<[u8]>::to_vec));
            Some(layer.with_values(sizes.ok()?.into()))
        };
        let layers = self.layers.iter().map(sizes).collect::<Option<_>>()?;
        Some(Rc::new(Overlay { base: self.base.sizes(), layers }))
    }

    fn overlay(&self) -> Option<&Overlay> {
        Some(self)
    }
}
