//! What a program holds.

use std::collections::HashMap;
use std::rc::Rc;

use rcir_abi::{Abi, CType, Struct};

/// Kernels and variables, all with C linkage.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The kernels, in order.
    pub kernels: Vec<Kernel>,
    /// The variables, in order.
    pub variables: Vec<Variable>,
    /// Every struct that they may use, each after those that it holds.
    pub(crate) structs: Vec<Rc<Struct>>,
    struct_numbers: HashMap<*const Struct, usize>,
}

/// A kernel.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// `k0`, `k1` and so on.
    pub name: String,
    /// Its parameters.
    pub params: Vec<CType>,
}

/// A device variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// `v0`, `v1` and so on.
    pub name: String,
    /// Where it lives.
    pub space: Space,
    /// Its type.
    pub ty: CType,
}

/// Where a variable lives. The generator makes no managed ones, which clang has only under HIP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// `__device__`
    Device,
    /// `__constant__`
    Constant,
    /// `__managed__`
    Managed,
}

impl Space {
    /// Its name, in the dialect and in clang's attributes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Constant => "constant",
            Self::Managed => "managed",
        }
    }
}

/// A GPU runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// CUDA.
    Cuda,
    /// HIP.
    Hip,
}

impl Runtime {
    /// Its name, in the dialect and in its own functions.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
        }
    }

    /// The flags with which `clang -cc1` compiles the host side, for today's runtime.
    pub fn clang_flags(self) -> [&'static str; 3] {
        match self {
            Self::Cuda => ["-x", "cuda", "-target-sdk-version=12.3"],
            Self::Hip => ["-x", "hip", "-fhip-new-launch-api"],
        }
    }
}

impl Program {
    /// Drops the parameters, variables and structs that `abi` refuses.
    pub fn restricted_to(mut self, abi: Abi) -> Self {
        let accepted = |ty: &CType| abi.refusal(ty).is_none();
        for kernel in &mut self.kernels {
            kernel.params.retain(accepted);
        }
        self.variables.retain(|variable| accepted(&variable.ty));
        self.structs
            .retain(|layout| accepted(&CType::Struct(layout.clone())));
        self
    }

    pub(crate) fn add_struct(&mut self, layout: Rc<Struct>) {
        self.struct_numbers
            .insert(Rc::as_ptr(&layout), self.structs.len());
        self.structs.push(layout);
    }

    pub(crate) fn struct_name(&self, layout: &Rc<Struct>) -> String {
        format!("S{}", self.struct_numbers[&Rc::as_ptr(layout)])
    }
}

/// `items` with commas between them.
pub fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
