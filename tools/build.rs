//! Links the program for a quick start.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // As a position-independent executable it would relocate all of LLVM's tables on each run.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
