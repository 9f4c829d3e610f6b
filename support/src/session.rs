//! A context whose diagnostics go to standard error, with source line and caret.

use crate::{Failed, Source, ffi::string_ref, ir::Cx};
use melior::{Context, dialect::DialectRegistry, ir::Module};
use mlir_sys::{MlirContext, MlirModule, MlirStringRef};
use std::{cell::RefCell, ffi::c_void};

unsafe extern "C" {
    fn rcirReporterCreate(context: MlirContext) -> *mut c_void;
    fn rcirReporterDestroy(reporter: *mut c_void);
    fn rcirReporterParse(
        reporter: *mut c_void,
        name: MlirStringRef,
        text: MlirStringRef,
    ) -> MlirModule;
}

/// One run of a tool over one input.
pub struct Session {
    reporter: *mut c_void,
    context: Context,
    /// The reporter quotes from it.
    source: RefCell<Option<Source>>,
}

impl Session {
    /// Makes a single-threaded context that can load the dialects of `registry`.
    pub fn new(registry: &DialectRegistry) -> Self {
        let context = Context::new_with_registry(registry, false);
        // SAFETY: `drop` destroys the reporter before the context.
        let reporter = unsafe { rcirReporterCreate(context.to_raw()) };
        Self {
            reporter,
            context,
            source: RefCell::new(None),
        }
    }

    /// The context, as melior knows it.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The context, for making types and attributes.
    pub fn cx(&self) -> Cx<'_> {
        Cx::new(&self.context)
    }

    /// Parses and verifies the session's one input.
    pub fn parse(&self, source: Source) -> Result<Module<'_>, Failed> {
        let mut slot = self.source.borrow_mut();
        assert!(slot.is_none(), "a session has one input");
        let source = slot.insert(source);
        let name = string_ref(source.name());
        // SAFETY: the text ends with a NUL and stays in `self`; the module is ours or null.
        source.guarded(|| unsafe {
            Module::from_option_raw(rcirReporterParse(self.reporter, name, source.text()))
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: made in `new`, and destroyed only here.
        unsafe { rcirReporterDestroy(self.reporter) }
    }
}
