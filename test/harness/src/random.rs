//! The generator.

use std::rc::Rc;

use fastrand::Rng;
use rcir_abi::{CType, FloatKind};

use crate::{Kernel, Program, Space, Variable};

/// What to generate. One recipe always gives the same program.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The seed.
    pub seed: u64,
    /// The number of kernels.
    pub kernels: usize,
    /// The most parameters that a kernel takes. The fewest is none.
    pub max_params: usize,
    /// The number of variables.
    pub variables: usize,
    /// The types of the parameters and variables.
    pub types: Types,
}

/// A family of types. Variables may also be arrays of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Types {
    /// Integers of up to 64 bits, `bool`, `float`, `double` and pointers.
    Scalars,
    /// Those, and for every other parameter a struct of them, with nested structs and arrays.
    Structs,
    /// Also 128-bit integers, 16-bit floats, vectors, and packed, over-aligned and empty structs.
    Everything,
}

/// Larger programs use their structs again, as real ones do.
const MAX_STRUCTS: usize = 4096;
const FLOATS: [FloatKind; 4] = [
    FloatKind::Single,
    FloatKind::Double,
    FloatKind::Half,
    FloatKind::BFloat,
];

impl Program {
    /// The program that `recipe` describes.
    pub fn random(recipe: &Recipe) -> Self {
        let mut generator = Generator {
            rng: Rng::with_seed(recipe.seed),
            types: recipe.types,
            program: Self::default(),
        };
        for number in 0..recipe.kernels {
            let params = generator.params(recipe.max_params);
            let name = format!("k{number}");
            generator.program.kernels.push(Kernel { name, params });
        }
        for number in 0..recipe.variables {
            let variable = generator.variable(format!("v{number}"));
            generator.program.variables.push(variable);
        }
        generator.program
    }
}

struct Generator {
    rng: Rng,
    types: Types,
    program: Program,
}

impl Generator {
    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn unusual(&mut self, chances: u32) -> bool {
        self.types == Types::Everything && self.one_in(chances)
    }

    fn params(&mut self, max: usize) -> Vec<CType> {
        // A run of one type exhausts a class of registers, which is where conventions get subtle.
        let favourite = self.unusual(3).then(|| self.leaf());
        (0..self.rng.usize(..=max))
            .map(|_| match &favourite {
                Some(ty) if !self.one_in(3) => ty.clone(),
                _ => self.value(),
            })
            .collect()
    }

    fn variable(&mut self, name: String) -> Variable {
        let space = if self.one_in(3) {
            Space::Constant
        } else {
            Space::Device
        };
        let ty = self.value();
        let ty = self.maybe_array(ty);
        Variable { name, space, ty }
    }

    fn value(&mut self) -> CType {
        if self.types == Types::Scalars || self.one_in(2) {
            return self.leaf();
        }
        let known = &self.program.structs;
        if known.len() >= MAX_STRUCTS {
            return CType::Struct(known[self.rng.usize(..known.len())].clone());
        }
        // Structs of one member type have rules of their own on most hosts.
        let only = self.one_in(3).then(|| self.leaf());
        self.structure(only.as_ref(), 2)
    }

    fn structure(&mut self, only: Option<&CType>, depth: u32) -> CType {
        let most = if self.one_in(4) { 6 } else { 3 };
        let count = if self.unusual(12) {
            0
        } else {
            self.rng.u32(1..=most)
        };
        let members = (0..count)
            .map(|_| {
                let member = if depth > 0 && self.one_in(5) {
                    self.structure(only, depth - 1)
                } else {
                    only.cloned().unwrap_or_else(|| self.leaf())
                };
                self.maybe_array(member)
            })
            .collect();
        let packed = self.unusual(6);
        let min_align = if self.unusual(6) {
            1 << self.rng.u32(1..=6)
        } else {
            1
        };
        let ty = CType::structure(members, packed, min_align);
        if clang_may_lose_data(&ty) {
            return self.structure(only, depth);
        }
        if let CType::Struct(layout) = &ty {
            self.program.add_struct(layout.clone());
        }
        ty
    }

    fn maybe_array(&mut self, element: CType) -> CType {
        if element.size() > 64 || !self.one_in(5) {
            return element;
        }
        let most = if self.one_in(4) { 9 } else { 3 };
        let array = CType::Array(Rc::new(element), self.rng.u64(1..=most));
        self.maybe_array(array)
    }

    fn leaf(&mut self) -> CType {
        if self.unusual(7) {
            let element = self.number();
            if element.size() > 8 {
                return element;
            }
            let count = self.rng.choice([2, 2, 2, 3, 4, 4, 8, 16]).unwrap_or(2);
            let count = count.min(64 / element.size());
            return CType::Vector(Rc::new(element), count);
        }
        match self.rng.u32(..12) {
            0 => CType::Bool,
            1..=3 => CType::Pointer,
            _ => self.number(),
        }
    }

    fn number(&mut self) -> CType {
        if self.rng.bool() {
            let kinds = if self.unusual(2) { 4 } else { 2 };
            return CType::Float(FLOATS[self.rng.usize(..kinds)]);
        }
        CType::Int {
            bits: if self.unusual(12) {
                128
            } else {
                8 << self.rng.u32(..4)
            },
            signed: self.rng.bool(),
        }
    }
}

/// On x86-64 clang can drop a 16-bit float that shares a register with an empty struct.
fn clang_may_lose_data(ty: &CType) -> bool {
    ty.size() <= 16
        && holds(
            ty,
            |member| matches!(member, CType::Struct(layout) if layout.fields.is_empty()),
        )
        && holds(
            ty,
            |member| matches!(member, CType::Float(kind) if kind.size() == 2),
        )
}

fn holds(ty: &CType, wanted: fn(&CType) -> bool) -> bool {
    wanted(ty)
        || match ty {
            CType::Array(element, _) => holds(element, wanted),
            CType::Struct(layout) => layout.fields.iter().any(|field| holds(&field.ty, wanted)),
            _ => false,
        }
}
