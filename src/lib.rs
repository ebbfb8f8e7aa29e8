//! Open, select from and export machine-learning dataset files.

#[macro_use]
pub mod error;
pub mod limits;

pub mod source;

pub mod array;

pub mod csr;
pub mod human;
pub mod label;
pub mod sample;
pub mod slice;

pub mod tree;

pub mod format;

pub mod table;

pub mod layout;

pub mod dataset;

pub mod wasm;

pub use error::{Code, Error, Finding, Result};

#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
