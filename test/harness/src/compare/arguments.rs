//! The arguments that every caller passes, and how they should look in a trace.

use fastrand::Rng;
use rcir_abi::CType;
use rcir_harness::Program;

/// A scalar or vector inside a value.
pub struct Leaf<'t> {
    pub ty: &'t CType,
    pub offset: u64,
    /// The index of the member or element at each level.
    pub path: Vec<u64>,
}

pub fn leaves(ty: &CType) -> Vec<Leaf<'_>> {
    let members: Vec<_> = match ty {
        CType::Struct(layout) => layout.fields.iter().map(|f| (&f.ty, f.offset)).collect(),
        CType::Array(element, count) => (0..*count)
            .map(|i| (&**element, i * element.size()))
            .collect(),
        _ => {
            return vec![Leaf {
                ty,
                offset: 0,
                path: Vec::new(),
            }];
        }
    };
    let mut all = Vec::new();
    for (index, (member, offset)) in (0..).zip(members) {
        for mut leaf in leaves(member) {
            leaf.offset += offset;
            leaf.path.insert(0, index);
            all.push(leaf);
        }
    }
    all
}

/// `bytes`, a value of type `ty`, in hexadecimal with dots for its padding, which no one preserves.
pub fn without_padding(ty: &CType, bytes: &[u8]) -> String {
    let mut text = vec!["..".to_owned(); bytes.len()];
    for leaf in leaves(ty) {
        let size = match leaf.ty {
            CType::Vector(element, count) => element.size() * count,
            scalar => scalar.size(),
        };
        for index in leaf.offset as usize..(leaf.offset + size) as usize {
            text[index] = format!("{:02x}", bytes[index]);
        }
    }
    text.concat()
}

/// Random arguments for one launch of each kernel.
pub struct Arguments {
    /// All of them, each aligned as its type asks.
    pub bytes: Vec<u8>,
    /// Where each starts, by kernel and parameter.
    pub offsets: Vec<Vec<u64>>,
}

impl Arguments {
    pub fn random(program: &Program) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut bytes = Vec::new();
        let mut place = |ty: &CType| {
            let start = (bytes.len() as u64).next_multiple_of(ty.align());
            bytes.resize_with((start + ty.size()) as usize, || rng.u8(..));
            for leaf in leaves(ty).iter().filter(|leaf| *leaf.ty == CType::Bool) {
                bytes[(start + leaf.offset) as usize] &= 1;
            }
            start
        };
        let kernels = program.kernels.iter();
        let offsets = kernels
            .map(|kernel| kernel.params.iter().map(&mut place).collect())
            .collect();
        Self { bytes, offsets }
    }
}
