//! What every fuzz target does with its input.

use std::io::sink;

use rcir_image::{Format, interface, report};

/// Runs `bytes` through every entry point, if they start like one of `formats`.
pub fn check(bytes: &[u8], formats: &[Format]) -> libfuzzer_sys::Corpus {
    if !rcir_image::identify(bytes).is_some_and(|format| formats.contains(&format)) {
        return libfuzzer_sys::Corpus::Reject;
    }
    let _ = rcir_image::container_len(|n| &bytes[..n.min(bytes.len())]);
    if let Ok(Some(payload)) = rcir_image::offload_payload(bytes) {
        assert!(bytes.get(payload).is_some());
    }
    let packed = rcir_image::pack(bytes);
    let complete = rcir_image::check_complete(bytes);
    if let Ok(images) = rcir_image::read_all(bytes) {
        assert_eq!(complete, Ok(()));
        assert!(
            images
                .iter()
                .all(|image| bytes.get(image.container.clone()).is_some())
        );
        report::write_table(&images, sink()).unwrap();
        report::write_json(&images, sink()).unwrap();
        let kernels = interface::kernels(&images);
        interface::variables(&images);
        if let Ok(Some(packed)) = packed {
            let mut container = Vec::new();
            packed.append_to(&mut container);
            let again = rcir_image::read(&container).unwrap();
            assert_eq!(interface::kernels(&again), kernels);
        }
    }
    libfuzzer_sys::Corpus::Keep
}
