// Passes written in Rust, known by name and with options. The C API can only
// create anonymous ones.

#include "mlir/Pass/Pass.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassRegistry.h"
#include <list>

using namespace mlir;

// Strings that a definition refers to live as long as the process.
struct RcirPassOption {
  MlirStringRef name, help;
  bool isList, isSwitch;
};

struct RcirPassSetting {
  MlirStringRef name, value;
};

struct RcirPassDefinition {
  MlirStringRef name, help;
  const RcirPassOption *options;
  size_t optionCount;
  void (*addDialects)(MlirDialectRegistry);
  bool (*run)(MlirOperation, const RcirPassSetting *, size_t);
};

namespace {
class RustPass : public OperationPass<ModuleOp> {
public:
  RustPass(const RcirPassDefinition &definition, TypeID id)
      : OperationPass(id), definition(definition) {
    for (const RcirPassOption &option :
         ArrayRef(definition.options, definition.optionCount)) {
      llvm::cl::desc help(unwrap(option.help));
      if (option.isList)
        lists.emplace_back(*this, unwrap(option.name), help);
      else
        scalars.emplace_back(*this, unwrap(option.name), help,
                             option.isSwitch ? llvm::cl::ValueOptional
                                             : llvm::cl::ValueRequired);
    }
  }

  StringRef getName() const override { return unwrap(definition.name); }
  StringRef getArgument() const override { return unwrap(definition.name); }
  StringRef getDescription() const override { return unwrap(definition.help); }

  void getDependentDialects(DialectRegistry &registry) const override {
    definition.addDialects(wrap(&registry));
  }

  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<RustPass>(definition, getTypeID());
  }

  void runOnOperation() override {
    SmallVector<RcirPassSetting> settings;
    for (auto &option : scalars)
      if (option.hasValue())
        settings.push_back({wrap(option.ArgStr), wrap(StringRef(option))});
    for (auto &option : lists)
      for (const std::string &value : option)
        settings.push_back({wrap(option.ArgStr), wrap(StringRef(value))});
    if (!definition.run(wrap(getOperation().getOperation()), settings.data(),
                        settings.size()))
      signalPassFailure();
  }

private:
  RcirPassDefinition definition;
  std::list<Option<std::string>> scalars;
  std::list<ListOption<std::string>> lists;
};
} // namespace

extern "C" void rcirRegisterPass(const RcirPassDefinition *definition) {
  static TypeIDAllocator ids;
  registerPass([definition = *definition, id = ids.allocate()] {
    return std::make_unique<RustPass>(definition, id);
  });
}
