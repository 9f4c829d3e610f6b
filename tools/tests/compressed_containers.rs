//! The vendors' tools accept the compressed containers that `rcir-image` writes.

use rcir_harness::tool::{llvm, run};
use rcir_image::{Compression, write_bundle, write_fatbin};
use std::{fs, process::Command};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn nvlink_compiles_the_ptx_in_a_fatbin() {
    let folder = tempfile::tempdir().unwrap();
    let ptx =
        b".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry only_one() { ret; }\n";
    let nvidia = |tool: &str, arguments: &[&str]| {
        let mut command = Command::new(format!("{ROOT}/.deps/sdk/nvidia/cu13/bin/{tool}"));
        run(command.args(arguments).current_dir(&folder))
    };
    for compression in [Compression::Lz4, Compression::Zstd] {
        fs::write(
            folder.path().join("k.fatbin"),
            write_fatbin(&[ptx], compression).unwrap(),
        )
        .unwrap();
        nvidia("nvlink", &["-arch=sm_90", "k.fatbin", "-o", "k.cubin"]);
        let cubin = fs::read(folder.path().join("k.cubin")).unwrap();
        fs::write(
            folder.path().join("k.fatbin"),
            write_fatbin(&[&cubin], compression).unwrap(),
        )
        .unwrap();
        assert!(nvidia("cuobjdump", &["-symbols", "k.fatbin"]).contains("only_one"));
    }
}

#[test]
fn the_bundler_gives_the_code_object_back() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "-x hip -nogpuinc -nogpulib --cuda-device-only --no-gpu-bundle-output --offload-arch=gfx90a -O2 -c -o k.co";
    let source = format!("{ROOT}/test/images/Inputs/kernels.cu");
    run(llvm("clang")
        .args(flags.split(' '))
        .arg(source)
        .current_dir(&folder));
    let code_object = fs::read(folder.path().join("k.co")).unwrap();
    for compression in [Compression::Zlib, Compression::Zstd] {
        fs::write(
            folder.path().join("k.hipfb"),
            write_bundle(&[&code_object], compression).unwrap(),
        )
        .unwrap();
        let flags = "--type=o --unbundle --input=k.hipfb --targets=hipv4-amdgcn-amd-amdhsa--gfx90a --output=back.co";
        run(llvm("clang-offload-bundler")
            .args(flags.split(' '))
            .current_dir(&folder));
        assert!(fs::read(folder.path().join("back.co")).unwrap() == code_object);
    }
}
