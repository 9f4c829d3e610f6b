// Facts and writers that the C APIs do not reach.

#include "callback_stream.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

struct RcirTriple {
  MlirStringRef arch, os, environment, format;
  unsigned pointerBits;
};

extern "C" {

RcirTriple rcirParseTriple(MlirStringRef text) {
  Triple triple(Triple::normalize(unwrap(text)));
  Triple::OSType os = triple.isMacOSX() ? Triple::MacOSX : triple.getOS();
  return {wrap(Triple::getArchTypeName(triple.getArch())),
          wrap(Triple::getOSTypeName(os)),
          wrap(Triple::getEnvironmentTypeName(triple.getEnvironment())),
          wrap(Triple::getObjectFormatTypeName(triple.getObjectFormat())),
          triple.getArchPointerBitWidth()};
}

// The C API leaves constructors in `.ctors`, which lld does not run.
void rcirUseInitArray(TargetMachine *machine) {
  machine->Options.UseInitArray = true;
}

// Gives each argument, or on failure the one message.
bool rcirExpandResponseFiles(const char **arguments, size_t count,
                             MlirStringCallback onText, void *texts) {
  BumpPtrAllocator memory;
  SmallVector<const char *> expanded(arguments, arguments + count);
  cl::ExpansionContext expansion(memory, cl::TokenizeGNUCommandLine);
  if (Error error = expansion.expandResponseFiles(expanded)) {
    onText(wrap(StringRef(toString(std::move(error)))), texts);
    return false;
  }
  for (const char *argument : expanded)
    onText(wrap(StringRef(argument)), texts);
  return true;
}

void rcirWriteModule(LLVMModuleRef module, bool asBitcode,
                     MlirStringCallback onOutput, void *output) {
  CallbackStream stream(onOutput, output);
  if (asBitcode)
    WriteBitcodeToFile(*unwrap(module), stream);
  else
    unwrap(module)->print(stream, nullptr);
}
}
