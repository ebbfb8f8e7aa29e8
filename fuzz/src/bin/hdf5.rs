//! HDF5's structure, rows and codecs.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"\x89HDF") {
        deckle_fuzz::explore(bytes.to_vec(), &Default::default());
    }
});
