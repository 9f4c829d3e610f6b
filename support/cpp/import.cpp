// From LLVM IR to the llvm dialect, which MLIR's C API lacks.

#include "mlir/CAPI/IR.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/IR/Module.h"

namespace mlir {
// Declared here because its header takes long to compile.
void registerLLVMDialectImport(MLIRContext &context);
} // namespace mlir

// Consumes `module`. Gives null after an error.
extern "C" MlirOperation rcirImportModule(LLVMModuleRef module,
                                          MlirContext context) {
  mlir::registerLLVMDialectImport(*unwrap(context));
  auto imported = mlir::translateLLVMIRToModule(
      std::unique_ptr<llvm::Module>(llvm::unwrap(module)), unwrap(context),
      /*emitExpensiveWarnings=*/false, /*dropDICompositeTypeElements=*/false,
      /*loadAllDialects=*/false);
  return wrap(imported.release().getOperation());
}
