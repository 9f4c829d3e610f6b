//! Refuses what the host, the runtime or the options cannot serve, before anything is emitted.

use super::{LowerPrepare, Registration, SdkVersion, uses::Use};
use crate::Host;
use rcir_dialect::{
    Image, ImageSource, Kernel, Linkage, Program, Runtime, Variable, VariableKind, ops,
};
use rcir_support::{Failed, OrReport};

/// CUDA 12 removed texture and surface references.
pub const LAST_WITH_TEXTURES: SdkVersion = SdkVersion(11, u32::MAX);
pub const FIRST_WITH_CLUSTERS: SdkVersion = SdkVersion(11, 8);

pub fn program(
    options: &LowerPrepare,
    host: &Host,
    program: &Program,
    uses: &[Use],
) -> Result<(), Failed> {
    let mut entry_tables = Vec::new();
    for image in &program.images {
        self::image(options, image, &mut entry_tables).or_report(image.op.location())?;
    }
    for kernel in &program.kernels {
        self::kernel(host, kernel).or_report(kernel.op.location())?;
    }
    for variable in &program.variables {
        let checked = self::variable(options, host, &program.images[variable.image], variable);
        checked.or_report(variable.op.location())?;
    }
    uses.iter()
        .try_for_each(|it| self::used(options, program, it).or_report(it.op.location()))
}

fn first_broken<const N: usize>(rules: [(bool, &str); N]) -> Result<(), String> {
    rules
        .into_iter()
        .find(|(broken, _)| *broken)
        .map_or(Ok(()), |(_, message)| Err(message.into()))
}

fn image(
    options: &LowerPrepare,
    image: &Image,
    entry_tables: &mut Vec<Runtime>,
) -> Result<(), String> {
    let is_openmp = image.runtime == Runtime::OpenMp;
    let is_second_table = image.entry_table && !is_openmp && entry_tables.contains(&image.runtime);
    if image.entry_table && !is_openmp {
        entry_tables.push(image.runtime);
    }
    let is_cuda_unit = image.relocatable && image.runtime == Runtime::Cuda;
    let is_unnamed = matches!(image.source, ImageSource::External(_)) && image.unit_id.is_none();
    first_broken([
        (
            is_second_table,
            "a runtime's offload entries can be registered with only one image",
        ),
        (
            options.registration == Registration::Entries && (image.entry_table || is_openmp),
            "registration=entries embeds no image, so this one cannot register the offload entries",
        ),
        (
            options.registration == Registration::Manual && is_cuda_unit,
            "registration=manual cannot serve relocatable CUDA code, which NVIDIA's device link registers",
        ),
        (
            is_cuda_unit && is_unnamed,
            "relocatable CUDA code with an external image needs an id",
        ),
    ])
}

fn classifier(host: &Host) -> Result<rcir_abi::Abi, String> {
    host.abi.ok_or_else(|| {
        format!(
            "the C ABI of '{}' is unknown: kernels and variables need x86-64, AArch64 (not Windows) or ppc64le",
            host.triple.text
        )
    })
}

fn kernel(host: &Host, kernel: &Kernel) -> Result<(), String> {
    let abi = classifier(host)?;
    for (index, param) in kernel.signature.params.iter().enumerate() {
        if let Some(why) = abi.refusal(param) {
            return Err(format!(
                "'{}' cannot pass parameter #{index}: {why}",
                host.triple.text
            ));
        }
    }
    first_broken([(
        kernel.stub.is_some() && kernel.signature.has_opaque(),
        "a kernel with an opaque parameter has no stub to name",
    )])
}

fn variable(
    options: &LowerPrepare,
    host: &Host,
    image: &Image,
    variable: &Variable,
) -> Result<(), String> {
    classifier(host)?;
    let (is_cuda, is_entry) = (
        image.runtime == Runtime::Cuda,
        options.registration == Registration::Entries,
    );
    let is_shaped = matches!(variable.kind, VariableKind::Surface | VariableKind::Texture);
    if variable.linkage == Some(Linkage::Extern) {
        return Ok(());
    }
    first_broken([
        (
            is_cuda && is_shaped && options.sdk_version > LAST_WITH_TEXTURES,
            "CUDA 12 and later cannot register surface or texture references; use objects, or sdk-version=11.8",
        ),
        (
            is_cuda && is_shaped && is_entry,
            "no wrapper registers CUDA surfaces or textures from offload entries",
        ),
        (
            is_cuda && image.relocatable && !is_entry && variable.kind == VariableKind::Managed,
            "relocatable CUDA code cannot have a managed variable, whose storage would not exist when the \
             constructor ends; use registration=entries",
        ),
        (
            is_entry && variable.ty.size() == 0,
            "an offload entry cannot have size 0, which stands for a kernel",
        ),
    ])
}

fn used(options: &LowerPrepare, program: &Program, used: &Use) -> Result<(), String> {
    let has_clusters =
        used.op.name() == ops::LAUNCH && !ops::Launch::read(used.op).cluster.is_empty();
    first_broken([
        (
            used.op.name() == ops::FATBIN_HANDLE && options.registration == Registration::Entries,
            "under registration=entries only the wrapper has the image's handle",
        ),
        (
            has_clusters
                && program.images[program.kernels[used.target].image].runtime == Runtime::Hip,
            "HIP cannot launch clusters",
        ),
        (
            has_clusters && options.sdk_version < FIRST_WITH_CLUSTERS,
            "clusters need sdk-version=11.8 or later",
        ),
    ])
}
