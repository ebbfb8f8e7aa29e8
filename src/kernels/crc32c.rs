//! CRC-32C, Castagnoli's, eight bytes at a time.

use std::sync::LazyLock;

const POLYNOMIAL: u32 = 0x82f6_3b78;

/// Table `k` has what each byte adds when `k` bytes follow it. They are computed to keep the wasm small.
static TABLES: LazyLock<Box<[[u32; 256]; 8]>> = LazyLock::new(|| {
    let mut tables = Box::new([[0; 256]; 8]);
    for byte in 0..256 {
        let mut crc = byte as u32;
        for table in tables.iter_mut() {
            crc = (0..8).fold(crc, |crc, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL));
            table[byte] = crc;
        }
    }
    tables
});

pub fn crc32c(bytes: &[u8]) -> u32 {
    let (tables, (words, rest)) = (&**TABLES, bytes.as_chunks::<8>());
    let crc = words.iter().fold(!0u32, |crc, word| {
        let bytes = (u64::from_le_bytes(*word) ^ u64::from(crc)).to_le_bytes();
        (0..8).fold(0, |sum, at| sum ^ tables[7 - at][usize::from(bytes[at])])
    });
    !rest.iter().fold(crc, |crc, &byte| (crc >> 8) ^ tables[0][usize::from(crc as u8 ^ byte)])
}
