//! The files of `solve --each`: requests, lines of input, and tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    solverd_client::cli::check_batch_file(file);
    solverd_client::cli::check_batch_file(&[b"a,b\n", file].concat());
});
