//! Launchers and accessors on x86-64, as bytes.
//!
//! A header triples a module's thunks, and LLVM's assembler takes as long for one instruction as for a
//! symbol. These thunks name no symbol: each loads its key's offset as a number, and jumps to the end of
//! its group, where the base is added. So their bytes are known, and a group is one string.

use super::{Address, thunks::put};
use rcir_dialect::Visibility;
use std::{collections::BTreeMap, fmt::Write};

/// `movl $offset,%r10d` and `jmp end`, each followed by its 32 bits.
const MOVE_TO_R10D: [u8; 2] = [0x41, 0xba];
const JUMP: [u8; 1] = [0xe9];
const THUNK_SIZE: usize = MOVE_TO_R10D.len() + 4 + JUMP.len() + 4;

/// The thunks' names and offsets.
type Group = Vec<(String, u32)>;

/// Thunks by the symbol that their keys are in, then by the pattern that they launch. Accessors have none.
#[derive(Default)]
pub struct Numbered(BTreeMap<String, BTreeMap<Option<usize>, Group>>);

impl Numbered {
    /// Adds a launcher for `pattern`, or without one an accessor.
    pub fn add(&mut self, name: String, key: &Address, pattern: Option<usize>) {
        let groups = match self.0.get_mut(&key.symbol) {
            Some(groups) => groups,
            None => self.0.entry(key.symbol.clone()).or_default(),
        };
        let offset = key
            .offset
            .try_into()
            .expect("the keys take less than 4 GiB");
        groups.entry(pattern).or_default().push((name, offset));
    }

    /// Appends the assembly. `label` gives the name of a pattern's code.
    pub fn finish(self, out: &mut String, visibility: Visibility, label: impl Fn(usize) -> String) {
        for (base, groups) in self.0 {
            for (pattern, members) in groups {
                let group = format!(
                    "{base}.{}",
                    pattern.map_or("accessors".into(), |it| format!("launchers.{it}"))
                );
                define(out, &group, &members, visibility);
                put!(out, "leaq {base}(%rip),%rax");
                match pattern {
                    Some(pattern) => put!(out, "addq %rax,%r10\njmp {}", label(pattern)),
                    None => put!(out, "addq %r10,%rax\nret"),
                }
            }
        }
    }
}

fn define(out: &mut String, group: &str, members: &Group, visibility: Visibility) {
    let names = members
        .iter()
        .map(|(name, _)| name.as_str())
        .collect::<Vec<_>>()
        .join(",");
    put!(out, ".globl {names}");
    if visibility != Visibility::Default {
        put!(out, ".{visibility} {names}");
    }
    // A symbol that is set from another has its type and size.
    put!(
        out,
        ".type {group},@function\n.size {group},{THUNK_SIZE}\n{group}:"
    );
    let mut code = String::new();
    for (index, (name, offset)) in members.iter().enumerate() {
        put!(out, "{name}={group}+{}", index * THUNK_SIZE);
        let to_end = ((members.len() - 1 - index) * THUNK_SIZE) as u32;
        for &byte in [
            &MOVE_TO_R10D[..],
            &offset.to_le_bytes(),
            &JUMP,
            &to_end.to_le_bytes(),
        ]
        .into_iter()
        .flatten()
        {
            code.extend(
                [
                    b'\\',
                    b'0' + (byte >> 6),
                    b'0' + (byte >> 3 & 7),
                    b'0' + (byte & 7),
                ]
                .map(char::from),
            );
        }
    }
    put!(out, ".ascii \"{code}\"");
}
