//! libFuzzer's entry point. `FUZZ_TARGET` names the parser.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| converge_fuzz::target(&std::env::var("FUZZ_TARGET").unwrap_or_default()));

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
