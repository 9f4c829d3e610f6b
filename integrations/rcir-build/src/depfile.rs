//! Reads the rule that `rcir build --depfile` writes.

use std::mem;

/// The paths after the colon of the first rule, without make's escapes.
pub fn prerequisites(text: &str) -> Vec<String> {
    let text = text.replace(" \\\n", " ");
    let rule = text.lines().next().unwrap_or_default();
    let (_, list) = rule.split_once(": ").unwrap_or_default();
    let (mut paths, mut path) = (Vec::new(), String::new());
    let mut letters = list.chars().chain([' ']).peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => {
                let mut count = 1;
                while letters.next_if_eq(&'\\').is_some() {
                    count += 1;
                }
                // Backslashes stand for themselves, except before a letter that needs one.
                let is_special = |next: &char| " \t#:".contains(*next);
                if letters.peek().is_some_and(is_special) {
                    path.push_str(&"\\".repeat(count / 2));
                    path.extend(letters.next_if(|_| count % 2 == 1));
                } else {
                    path.push_str(&"\\".repeat(count));
                }
            }
            '$' => path.push(letters.next_if_eq(&'$').unwrap_or('$')),
            ' ' if path.is_empty() => {}
            ' ' => paths.push(mem::take(&mut path)),
            _ => path.push(letter),
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_are_undone() {
        let rule = "out\\ put.o: a\\ b.mlir \\\n  $$é\\#.fatbin c\\d e\\\\\\ f\n\nc\\d:\n";
        assert_eq!(
            super::prerequisites(rule),
            ["a b.mlir", "$é#.fatbin", "c\\d", "e\\ f"]
        );
    }
}
