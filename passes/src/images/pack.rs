//! `--pack-images`

use super::{runtime_of, stored::Stored};
use rcir_dialect::{Image, ImageSource};
use rcir_support::{Failed, ir::Op, pass::Pass};

/// Puts each bare cubin, PTX file or code object in the container that its runtime expects.
#[derive(clap::Args, Default)]
pub struct PackImages {}

impl Pass for PackImages {
    const NAME: &'static str = "pack-images";
    const SUMMARY: &'static str = "Put bare cubins, PTX and code objects in fatbins and bundles";

    fn run(&self, module: Op) -> Result<(), Failed> {
        module
            .inner_modules()
            .try_for_each(|inner| self.run(inner))?;
        Image::all(module).iter().try_for_each(pack)
    }
}

fn pack(image: &Image) -> Result<(), Failed> {
    let Some(Stored { bytes, name }) = Stored::of(image)? else {
        return Ok(());
    };
    let (op, cx) = (image.op, image.op.cx());
    let is_for_this_runtime =
        rcir_image::identify(&bytes).and_then(runtime_of) == Some(image.runtime);
    if !is_for_this_runtime || op.attribute("before").is_some() {
        return Ok(());
    }
    let packed = rcir_image::pack(&bytes);
    let failed = |error| Failed::at(op.location(), format_args!("cannot pack {name}: {error}"));
    let Some(packed) = packed.map_err(failed)? else {
        return Ok(());
    };
    if matches!(image.source, ImageSource::File { .. }) && packed.payload.len() == bytes.len() {
        op.set_attribute("before", cx.string(&packed.header));
        op.set_attribute("after", cx.string(&vec![0; packed.padding]));
    } else {
        let mut container = Vec::new();
        packed.append_to(&mut container);
        op.set_attribute("bytes", cx.string(&container));
        op.remove_attribute("file");
    }
    Ok(())
}
