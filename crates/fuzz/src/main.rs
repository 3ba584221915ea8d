//! A libFuzzer program for the parser that `FUZZ_PARSER` names. It works in the current folder.

#![no_main]

mod envelope;
mod parsers;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_PARSER").unwrap_or_default();
    parsers::named(&name).expect("FUZZ_PARSER names a parser")
});

fuzz_target!(|input: &[u8]| PARSER(input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match envelope::mutated(&buffer[..size], seed).filter(|file| file.len() <= max_size) {
        Some(file) => {
            buffer[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(buffer, size, max_size),
    }
});
