//! Stub names.

/// The name that clang gives to the host stub of the kernel called `symbol`, or `None` when
/// `symbol` is mangled and cannot be understood.
pub fn stub_name(symbol: &str) -> Option<String> {
    let mangled = symbol.starts_with("_Z") || symbol.starts_with('?');
    (!mangled).then(|| format!("__device_stub__{symbol}"))
}
