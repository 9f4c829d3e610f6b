// Rewrites that upstream has as patterns, and in no pass that works
// inside a gpu.module.

#include "mlir/CAPI/IR.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

// Declared here because their headers take long to compile.
namespace mlir {
void populateGpuSubgroupIdPatterns(RewritePatternSet &);
void populateGpuBreakDownSubgroupReducePatterns(RewritePatternSet &, unsigned,
                                                PatternBenefit);
void populateGpuLowerSubgroupReduceToShufflePatterns(RewritePatternSet &,
                                                     unsigned, unsigned,
                                                     PatternBenefit);
void populateGpuLowerClusteredSubgroupReduceToShufflePatterns(
    RewritePatternSet &, unsigned, unsigned, PatternBenefit);
namespace vector {
enum class VectorMultiReductionLowering : uint32_t { InnerParallel };
void populateVectorMultiReductionLoweringPatterns(RewritePatternSet &,
                                                  VectorMultiReductionLowering,
                                                  PatternBenefit);
void populateVectorMaskLoweringPatternsForSideEffectingOps(RewritePatternSet &);
} // namespace vector
} // namespace mlir

using namespace mlir;

extern "C" {

void rcirExpandCollectives(MlirOperation op, unsigned subgroupSize) {
  RewritePatternSet patterns(unwrap(op)->getContext());
  const unsigned shuffleBits = 32;
  populateGpuSubgroupIdPatterns(patterns);
  populateGpuBreakDownSubgroupReducePatterns(patterns, shuffleBits, 2);
  populateGpuLowerSubgroupReduceToShufflePatterns(patterns, subgroupSize,
                                                  shuffleBits, 1);
  populateGpuLowerClusteredSubgroupReduceToShufflePatterns(
      patterns, subgroupSize, shuffleBits, 1);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerParallel, 1);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  // What is left is reported when it finds no lowering.
  (void)applyPatternsGreedily(unwrap(op), std::move(patterns));
}
}
