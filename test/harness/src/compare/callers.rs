//! Three ways to launch each kernel once, all with the same arguments and configurations.

use rcir_abi::CType;
use rcir_harness::{Kernel, Program, Space, Variable, commas, mlir_type};

use crate::arguments::{Arguments, leaves};
use crate::case::Case;

/// The grid, the block, the shared size and the stream for kernel `number`.
fn configuration(number: usize) -> [usize; 8] {
    [
        number + 1,
        2,
        3,
        4,
        5,
        6,
        8 * number,
        0x7000_0000_0000 + number,
    ]
}

/// C that defines the arguments' `values`, and for the recorder the sizes of the parameters.
pub fn data(program: &Program, arguments: &Arguments) -> String {
    let values: String = arguments
        .bytes
        .iter()
        .map(|byte| format!("\\x{byte:02x}"))
        .collect();
    let sizes = commas(program.kernels.iter().map(|kernel| {
        let sizes = kernel.params.iter().map(CType::size).chain([0]);
        format!(
            "(const int[]){{{}}}",
            commas(sizes.map(|size| size.to_string()))
        )
    }));
    // Unoptimised x86-64 code calls the last to move a bf16, and libgcc before 13 lacks it.
    format!(
        "_Alignas(64) const char values[] = \"{values}\";\n\
         const int *const parameter_sizes[] = {{{sizes}}};\n\
         float __truncsfbf2(float x) {{ *(unsigned *)&x >>= 16; return x; }}\n"
    )
}

/// C++ that launches with `<<<…>>>`, which calls the stubs.
pub fn chevrons(case: &Case, arguments: &Arguments) -> String {
    let program = &case.program;
    let mut text = program.cxx_declarations(case.runtime) + "extern char values[];\nint main() {\n";
    for (number, kernel) in program.kernels.iter().enumerate() {
        let [gx, gy, gz, bx, by, bz, shared, stream] = configuration(number);
        let args = kernel.params.iter().zip(&arguments.offsets[number]);
        let args =
            commas(args.map(|(ty, at)| format!("*({} *)(values + {at})", program.cxx_type(ty))));
        text += &format!(
            "  {}<<<dim3({gx}, {gy}, {gz}), dim3({bx}, {by}, {bz}), {shared}, (void *){stream}>>>({args});\n",
            kernel.name
        );
    }
    text + "}\n"
}

/// Plain C++ that calls the launchers as the header declares them, and checks the accessors.
pub fn launchers(case: &Case, arguments: &Arguments) -> String {
    let runtime = case.runtime.name();
    let mut text = format!(
        r#"#include "kernels.h"
extern "C" int {runtime}GetSymbolSize(size_t *, const void *);
extern char values[];
template <class... P, class... O>
int call(int (*launch)(const rcir_launch_config *, P...), rcir_launch_config config, O... offset) {{
  return launch(&config, *(P *)(values + offset)...);
}}
int main() {{
  size_t size;
"#
    );
    for (number, kernel) in case.program.kernels.iter().enumerate() {
        let [gx, gy, gz, bx, by, bz, shared, stream] = configuration(number);
        let name = &kernel.name;
        let config =
            format!("{{{gx}, {gy}, {gz}}}, {{{bx}, {by}, {bz}}}, {shared}, (void *){stream}");
        let offsets: String = arguments.offsets[number]
            .iter()
            .map(|at| format!(", {at}"))
            .collect();
        text += &format!(
            "  extern char {name}[];
  if (call({name}_launch, {{{config}}}{offsets}) || {name}_handle() != {name}) return 1;\n"
        );
    }
    for Variable { name, space, ty } in &case.program.variables {
        let (size, align) = (ty.size(), ty.align());
        let address = if *space == Space::Managed { "" } else { "&" };
        text += &format!(
            "  extern void *{name};
  if ({name}_address() != {address}{name} || (size_t){name}_address() % {align}) return 2;
  if ({runtime}GetSymbolSize(&size, {name}_address()) || size != {size}) return 3;\n"
        );
    }
    text + "}\n"
}

/// The module again, with a `main` that uses `rcir.launch`.
pub fn launch_operations(case: &Case, arguments: &Arguments) -> String {
    let mut text = case.dialect() + "llvm.mlir.global external @values() : i8\n";
    let mut main = String::from("  %status0 = llvm.mlir.constant(0 : i32) : i32\n");
    for (number, kernel) in case.program.kernels.iter().enumerate() {
        let body = launch_operation(kernel, number, &arguments.offsets[number]);
        text += &format!("llvm.func internal @launch{number}() -> i32 {{\n{body}}}\n");
        main += &format!(
            "  %result{number} = llvm.call @launch{number}() : () -> i32\n  \
             %status{} = llvm.or %status{number}, %result{number} : i32\n",
            number + 1
        );
    }
    let last = case.program.kernels.len();
    text + &format!("llvm.func @main() -> i32 {{\n{main}  llvm.return %status{last} : i32\n}}\n")
}

fn launch_operation(kernel: &Kernel, number: usize, offsets: &[u64]) -> String {
    let mut body = String::new();
    let mut count = 0;
    let mut emit = |operation: String| {
        count += 1;
        body += &format!("  %{count} = {operation}\n");
        format!("%{count}")
    };

    let values = emit("llvm.mlir.addressof @values : !llvm.ptr".into());
    let mut args = Vec::new();
    for (ty, start) in kernel.params.iter().zip(offsets) {
        // The value's layout is LLVM's and not C's, so it is put together member by member.
        let whole = value_type(ty);
        let mut value = emit(format!("llvm.mlir.poison : {whole}"));
        for leaf in leaves(ty) {
            let (offset, leaf_type) = (start + leaf.offset, value_type(leaf.ty));
            let address = emit(format!(
                "llvm.getelementptr {values}[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8"
            ));
            let member = emit(format!(
                "llvm.load {address} {{alignment = 1}} : !llvm.ptr -> {leaf_type}"
            ));
            value = match &leaf.path[..] {
                [] => member,
                path => emit(format!(
                    "llvm.insertvalue {member}, {value}{path:?} : {whole}"
                )),
            };
        }
        args.push(value);
    }

    let [dimensions @ .., shared, stream] = configuration(number);
    let [gx, gy, gz, bx, by, bz] =
        dimensions.map(|n| emit(format!("llvm.mlir.constant({n} : i32) : i32")));
    let [shared, stream] =
        [shared, stream].map(|n| emit(format!("llvm.mlir.constant({n} : i64) : i64")));
    let stream = emit(format!("llvm.inttoptr {stream} : i64 to !llvm.ptr"));
    let mut launch = format!(
        "rcir.launch @{} blocks({gx}, {gy}, {gz}) threads({bx}, {by}, {bz}) shared({shared}) stream({stream})",
        kernel.name
    );
    if !args.is_empty() {
        let types = commas(kernel.params.iter().map(value_type));
        launch += &format!(" args({} : {types})", args.join(", "));
    }
    let status = emit(launch);
    body + &format!("  llvm.return {status} : i32\n")
}

/// The type of an argument in the `llvm` dialect, which has no signs and no `alignas`.
fn value_type(ty: &CType) -> String {
    match ty {
        CType::Int { bits, .. } => format!("i{bits}"),
        _ => mlir_type(ty, value_type),
    }
}
