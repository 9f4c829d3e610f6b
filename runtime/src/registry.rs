//! The registered images, and the kernels and variables that host addresses stand for.

use crate::contents::Contents;
use crate::regions::{Kind, Regions};
use crate::status::{Error, Result};
use std::collections::HashMap;
use std::fmt;

/// Dynamic shared memory that a CUDA kernel may use without asking for more.
const DEFAULT_SHARED_LIMIT: usize = 48 << 10;

/// Counted from 1, in the order of registration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageId(usize);

impl fmt::Display for ImageId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "image#{}", self.0)
    }
}

pub struct Kernel {
    pub name: String,
    pub shared_limit: usize,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub storage: usize,
    pub size: usize,
}

#[derive(Default)]
pub struct Image {
    /// Absent when the image cannot be read.
    pub contents: Option<Contents>,
    /// Pointers to CUDA's managed variables, and what `__cudaInitModule` stores in them.
    pub unfilled_slots: Vec<(usize, usize)>,
    keys: Vec<usize>,
    storage: Vec<usize>,
}

/// Each object registers a template that it uses, so one key may have several owners.
type ByKey<T> = HashMap<usize, Vec<(ImageId, T)>>;

#[derive(Default)]
pub struct Registry {
    /// Every handle ever given out.
    handles: HashMap<usize, ImageId>,
    images: HashMap<ImageId, Image>,
    kernels: ByKey<Kernel>,
    variables: ByKey<Variable>,
}

fn forget<T>(table: &mut ByKey<T>, key: usize, image: ImageId) {
    if let Some(owners) = table.get_mut(&key) {
        owners.retain(|(owner, _)| *owner != image);
        if owners.is_empty() {
            table.remove(&key);
        }
    }
}

impl Registry {
    /// Gives the image's handle: a readable word that is never reused, so stale ones show.
    pub fn add_image(&mut self, contents: Option<Contents>) -> (usize, ImageId) {
        let handle = Box::into_raw(Box::new(0_usize)).expose_provenance();
        let id = ImageId(self.handles.len() + 1);
        self.handles.insert(handle, id);
        self.images.insert(
            id,
            Image {
                contents,
                ..Image::default()
            },
        );
        (handle, id)
    }

    pub fn id(&self, handle: usize) -> Result<ImageId> {
        self.handles
            .get(&handle)
            .copied()
            .ok_or(Error::INVALID_HANDLE)
    }

    pub fn image(&mut self, id: ImageId) -> Result<&mut Image> {
        self.images.get_mut(&id).ok_or(Error::INVALID_HANDLE)
    }

    pub fn remove_image(&mut self, id: ImageId, regions: &mut Regions) -> Result {
        let image = self.images.remove(&id).ok_or(Error::INVALID_HANDLE)?;
        for key in image.keys {
            forget(&mut self.kernels, key, id);
            forget(&mut self.variables, key, id);
        }
        for storage in image.storage {
            regions.release(storage, &[Kind::Variable]);
        }
        Ok(())
    }

    pub fn add_kernel(&mut self, id: ImageId, key: usize, name: String) -> Result {
        self.image(id)?.keys.push(key);
        let kernel = Kernel {
            name,
            shared_limit: DEFAULT_SHARED_LIMIT,
        };
        self.kernels.entry(key).or_default().push((id, kernel));
        Ok(())
    }

    /// Makes the variable known by `key` and by the address of its storage.
    pub fn add_variable(&mut self, id: ImageId, key: usize, variable: Variable) -> Result {
        let keys = [key, variable.storage];
        let image = self.image(id)?;
        image.keys.extend(keys);
        image.storage.push(variable.storage);
        for key in keys {
            self.variables
                .entry(key)
                .or_default()
                .push((id, variable.clone()));
        }
        Ok(())
    }

    pub fn kernel(&mut self, key: usize) -> Option<(ImageId, &mut Kernel, Option<&Contents>)> {
        let (id, kernel) = self.kernels.get_mut(&key)?.first_mut()?;
        Some((*id, kernel, self.images[id].contents.as_ref()))
    }

    pub fn variable(&self, key: usize) -> Result<Variable> {
        let owner = self.variables.get(&key).and_then(|owners| owners.first());
        Ok(owner.ok_or(Error::INVALID_SYMBOL)?.1.clone())
    }
}
