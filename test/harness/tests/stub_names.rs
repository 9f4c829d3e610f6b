//! Stub names, against clang's.

use rcir_abi::{Abi, stub_name};
use rcir_harness::Runtime;
use rcir_harness::tool::clang_ir;
use regex::Regex;

/// Each kernel's name and its stub's. Under HIP the first is a global that points at the second.
fn clang_names(abi: Abi) -> Vec<(String, String)> {
    let source = Runtime::Hip.cxx_prelude() + include_str!("kernel_names.cu");
    let ir = clang_ir(abi, Runtime::Hip, &source)
        .replace('"', "")
        .replace("\\C3\\A9", "é");
    let handle = Regex::new(r"(?m)^@(\S+) = .*constant ptr @([^\s,]+)").unwrap();
    let pairs = handle
        .captures_iter(&ir)
        .map(|found| (found[1].into(), found[2].into()));
    pairs.collect()
}

#[test]
fn equal_clangs() {
    for abi in [Abi::X86_64SysV, Abi::Win64] {
        let names = clang_names(abi);
        assert!(names.len() >= 45, "only {} kernels", names.len());
        for (kernel, stub) in names {
            assert_eq!(stub_name(&kernel), Some(stub), "{kernel}");
        }
    }
}

#[test]
fn damaged_names_are_refused_or_keep_the_prefix() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (kernel, _) in [Abi::X86_64SysV, Abi::Win64]
        .into_iter()
        .flat_map(clang_names)
    {
        let letters: Vec<char> = kernel.chars().collect();
        for _ in 0..500 {
            let mut damaged = letters[..rng.usize(1..=letters.len())].to_vec();
            let place = rng.usize(..damaged.len());
            damaged[place] = *letters.get(rng.usize(..=letters.len())).unwrap_or(&'é');
            let stub = stub_name(&String::from_iter(damaged));
            assert!(stub.is_none_or(|stub| stub.contains("__device_stub__")));
        }
    }
}

#[test]
fn names_of_no_kernel_are_refused() {
    let names = [
        "_Z",
        "_Z1k",
        "_Z9kv",
        "_Z0v",
        "_Z99999999999999999999999kv",
        "_ZN1a1k",
        "_ZN1aC1Ev",
        "_Zplii",
        "_Z1év",
        "?",
        "?k",
        "?k@",
        "??0a@@QEAA@XZ",
        "??@0123456789abcdef@",
        "?k@0@YAXU7@@Z",
    ];
    for name in names {
        assert_eq!(stub_name(name), None, "{name}");
    }
}

#[test]
fn endless_nesting_is_refused() {
    let nests = [
        ("_ZN1a", "I1a"),
        ("_ZN1aI", "J"),
        ("_Z", "Z"),
        ("_ZN1aIX", "ng"),
        ("_ZN1aI", "A1_"),
        ("_ZN1aI", "Tt"),
        ("?k@0@YAX", "PEA"),
        ("?k@0", "?$a@V"),
        ("?k@0", "?1??a@"),
    ];
    for (start, level) in nests {
        assert_eq!(
            stub_name(&(start.to_owned() + &level.repeat(100_000))),
            None,
            "{level}"
        );
    }
}
