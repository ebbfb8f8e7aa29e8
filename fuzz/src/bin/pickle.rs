//! Pickles of any protocol, and torch's files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let protocol: &[u8] = if bytes.starts_with(b"PK") { b"" } else { b"\x80\x02" };
    deckle_fuzz::explore([protocol, bytes].concat(), &Default::default());
});
