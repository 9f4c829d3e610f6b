//! Makes a translated module a whole program, in which only kernels and variables are visible.

use super::{
    arch::Vendor,
    interface::{SHARED_SPACE, space_keyword},
    link::{self, Library},
    problem::{Problem, Problems},
    target::Target,
    toolkit::Toolkits,
};
use rcir_support::llvm::Module;

/// Prepares `module` for `target`, links it, and gives the libraries that it drew on.
pub fn complete(
    module: &Module,
    target: &Target,
    toolkits: &Toolkits,
) -> Result<Vec<Library>, Problems> {
    let vendor = target.arch.vendor();
    module.assume_convergent();
    if vendor == Vendor::Amd {
        module.move_allocas_to_the_stack();
        module.add_max_flag("amdhsa_code_object_version", target.abi);
    }
    // Upstream defines dynamic shared memory as a static array of no bytes, which could share its
    // address with another array.
    for variable in module.variables() {
        if variable.address_space() == SHARED_SPACE && variable.size() == 0 {
            variable.undefine();
        }
    }
    set_visibility(module, vendor)?;
    link::link(module, target, toolkits)
}

fn set_visibility(module: &Module, vendor: Vendor) -> Result<(), Problem> {
    for symbol in module.globals().filter(|it| !it.is_declaration()) {
        let is_reachable = !symbol.is_function() && space_keyword(symbol.address_space()).is_some();
        if symbol.is_kernel() || symbol.is_exported() && is_reachable {
            let name = symbol.name();
            if vendor == Vendor::Nvidia && !is_ptx_identifier(&name) {
                let message = format!(
                    "PTX cannot name '{name}'; use letters, digits, '_' and '$', and no digit first"
                );
                return Err(Problem::at(name, message));
            }
            if symbol.signature().is_some_and(|it| it.result.is_some()) {
                let message = format!("the kernel '{name}' returns a value");
                return Err(Problem::at(name, message));
            }
            symbol.export();
        } else if symbol.is_exported() {
            symbol.internalize();
        }
    }
    Ok(())
}

fn is_ptx_identifier(name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !["", "_", "$"].contains(&name)
}
