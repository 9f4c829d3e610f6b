// Parsing and diagnostics with source lines, which MLIR's C API lacks.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

struct RcirReporter {
  explicit RcirReporter(MLIRContext *context)
      : context(context), handler(*sources, context) {}
  MLIRContext *context;
  std::shared_ptr<llvm::SourceMgr> sources = std::make_shared<llvm::SourceMgr>();
  SourceMgrDiagnosticHandler handler;
};

struct RcirNote {
  MlirLocation location;
  MlirStringRef message;
};

extern "C" {

RcirReporter *rcirReporterCreate(MlirContext context) {
  unwrap(context)->printOpOnDiagnostic(false);
  return new RcirReporter(unwrap(context));
}

// How many bytes MLIR and LLVM have written to standard error.
uint64_t rcirReportedBytes() { return llvm::errs().tell(); }

void rcirReporterDestroy(RcirReporter *reporter) { delete reporter; }

// `text` outlives the reporter and is followed by a NUL.
MlirModule rcirReporterParse(RcirReporter *reporter, MlirStringRef name,
                             MlirStringRef text) {
  reporter->sources->AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(unwrap(text), unwrap(name)), SMLoc());
  return wrap(
      parseSourceFile<ModuleOp>(reporter->sources, reporter->context).release());
}

void rcirEmitDiagnostic(MlirLocation location, bool isError,
                        MlirStringRef message, const RcirNote *notes,
                        size_t noteCount) {
  InFlightDiagnostic diagnostic =
      isError ? emitError(unwrap(location)) : emitWarning(unwrap(location));
  diagnostic << Twine(unwrap(message));
  for (const RcirNote &note : ArrayRef(notes, noteCount))
    diagnostic.attachNote(unwrap(note.location)) << Twine(unwrap(note.message));
}
}
