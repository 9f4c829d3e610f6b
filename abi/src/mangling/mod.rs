//! Stub names. Clang mangles a stub as its kernel, with a prefix on the kernel's own identifier.

mod cursor;
mod itanium;
mod microsoft;

const PREFIX: &str = "__device_stub__";

/// The name that clang gives to the host stub of the kernel called `symbol`, or `None` when
/// `symbol` is mangled and cannot be understood.
pub fn stub_name(symbol: &str) -> Option<String> {
    if symbol.starts_with("_Z") {
        itanium::stub_name(symbol)
    } else if symbol.starts_with('?') {
        microsoft::stub_name(symbol)
    } else {
        Some([PREFIX, symbol].concat())
    }
}
