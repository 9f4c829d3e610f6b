// RUN: rcir build %s --arch=sm_80 --cuda-path=%{cuda} --emit=image -o %t.fatbin
// RUN: %{cuobjdump} -ptx %t.fatbin | FileCheck %s
// RUN: not rcir build %s --arch=gfx90a -o %t.o 2>&1 | FileCheck %s --check-prefix=AMD

// CHECK: cp.async.cg.shared.global
// CHECK: ldmatrix.sync
// CHECK: mma.sync.aligned.m16n8k8
gpu.module @m {
  gpu.func @k(%in: memref<16x8xf16>, %out: memref<2x2xf16>) workgroup(%tile: memref<16x8xf16, 3>) kernel {
    %c0 = arith.constant 0 : index
    %b = arith.constant dense<1.0> : vector<1x2xf16>
    // AMD: nvgpu.mlir:[[#@LINE+1]]:13: error: 'nvgpu.device_async_copy' has no lowering for 'gfx90a'
    %copy = nvgpu.device_async_copy %in[%c0, %c0], %tile[%c0, %c0], 8 {bypassL1} : memref<16x8xf16> to memref<16x8xf16, 3>
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group
    %a = nvgpu.ldmatrix %tile[%c0, %c0] {numTiles = 2 : i32, transpose = false} : memref<16x8xf16, 3> -> vector<2x2xf16>
    %d = nvgpu.mma.sync(%a, %b, %a) {mmaShape = [16, 8, 8]} : (vector<2x2xf16>, vector<1x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
    vector.transfer_write %d, %out[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xf16>, memref<2x2xf16>
    gpu.return
  }
}
