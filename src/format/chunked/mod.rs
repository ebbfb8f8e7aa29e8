//! Arrays that are cut into chunks of one shape, as HDF5's and Zarr's are.
//!
//! A format says where its chunks are and how to decode them, as a [`ChunkStore`]. [`Chunked`]
//! makes a lazy array of that. A band is all the chunks that hold the same rows.

mod ahead;
mod band;
mod cut;
mod reader;
mod recut;
mod share;
mod store;

pub use cut::{chunk_start, chunks_along, cut};
pub use reader::{ChunkCache, Chunked, batch_len, counts, whole_axes};
pub use recut::Recut;
pub use share::{ChunkShare, CutAxis, by_chunk, strides};
pub use store::{Chunk, ChunkPart, ChunkStore, Fetched, FoundChunks, Wanted};
