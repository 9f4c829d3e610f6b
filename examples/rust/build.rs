fn main() {
    rcir_build::Build::new("../hello/hello.mlir").compile();
    let runtime = if cfg!(feature = "trace") {
        "rcir_trace"
    } else {
        "cudart"
    };
    println!("cargo::rustc-link-lib={runtime}");
}
