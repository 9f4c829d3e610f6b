// Registers the generated dialect, and hands verification to Rust.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include "dialect-decls.inc"
#include "enum-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

using namespace mlir;

extern "C" bool rcirVerify(MlirOperation op);
extern "C" bool rcirVerifyUse(MlirOperation user, MlirOperation targetOrNull);

#define VERIFY(Op)                                                             \
  LogicalResult rcir::Op::verify() {                                           \
    return success(rcirVerify(wrap(getOperation())));                          \
  }
#define VERIFY_USE(Op, symbol)                                                 \
  LogicalResult rcir::Op::verifySymbolUses(SymbolTableCollection &tables) {    \
    Operation *target = tables.lookupNearestSymbolFrom(*this, symbol());       \
    return success(rcirVerifyUse(wrap(getOperation()), wrap(target)));         \
  }

VERIFY(FatbinOp)
VERIFY(KernelOp)
VERIFY(GlobalOp)
VERIFY_USE(KernelOp, getFatbinAttr)
VERIFY_USE(GlobalOp, getFatbinAttr)
VERIFY_USE(LaunchOp, getKernelAttr)
VERIFY_USE(KernelHandleOp, getSymbolAttr)
VERIFY_USE(FatbinHandleOp, getSymbolAttr)
VERIFY_USE(GlobalAddressOp, getSymbolAttr)

// An initializer may have no effects, and the verifier keeps the one kind of
// address that is read from memory out of it.
void rcir::GlobalAddressOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!isa_and_nonnull<LLVM::GlobalOp>((*this)->getParentOp()))
    effects.emplace_back(MemoryEffects::Read::get());
}

namespace {
struct AlwaysInline : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void rcir::RcirDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "typedef-defs.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
      >();
  addInterfaces<AlwaysInline>();
}

// Types that the C API cannot take apart.
struct RcirTypeParts {
  enum : uint32_t { Other, Aligned, Opaque, Array } kind;
  MlirType inner;
  uint64_t size, alignment;
};

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Rcir, rcir, rcir::RcirDialect)

RcirTypeParts rcirTypeParts(MlirType wrapped) {
  Type type = unwrap(wrapped);
  if (auto aligned = dyn_cast<rcir::AlignedType>(type))
    return {RcirTypeParts::Aligned, wrap(aligned.getInner()), 0,
            aligned.getAlignment()};
  if (auto opaque = dyn_cast<rcir::OpaqueType>(type))
    return {RcirTypeParts::Opaque, {}, opaque.getSize(), opaque.getAlignment()};
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return {RcirTypeParts::Array, wrap(array.getElementType()),
            array.getNumElements(), 0};
  return {};
}
}
