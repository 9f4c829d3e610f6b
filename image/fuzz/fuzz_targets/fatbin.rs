#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use rcir_image::Format;
use rcir_image_fuzz::check;

fuzz_target!(|bytes: &[u8]| -> Corpus { check(bytes, &[Format::Fatbin]) });
