// Scales each rank's numbers, then leaves their sum on every rank, in one kernel.
// The declarations come from `rcir import libnccl_device.bc`, for NCCL 2.32.7.

// NCCL's opaque storage. Only its header, nccl_device_ir.h, states these sizes.
!comm = !llvm.struct<"DevComm", (array<31 x i64>)>
!coop = !llvm.array<3 x i64>
!barrier = !llvm.array<10 x i64>

gpu.module @all_reduce {
  llvm.func @ncclIrDevCommLsaRank(!llvm.ptr) -> i32
  llvm.func @ncclIrDevCommLsaSize(!llvm.ptr) -> i32
  llvm.func @ncclIrGetLocalPointer(!llvm.ptr, i64) -> !llvm.ptr
  llvm.func @ncclIrGetLsaPointer(!llvm.ptr, i64, i32) -> !llvm.ptr
  llvm.func @ncclIrCoopInitCta(!llvm.ptr)
  llvm.func @ncclIrLsaBarrierSessionInitLsa(!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, i1)
  llvm.func @ncclIrLsaBarrierSessionSync(!llvm.ptr, !llvm.ptr, i32)
  llvm.func @ncclIrLsaBarrierSessionDestroy(!llvm.ptr)

  // `window` holds `count` floats on each rank. All ranks launch the same grid, and the
  // communicator has a barrier for each block.
  gpu.func @scale_all_reduce(%comm: !llvm.ptr {llvm.byval = !comm}, %window: !llvm.ptr,
                             %count: index, %scale: f32) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %start = arith.constant 0 : i64
    %zero = arith.constant 0.0 : f32
    %no_multimem = arith.constant false
    // cuda::memory_order_acq_rel
    %acq_rel = arith.constant 4 : i32

    %block = gpu.block_id x
    %first = gpu.global_id x
    %threads = gpu.block_dim x
    %blocks = gpu.grid_dim x
    %stride = arith.muli %blocks, %threads : index

    %coop = llvm.alloca %c1 x !coop : (i32) -> !llvm.ptr
    %barrier = llvm.alloca %c1 x !barrier : (i32) -> !llvm.ptr
    %barrier_index = arith.index_cast %block : index to i32
    llvm.call @ncclIrCoopInitCta(%coop) : (!llvm.ptr) -> ()
    llvm.call @ncclIrLsaBarrierSessionInitLsa(%barrier, %coop, %comm, %barrier_index, %no_multimem)
        : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, i1) -> ()

    %own = llvm.call @ncclIrGetLocalPointer(%window, %start) : (!llvm.ptr, i64) -> !llvm.ptr
    scf.for %i = %first to %count step %stride {
      %at = arith.index_cast %i : index to i64
      %element = llvm.getelementptr %own[%at] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %value = llvm.load %element : !llvm.ptr -> f32
      %scaled = arith.mulf %value, %scale : f32
      llvm.store %scaled, %element : f32, !llvm.ptr
    }

    // The barrier joins only the blocks with this number, one on each rank. That is enough,
    // because below a block touches only the elements that those blocks scaled.
    llvm.call @ncclIrLsaBarrierSessionSync(%barrier, %coop, %acq_rel) : (!llvm.ptr, !llvm.ptr, i32) -> ()

    // The ranks take the block's rounds in turn, so that one thread in all sums each element.
    %rank = llvm.call @ncclIrDevCommLsaRank(%comm) : (!llvm.ptr) -> i32
    %ranks = llvm.call @ncclIrDevCommLsaSize(%comm) : (!llvm.ptr) -> i32
    %turn = arith.index_cast %rank : i32 to index
    %turns = arith.index_cast %ranks : i32 to index
    %skipped = arith.muli %turn, %stride : index
    %own_first = arith.addi %first, %skipped : index
    %own_stride = arith.muli %turns, %stride : index
    scf.for %i = %own_first to %count step %own_stride {
      %at = arith.index_cast %i : index to i64
      %sum = scf.for %peer = %c0 to %ranks step %c1 iter_args(%partial = %zero) -> f32 : i32 {
        %theirs = llvm.call @ncclIrGetLsaPointer(%window, %start, %peer) : (!llvm.ptr, i64, i32) -> !llvm.ptr
        %element = llvm.getelementptr %theirs[%at] : (!llvm.ptr, i64) -> !llvm.ptr, f32
        %value = llvm.load %element : !llvm.ptr -> f32
        %next = arith.addf %partial, %value : f32
        scf.yield %next : f32
      }
      scf.for %peer = %c0 to %ranks step %c1 : i32 {
        %theirs = llvm.call @ncclIrGetLsaPointer(%window, %start, %peer) : (!llvm.ptr, i64, i32) -> !llvm.ptr
        %element = llvm.getelementptr %theirs[%at] : (!llvm.ptr, i64) -> !llvm.ptr, f32
        llvm.store %sum, %element : f32, !llvm.ptr
      }
    }

    // No rank's kernel may end while another still writes to its window.
    llvm.call @ncclIrLsaBarrierSessionSync(%barrier, %coop, %acq_rel) : (!llvm.ptr, !llvm.ptr, i32) -> ()
    llvm.call @ncclIrLsaBarrierSessionDestroy(%barrier) : (!llvm.ptr) -> ()
    gpu.return
  }
}
