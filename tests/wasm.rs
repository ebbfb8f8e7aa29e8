//! The core in a browser, where `usize` has 32 bits and offsets must still reach past 4 GiB.
#![cfg(target_arch = "wasm32")]

use deckle::Result;
use deckle::array::{Index, Values};
use deckle::block_on;
use deckle::{Backend, Source};
use deckle::{Dataset, View};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn main_table(backend: impl Backend + 'static) -> View {
    block_on(async {
        let file = Dataset::open(Source::new(backend), &Default::default()).await?;
        file.table(None, &Default::default()).await
    })
    .unwrap()
}

fn select(view: &View, rows: &[i64]) -> View {
    view.with(view.table().select(&Index::List(rows.to_vec())).unwrap())
}

#[wasm_bindgen_test]
fn groups_are_selected_exported_and_opened_again() {
    let all = main_table(include_bytes!("fixtures/samples/csr_data_v3.h5").to_vec());
    let some = select(&all, &[5, 0, 11, 1]);
    assert_eq!(block_on(some.sizes(None)).unwrap(), [6, 5, 9, 0]);

    let mut bytes = Vec::new();
    block_on(some.export(&Default::default(), &mut bytes)).unwrap();
    let rows = |view: &View| block_on(view.rows(Default::default())).unwrap();
    assert_eq!(rows(&main_table(bytes)), rows(&some));
}

#[wasm_bindgen_test]
fn statistics_use_the_vector_instructions_rightly() {
    let table = main_table(Ramp).table().select(&Index::List((0..10_000).collect())).unwrap();
    let summary = block_on(table.stats("values")).unwrap().summary;
    assert_eq!((summary.count, summary.mean), (10_000, Some(4999.5)));
    assert!((summary.std.unwrap() - (99_999_999f64 / 12.0).sqrt()).abs() < 1e-9);
}

/// An npy file of 48 GB, in which each int64 is its own row number.
struct Ramp;

const ROWS: u64 = 6_000_000_000;

impl Backend for Ramp {
    fn size(&self) -> u64 {
        128 + 8 * ROWS
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let dictionary =
            format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({ROWS},), }}");
        let header =
            [b"\x93NUMPY\x01\x00\x76\x00", format!("{dictionary:117}\n").as_bytes()].concat();
        for (position, byte) in (offset..).zip(into) {
            *byte = match position.checked_sub(128) {
                None => header[position as usize],
                Some(within) => (within / 8).to_le_bytes()[within as usize % 8],
            };
        }
        Ok(())
    }
}

#[wasm_bindgen_test]
fn rows_past_four_billion_are_reached() {
    let some = select(&main_table(Ramp), &[-1, 1 << 32, 7]);
    let (Values::Dense(values), _) = block_on(some.read("values", &[])).unwrap() else {
        panic!("not dense")
    };
    assert_eq!(values.to_u64s().unwrap(), [ROWS - 1, 1 << 32, 7]);
}
