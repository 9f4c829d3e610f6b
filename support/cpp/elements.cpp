// MLIR's generic access to what attributes and types are made of, which the C
// API lacks.

#include "mlir/CAPI/IR.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinAttributes.h"

using namespace mlir;

extern "C" {

// A type is given as a type attribute.
void rcirVisitChildren(MlirAttribute attribute,
                       void (*visit)(MlirAttribute, void *), void *data) {
  unwrap(attribute).walkImmediateSubElements(
      [&](Attribute child) { visit(wrap(child), data); },
      [&](Type child) { visit(wrap(TypeAttr::get(child)), data); });
}

void rcirReplaceAttributes(MlirOperation op, const MlirAttribute (*pairs)[2],
                           size_t count) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Attribute found) -> std::optional<Attribute> {
    for (const auto &[from, to] : ArrayRef(pairs, count))
      if (found == unwrap(from))
        return unwrap(to);
    return std::nullopt;
  });
  replacer.recursivelyReplaceElementsIn(unwrap(op), /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}
}
