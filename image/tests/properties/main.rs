//! Seeded properties of the readers and writers. The lit suite compares them with real tools.

mod files;

use fastrand::Rng;
use files::{Contents, archive, host_object, offload_binary};
use rcir_image::interface::{self, ValueType};
use rcir_image::*;

/// A file, the program that each of its images describes, and their architectures.
struct Sample {
    bytes: Vec<u8>,
    contents: Contents,
    arches: Vec<&'static str>,
}

/// A file of each binary format, for each of a few seeds.
fn samples(seeds: u64) -> Vec<Sample> {
    let mut samples = Vec::new();
    for seed in 0..seeds {
        let contents = Contents::random(&mut Rng::with_seed(seed), seed as usize % 4 + 1);
        let mut add = |bytes: &[u8], arches: &[&'static str]| {
            let (bytes, contents, arches) = (bytes.to_vec(), contents.clone(), arches.to_vec());
            samples.push(Sample {
                bytes,
                contents,
                arches,
            });
        };
        let (cubin, ptx) = (contents.cubin(80), contents.ptx("sm_90a"));
        let (nvidia, amd) = (["sm_80", "sm_90a"], ["gfx90a:xnack+", "gfx1100"]);
        let [first, second] = amd.map(|arch| contents.code_object(arch));
        add(&cubin, &nvidia[..1]);
        add(&first, &amd[..1]);
        add(&offload_binary(&cubin), &nvidia[..1]);
        for compression in [Compression::None, Compression::Lz4, Compression::Zstd] {
            let fatbin = write_fatbin(&[&cubin, &ptx], compression).unwrap();
            add(&fatbin, &nvidia);
            add(&host_object(&[(".nv_fatbin", &fatbin)]), &nvidia);
        }
        for compression in [Compression::None, Compression::Zlib, Compression::Zstd] {
            add(
                &write_bundle(&[&first, &second], compression).unwrap(),
                &amd,
            );
        }
    }
    samples
}

fn is_container(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"\x7fELF")
}

fn arches(images: &[Image]) -> Vec<&str> {
    images.iter().map(|image| image.arch.as_str()).collect()
}

#[test]
fn what_is_written_is_read() {
    for sample in samples(50) {
        let images = read(&sample.bytes).unwrap();
        assert_eq!(arches(&images), sample.arches);
        for image in &images {
            assert_eq!(Contents::of(image), sample.contents);
        }
    }
}

#[test]
fn a_cut_anywhere_is_found() {
    for Sample { bytes, .. } in samples(2) {
        for len in 0..bytes.len() {
            let cut = &bytes[..len];
            assert!(read(cut).is_err(), "{len} of {} bytes", bytes.len());
            if identify(cut).is_some_and(|format| format != Format::HostObject) {
                assert_eq!(check_complete(cut).unwrap_err().kind, ErrorKind::CutOff);
            }
        }
        assert_eq!(check_complete(&bytes), Ok(()));
    }
}

#[test]
fn ptx_cut_inside_a_kernel_is_found() {
    let contents = Contents::random(&mut Rng::with_seed(7), 3);
    let ptx = contents.ptx("sm_90");
    for len in 0..ptx.len() {
        let Ok(images) = read(&ptx[..len]) else {
            continue;
        };
        let started = ptx[..len].windows(6).filter(|text| text == b".entry");
        let kernels = Contents::of(&images[0]).kernels;
        assert_eq!(kernels, contents.kernels[..started.count()]);
    }
}

#[test]
fn damage_gives_an_answer_or_a_located_error() {
    let mut rng = Rng::with_seed(1);
    let mut refused = 0;
    for Sample { bytes, .. } in samples(4) {
        for _ in 0..300 {
            let mut bytes = bytes.clone();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                bytes[at] = [0, 0xff, rng.u8(..)][rng.usize(..3)];
            }
            match read(&bytes) {
                Ok(images) => assert!(interface::kernels(&images).len() <= bytes.len()),
                Err(error) => refused += usize::from(error.to_string().contains("offset")),
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_length_is_found_without_reading_past_the_end() {
    for Sample { bytes, .. } in samples(4) {
        let expected = is_container(&bytes).then_some(bytes.len());
        assert_eq!(container_len(|n| &bytes[..n]), Ok(expected));
    }
}

#[test]
fn joined_containers_are_all_read_but_a_runtime_sees_the_first() {
    let samples = samples(3);
    let (mut joined, mut expected) = (Vec::new(), Vec::<&str>::new());
    for sample in samples.iter().filter(|sample| is_container(&sample.bytes)) {
        joined.extend(&sample.bytes);
        joined.resize(joined.len().next_multiple_of(64), 0);
        expected.extend(&sample.arches);
    }
    assert_eq!(arches(&read(&joined).unwrap()), expected);
    assert_eq!(arches(&read_first(&joined).unwrap()), expected[..1]);

    let library = archive("all.o", &host_object(&[(".hip_fatbin", &joined)]));
    let images = read(&library).unwrap();
    assert_eq!(arches(&images), expected);
    for image in images {
        assert_eq!(image.member.as_deref(), Some("all.o"));
        assert!(arches(&read(&library[image.container]).unwrap()).contains(&&*image.arch));
    }
}

#[test]
fn packing_is_writing_one_image() {
    let contents = Contents::random(&mut Rng::with_seed(3), 2);
    let packed = |image: &[u8]| {
        let mut bytes = Vec::new();
        pack(image).unwrap().unwrap().append_to(&mut bytes);
        bytes
    };
    for image in [contents.cubin(90), contents.ptx("sm_90")] {
        let fatbin = write_fatbin(&[&image], Compression::None).unwrap();
        assert_eq!(packed(&image), fatbin);
        assert_eq!(pack(&fatbin), Ok(None));
    }
    let image = contents.code_object("gfx942");
    assert_eq!(
        Ok(packed(&image)),
        write_bundle(&[&image], Compression::None)
    );
    let ptx = contents.ptx("sm_90");
    assert_eq!(packed(&[b"\xef\xbb\xbf", &*ptx].concat()), packed(&ptx));
}

#[test]
fn an_offload_binary_gives_its_payload() {
    assert_eq!(offload_payload(&offload_binary(b"abc")), Ok(Some(72..75)));
    assert_eq!(offload_payload(b"abc"), Ok(None));
    let bare_magic = offload_payload(b"\x10\xff\x10\xad").unwrap_err();
    assert_eq!(bare_magic.kind, ErrorKind::CutOff);
}

#[test]
fn more_sections_than_an_elf_header_can_count() {
    let contents = Contents::random(&mut Rng::with_seed(5), 40_000);
    let images = read(&contents.cubin(90)).unwrap();
    assert!(Contents::of(&images[0]) == contents);
}

#[test]
fn a_large_compressed_cubin_is_read_wherever_its_metadata_lies() {
    let contents = Contents::random(&mut Rng::with_seed(9), 100);
    for (before, after) in [(0, 30 << 20), ((12 << 20) - 4096, 20 << 20), (30 << 20, 0)] {
        let cubin = contents.padded_cubin(90, before, after);
        let fatbin = write_fatbin(&[&cubin], Compression::Zstd).unwrap();
        assert_eq!(Contents::of(&read(&fatbin).unwrap()[0]), contents);
    }
}

#[test]
fn inferred_alignments_give_the_offsets_back() {
    for seed in 0..200 {
        let images = read(&Contents::random(&mut Rng::with_seed(seed), 1).cubin(90)).unwrap();
        let (kernel, mut end) = (&images[0].kernels[0], 0);
        for (ty, param) in std::iter::zip(&interface::kernels(&images)[0].params, &kernel.params) {
            let &ValueType::Opaque { size, align } = ty else {
                panic!("{ty:?} is a guess");
            };
            assert_eq!(
                (kernel.next_offset(end, align), size),
                (param.offset, param.size)
            );
            end = param.offset + size;
        }
    }
}

#[test]
fn limits_are_enforced() {
    let ptx = Contents::default().ptx("sm_90");
    let nested = |depth| (0..depth).fold(ptx.clone(), |inner, _| offload_binary(&inner));
    assert_eq!(read(&nested(limits::MAX_DEPTH)).unwrap().len(), 1);
    let too_deep = read(&nested(limits::MAX_DEPTH + 1)).unwrap_err();
    assert_eq!(too_deep.kind, ErrorKind::Limit);

    let mut fatbin = write_fatbin(&[&ptx], Compression::Zstd).unwrap();
    let claim = limits::max_decompressed(fatbin.len()) + 1;
    fatbin[72..80].copy_from_slice(&claim.to_le_bytes());
    assert_eq!(read(&fatbin).unwrap_err().kind, ErrorKind::Limit);
}

#[test]
fn ptx_initializers_are_read_or_left_unknown() {
    let initial = |declaration: &str| {
        let ptx = format!(".version 8.0 .target sm_90 .global .attribute(.managed) {declaration};");
        read(ptx.as_bytes()).unwrap()[0].variables[0]
            .initial
            .clone()
    };
    let bytes = |bytes: &[u8]| Initial::Bytes(bytes.to_vec());
    assert_eq!(initial(".s16 v = -2"), bytes(&[0xfe, 0xff]));
    assert_eq!(initial(".f32 v = 0f3FC00000"), bytes(&1.5f32.to_le_bytes()));
    assert_eq!(initial(".f64 v = -0.25"), bytes(&(-0.25f64).to_le_bytes()));
    assert_eq!(initial(".u8 v[9] = {0x10, 010}"), bytes(&[16, 8]));
    assert_eq!(initial(".u8 v[2][2] = {{1, 2}, {3, 0}}"), bytes(&[1, 2, 3]));
    assert_eq!(initial(".u8 v[2][2] = {{1}, {3}}"), Initial::Unknown);
    assert_eq!(initial(".u64 v = generic(other)"), Initial::Unknown);
    assert_eq!(initial(".u8 v[1] = {0xFF(other)}"), Initial::Unknown);
}
