//! `--depfile`: the rule that tells make and ninja which files an output was made from.

use rcir_support::{Failed, files};
use std::{os::unix::ffi::OsStrExt, path::Path};

/// `target: …` for all the files that have been read.
pub fn rule(target: &Path) -> Result<Vec<u8>, Failed> {
    let mut paths = files::recorded();
    paths.sort_by_key(|path| path.as_os_str().as_bytes().contains(&b'='));
    let mut rule = escape(target, b"")?;
    rule.push(b':');
    for (index, path) in paths.iter().enumerate() {
        rule.extend(b" \\\n  ");
        // Make takes a first name with `=` in it for an assignment.
        rule.extend(escape(path, if index == 0 { b";|=" } else { b";|" })?);
    }
    rule.push(b'\n');
    Ok(rule)
}

/// Each of `unspeakable` becomes a wildcard. Make matches it; ninja finds no such file, and builds again.
fn escape(path: &Path, unspeakable: &[u8]) -> Result<Vec<u8>, Failed> {
    let name = path.as_os_str().as_bytes();
    if name.iter().any(u8::is_ascii_control) || name.ends_with(b"\\") {
        return Err(Failed::plain(format_args!(
            "a depfile cannot name the file {path:?}"
        )));
    }
    let mut escaped = Vec::with_capacity(name.len());
    for (index, &byte) in name.iter().enumerate() {
        if b" #:".contains(&byte) {
            let backslashes = name[..index]
                .iter()
                .rev()
                .take_while(|&&it| it == b'\\')
                .count();
            escaped.resize(escaped.len() + backslashes + 1, b'\\');
        } else if byte == b'$' {
            escaped.push(b'$');
        }
        escaped.push(if unspeakable.contains(&byte) {
            b'?'
        } else {
            byte
        });
    }
    Ok(escaped)
}
