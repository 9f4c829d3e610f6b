//! Finds the name that a misspelt one was meant to be.

/// Edit distance is quadratic, and mangled names can be very long.
const MAX_COMPARED: usize = 200;

/// The one of `candidates` that is most like `name`; the first, of equals.
pub(super) fn nearest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let start = |text: &str| text.bytes().take(MAX_COMPARED).collect::<Vec<_>>();
    let name_start = start(name);
    let mut best = (usize::MAX, None);
    for candidate in candidates {
        // A missing or a surplus `extern "C"` is as likely as one wrong letter.
        let distance = if is_mangled_form(candidate, name) || is_mangled_form(name, candidate) {
            1
        } else if name.len().abs_diff(candidate.len()) < best.0 {
            let distance = strsim::generic_levenshtein(&name_start, &start(candidate));
            distance.max(name.len().abs_diff(candidate.len()))
        } else {
            continue;
        };
        if distance < best.0 {
            best = (distance, Some(candidate));
        }
    }
    best.1
}

fn is_mangled_form(mangled: &str, plain: &str) -> bool {
    mangled.starts_with("_Z") && mangled.contains(&format!("{}{plain}", plain.len()))
}
