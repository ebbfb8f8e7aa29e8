//! Delimited text and JSON, with the dialect left to be told or set by option.
#![no_main]

use deckle::OpenOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = OpenOptions::default();
    // The length picks the options, so that a seed is an ordinary file.
    match bytes.len() % 8 {
        0 => options.encoding = Some("windows-1252".to_owned()),
        1 => options.separator = Some(";".to_owned()),
        2 => options.decimal = Some(','),
        3 => options.name = Some("data.tsv".to_owned()),
        _ => {}
    }
    deckle_fuzz::explore(bytes.to_vec(), &options);
});
