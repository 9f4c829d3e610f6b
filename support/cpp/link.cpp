// Linking of bitcode, and facts about AMD's processors, which LLVM's C API lacks.

#include "mlir/CAPI/Support.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

extern "C" {

// Gives nothing if the bitcode does not say.
void rcirBitcodeProducer(MlirStringRef bitcode, MlirStringCallback onText,
                         void *text) {
  if (auto producer = expectedToOptional(
          getBitcodeProducerString(MemoryBufferRef(unwrap(bitcode), ""))))
    onText(wrap(StringRef(*producer)), text);
}

// Consumes `library`. Errors go to the context's handler.
void rcirLinkNeeded(LLVMModuleRef module, LLVMModuleRef library) {
  std::unique_ptr<Module> source(unwrap(library));
  if (Error error = source->materializeMetadata())
    return source->getContext().emitError(toString(std::move(error)));
  StripDebugInfo(*source);
  while (!source->named_metadata_empty())
    source->eraseNamedMetadata(&*source->named_metadata_begin());
  Linker::linkModules(*unwrap(module), std::move(source),
                      Linker::LinkOnlyNeeded);
}

void rcirAmdProcessors(MlirStringCallback onName, void *names) {
  SmallVector<StringRef> all;
  AMDGPU::fillValidArchListAMDGCN(all);
  for (StringRef name : all)
    onName(wrap(name), names);
}

struct RcirAmdProcessor {
  unsigned major, minor, stepping;
  bool hasXnack, hasSramecc;
};

RcirAmdProcessor rcirAmdProcessor(MlirStringRef name) {
  AMDGPU::IsaVersion isa = AMDGPU::getIsaVersion(unwrap(name));
  unsigned has = AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(unwrap(name)));
  return {isa.Major, isa.Minor, isa.Stepping, (has & AMDGPU::FEATURE_XNACK) != 0,
          (has & AMDGPU::FEATURE_SRAMECC) != 0};
}
}
