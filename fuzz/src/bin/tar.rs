//! A tar's headers and links, and the samples or class folders in it.
#![no_main]

/// Where a header has its magic, and its checksum.
const MAGIC: std::ops::Range<usize> = 257..262;
const CHECKSUM: std::ops::Range<usize> = 148..156;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // Hardly any change to a header would get past its checksum.
    for header in bytes.chunks_exact_mut(512).filter(|block| &block[MAGIC] == b"ustar") {
        header[CHECKSUM].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[CHECKSUM].copy_from_slice(format!("{sum:07o}\0").as_bytes());
    }
    deckle_fuzz::explore(bytes, &Default::default());
});
