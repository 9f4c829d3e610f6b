// mlir-opt's flags and its work on one buffer. Files are the caller's business.

#include "callback_stream.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

extern "C" {

// Prints and exits for --help, --version and a bad flag.
void rcirOptParseFlags(int argc, char **argv, MlirStringRef overview,
                       MlirStringRef version, MlirDialectRegistry registry,
                       MlirStringCallback onPath, void *paths) {
  llvm::cl::SetVersionPrinter([version = unwrap(version).str()](
                                  raw_ostream &out) { out << version << '\n'; });
  // --gpu-module-to-binary needs these, and no pass registers them.
  registerAllGPUToLLVMIRTranslations(*unwrap(registry));
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, unwrap(overview), *unwrap(registry));
  onPath(wrap(StringRef(input)), paths);
  onPath(wrap(StringRef(output)), paths);
}

bool rcirOptReadsInput() {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return !config.shouldShowDialects() && !config.shouldListPasses();
}

// `text` is followed by a NUL.
bool rcirOptRun(MlirStringRef name, MlirStringRef text,
                MlirDialectRegistry registry, void (*limitReading)(uint32_t),
                MlirStringCallback onOutput, void *output) {
  // Nothing can check bytecode's depth beforehand, and MLIR's threads have no
  // second stack on which to report an overflow.
  if (isBytecode(llvm::MemoryBufferRef(unwrap(text), "")))
    llvm::cl::getRegisteredOptions()["mlir-disable-threading"]->addOccurrence(
        0, "mlir-disable-threading", "true");
  const MlirOptMainConfig flags = MlirOptMainConfig::createFromCLOptions();
  MlirOptMainConfig config = flags;
  // This is the first call after the input has been read.
  config.setPassPipelineSetupFn([&](PassManager &passes) {
    limitReading(0);
    return flags.setupPassPipeline(passes);
  });
  CallbackStream stream(onOutput, output);
  return succeeded(MlirOptMain(
      stream, llvm::MemoryBuffer::getMemBuffer(unwrap(text), unwrap(name)),
      *unwrap(registry), config));
}
}
