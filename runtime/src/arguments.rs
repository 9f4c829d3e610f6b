//! Kernel arguments as text. An image gives their sizes, and not their types.

use crate::regions::Regions;

/// A number for the sizes of scalars, and otherwise bytes in memory order, eight to a word.
pub fn format(bytes: &[u8], regions: &Regions) -> String {
    let pointer = |word: &[u8]| regions.name(usize::from_ne_bytes(word.try_into().ok()?));
    if matches!(bytes.len(), 1 | 2 | 4 | 8) {
        return pointer(bytes).unwrap_or_else(|| format!("0x{}", hex(bytes.iter().rev())));
    }
    let words = bytes
        .chunks(8)
        .map(|word| pointer(word).unwrap_or_else(|| hex(word.iter())));
    format!("{{{}}}", words.collect::<Vec<_>>().join(" "))
}

fn hex<'a>(bytes: impl Iterator<Item = &'a u8>) -> String {
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
