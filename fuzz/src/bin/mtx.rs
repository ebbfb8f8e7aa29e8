//! A Matrix Market file, in a tar with the lists of three genes and four cells.
#![no_main]

fn pack(matrix: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    let files: [(&str, &[u8]); 3] = [
        ("matrix.mtx", matrix),
        ("genes.tsv", b"a\tA\nb\tB\nc\tC\n"),
        ("barcodes.tsv", b"A\nC\nG\nT\n"),
    ];
    for (name, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes)?;
    }
    archive.into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    deckle_fuzz::explore(pack(bytes).expect("a vector takes any bytes"), &Default::default());
});
