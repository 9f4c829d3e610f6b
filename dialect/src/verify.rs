//! The rules that ODS cannot state.

use crate::{
    Convention, Keyword, Linkage, NaturalForm, Runtime, Shape, VariableKind, c_type, ops,
    plain_type, program, value,
};
use rcir_abi::CType;
use rcir_support::{
    Diagnostic, Failed,
    ir::{AttributeExt, Op, TypeExt, ValueLike},
};

/// What CUDA allows from sm_70 on, which is the most of any runtime.
const MAX_PARAMETER_BYTES: u64 = 32_764;

/// What [`is_fit_name`] asks, in words.
pub const NAME_RULE: &str = "a name is UTF-8 text without control characters, is not empty, and does not start with 'llvm.'";

/// Whether a symbol can have this name in an object.
pub fn is_fit_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(char::is_control) && !name.starts_with("llvm.")
}

fn fail(op: Op, message: impl AsRef<str>) -> Failed {
    Failed::at(
        op.location(),
        format_args!("'{}' op {}", op.name(), message.as_ref()),
    )
}

/// Checks an image, a kernel or a variable by itself.
pub(crate) fn op(op: Op) -> Result<(), Failed> {
    let checked = match op.name() {
        ops::FATBIN => {
            names(op, &["sym_name", "image_symbol"]).and_then(|()| fatbin(op).map_err(Into::into))
        }
        ops::KERNEL => names(op, &["sym_name", "device_name", "stub"]).and_then(|()| kernel(op)),
        _ => names(op, &["sym_name", "device_name"]).and_then(|()| global(op)),
    };
    checked.map_err(|message| fail(op, message))
}

fn names(op: Op, attributes: &[&str]) -> Result<(), String> {
    for attribute in attributes.iter().filter_map(|name| op.attribute(name)) {
        if !attribute.text().is_some_and(is_fit_name) {
            return Err(format!("cannot use the name {attribute}: {NAME_RULE}"));
        }
    }
    Ok(())
}

fn fatbin(op: Op) -> Result<(), &'static str> {
    let has = |name: &str| op.attribute(name).is_some();
    let embedded = has("file") || has("bytes");
    let sources = ["file", "bytes", "external"]
        .into_iter()
        .filter(|name| has(name))
        .count();
    let runtime = Runtime::of(op);
    let (is_openmp, is_hip) = (
        runtime == Some(Runtime::OpenMp),
        runtime == Some(Runtime::Hip),
    );
    let rules = [
        (
            sources > 1,
            "takes only one of 'file', 'bytes' and 'external'",
        ),
        (
            has("before") != has("after") || has("before") && !has("file"),
            "takes 'between' only after 'file'",
        ),
        (
            has("image_symbol") && !has("external"),
            "takes a symbol's name only after 'external'",
        ),
        (
            has("unit_id") && !has("relocatable"),
            "takes an id only after 'relocatable'",
        ),
        (is_openmp && !embedded, "needs 'file' or 'bytes' for OpenMP"),
        (
            is_openmp && (has("unit_id") || has("before")),
            "takes neither an id nor 'between' for OpenMP",
        ),
        (
            !is_openmp && has("relocatable") && has("entry_table"),
            "cannot be both 'relocatable' and 'entry_table'",
        ),
        (
            is_hip && has("relocatable") && embedded,
            "must be 'external' to be 'relocatable' for HIP, whose device link supplies the image",
        ),
    ];
    rules
        .into_iter()
        .find(|(broken, _)| *broken)
        .map_or(Ok(()), |(_, message)| Err(message))
}

fn kernel(op: Op) -> Result<(), String> {
    let (params, results) = program::declared_type(op)
        .function_parts()
        .expect("ODS asks for a function type");
    if results > 0 {
        return Err("has results, which a kernel cannot return".into());
    }
    if let Some(source) = op.attribute(NaturalForm::ATTRIBUTE) {
        let source = source.held_type().and_then(TypeExt::function_parts);
        if source.is_none_or(|(types, _)| Convention::USUAL.expand(op.cx(), &types) != params) {
            return Err(format!(
                "has an '{}' that does not expand to its parameters",
                NaturalForm::ATTRIBUTE
            ));
        }
    }
    let mut end = 0u64;
    for (index, &ty) in params.iter().enumerate() {
        let converted = c_type(ty).and_then(|converted| match &converted {
            CType::Array(..) => Err("C passes an array by value only inside a struct".into()),
            CType::Struct(_) => members_can_be_passed(&converted).map(|()| converted),
            _ => Ok(converted),
        });
        let converted =
            converted.map_err(|why| format!("cannot take parameter #{index}: {why}"))?;
        end = end.next_multiple_of(converted.align()) + converted.size();
        if end > MAX_PARAMETER_BYTES {
            return Err(format!(
                "has more than {MAX_PARAMETER_BYTES} bytes of parameters, which no runtime can pass"
            ));
        }
    }
    Ok(())
}

fn members_can_be_passed(ty: &CType) -> Result<(), String> {
    match ty {
        CType::Opaque { .. } => Err("'!rcir.opaque' must be a whole parameter".into()),
        CType::Array(_, 0) => Err("it has an array of no elements".into()),
        CType::Array(element, _) => members_can_be_passed(element),
        CType::Struct(it) => it
            .fields
            .iter()
            .try_for_each(|field| members_can_be_passed(&field.ty)),
        _ => Ok(()),
    }
}

fn global(op: Op) -> Result<(), String> {
    let ty = c_type(program::declared_type(op))
        .map_err(|why| format!("cannot have this type: {why}"))?;
    let kind = VariableKind::of(op).expect("ODS asks for a kind");
    let is_shaped = matches!(kind, VariableKind::Surface | VariableKind::Texture);
    if is_shaped != op.attribute("dimensions").is_some() {
        return Err("has 'dimensions' exactly when it is a surface or a texture".into());
    }
    if kind != VariableKind::Texture && op.attribute("normalized").is_some() {
        return Err("can be 'normalized' only as a texture".into());
    }
    match op.attribute("value") {
        None => Ok(()),
        Some(_) if kind != VariableKind::Managed => Err(format!(
            "cannot have a value: the image holds that of a {kind} variable"
        )),
        Some(_) if Linkage::of(op) == Some(Linkage::Extern) => {
            Err("cannot have a value: it is 'extern'".into())
        }
        Some(value) => value::bytes(value, &ty)
            .map(drop)
            .map_err(|why| format!("cannot have this value: {why}")),
    }
}

/// Checks `user` against the operation that its symbol names.
pub(crate) fn symbol_use(user: Op, target: Option<Op>) -> Result<(), Failed> {
    let is_member = matches!(user.name(), ops::KERNEL | ops::GLOBAL);
    let symbol = || {
        if is_member {
            program::text(user, "fatbin").unwrap_or_default()
        } else {
            ops::used_symbol(user)
        }
    };
    let wanted = match user.name() {
        ops::LAUNCH | ops::KERNEL_HANDLE => ops::KERNEL,
        ops::GLOBAL_ADDRESS => ops::GLOBAL,
        _ => ops::FATBIN,
    };
    let Some(target) = target else {
        return Err(fail(
            user,
            format!("refers to '@{}', but no '{wanted}' has that name", symbol()),
        ));
    };
    let checked = match user.name() {
        _ if target.name() != wanted => Err(format!("refers to '@{}', which is not an '{wanted}'", symbol())),
        _ if wanted == ops::FATBIN && Runtime::of(target) == Some(Runtime::OpenMp) => {
            Err("cannot refer to an OpenMP image, whose contents come from offload entries".into())
        }
        ops::LAUNCH => launch(user, target),
        ops::GLOBAL_ADDRESS
            if VariableKind::of(target) == Some(VariableKind::Managed)
                && user.parent().is_some_and(|parent| parent.name() == "llvm.mlir.global") =>
        {
            Err("cannot be in an initializer: a managed variable has no address until it is registered".into())
        }
        _ => Ok(()),
    };
    checked.map_err(|message| {
        Diagnostic::new(
            user.location(),
            format_args!("'{}' op {message}", user.name()),
        )
        .note(
            target.location(),
            format_args!("'@{}' is declared here", symbol()),
        )
        .error()
    })
}

fn launch(op: Op, kernel: Op) -> Result<(), String> {
    let launch = ops::Launch::read(op);
    if !matches!(launch.cluster.len(), 0 | 3) {
        return Err("needs three cluster dimensions".into());
    }
    let (params, _) = program::declared_type(kernel)
        .function_parts()
        .expect("ODS asks for a function type");
    if params.len() != launch.args.len() {
        return Err(format!(
            "passes {} arguments to a kernel that takes {}",
            launch.args.len(),
            params.len()
        ));
    }
    for (index, (param, arg)) in params.into_iter().zip(launch.args).enumerate() {
        let (found, cx) = (arg.r#type(), op.cx());
        let wanted = match Shape::of(param) {
            Shape::Opaque(..) => cx.pointer_type(),
            _ if found == param => continue,
            _ => plain_type(cx, param),
        };
        if found != wanted {
            return Err(format!(
                "passes '{found}' as argument #{index}, where the kernel takes '{wanted}'"
            ));
        }
    }
    Ok(())
}
