//! The headers and values of npy, npz and safetensors files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"\x93NUMPY") || bytes.starts_with(b"PK") || bytes.get(8) == Some(&b'{') {
        deckle_fuzz::explore(bytes.to_vec(), &Default::default());
    }
});
