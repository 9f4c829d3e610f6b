//! A place in a mangled name. It only moves forward, so that reading takes linear time.

/// Deeper nesting is refused, which bounds the stack.
const MAX_DEPTH: u32 = 512;

pub(super) struct Cursor<'a> {
    text: &'a str,
    position: usize,
    depth: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            position: 0,
            depth: 0,
        }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// The text read since `start`, unless it splits a character.
    pub fn since(&self, start: usize) -> Option<&'a str> {
        self.text.get(start..self.position)
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.rest().get(..length)?;
        self.position += length;
        Some(taken)
    }

    pub fn byte(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    pub fn take_while(&mut self, accept: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| accept(byte)).count();
        self.position += length;
        &rest[..length]
    }

    /// Steps over `word` if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes()) && self.take(word.len()).is_some()
    }

    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat(word))
    }

    pub fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    pub fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }
}
