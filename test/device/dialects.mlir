// Each dialect that device code may use, for both vendors, with and without the optimiser.
// RUN: rcir build %s --arch=sm_80 --cuda-path=%{cuda} --emit=image -o %t.fatbin 2>&1 | count 0
// RUN: %{cuobjdump} -ptx %t.fatbin | FileCheck %s --implicit-check-not=__nv_
// RUN: rcir build %s --arch=sm_80 --cuda-path=%{cuda} -O0 -o %t.o
// RUN: rcir build %s --arch=gfx90a --arch=gfx1030 --rocm-path=%{rocm} --emit=image -o %t.bundle 2>&1 | count 0
// RUN: clang-offload-bundler --unbundle --type=o --input=%t.bundle --output=%t.co --targets=hipv4-amdgcn-amd-amdhsa--gfx90a
// RUN: llvm-nm --undefined-only %t.co | count 0
// RUN: llvm-objdump -d %t.co | FileCheck %s --check-prefix=AMD
// RUN: rcir build %s --arch=gfx90a --rocm-path=%{rocm} -O0 -o %t.o

!tile = memref<4x4xf32, #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>

gpu.module @m {
  // CHECK: .extern .shared .align 16 .b8 __dynamic_shmem__0[];

  // CHECK-LABEL: .entry functions(
  // CHECK: cvt.rzi.f32.f32
  // CHECK: vprintf
  gpu.func @functions(%x: f32, %n: i32) kernel {
    %0 = math.erf %x : f32
    %1 = math.trunc %0 : f32
    %2 = math.fpowi %1, %n : f32, i32
    %3 = math.ctlz %n : i32
    %4 = arith.ceildivsi %n, %3 : i32
    gpu.printf "%f %d\n", %2, %4 : f32, i32
    gpu.return
  }

  // CHECK-LABEL: .entry vectors(
  // CHECK: ld.shared
  // CHECK: mul.rn.f32
  // AMD-LABEL: <vectors>:
  // AMD: ds_read
  gpu.func @vectors(%m: memref<?x?xf32>, %i: index) workgroup(%tile: !tile) kernel {
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    %a = vector.transfer_read %m[%i, %i], %zero : memref<?x?xf32>, vector<2x2xf32>
    vector.transfer_write %a, %tile[%t, %t] {in_bounds = [true, true]} : vector<2x2xf32>, !tile
    gpu.barrier
    %b = vector.transfer_read %tile[%i, %i], %zero {in_bounds = [true, true]} : !tile, vector<2x2xf32>
    %c = vector.contract {
        indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %a : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
    %sum = vector.multi_reduction <add>, %c, %zero [0, 1] : vector<2x2xf32> to f32
    memref.store %sum, %m[%i, %t] : memref<?x?xf32>
    gpu.return
  }

  // CHECK-LABEL: .entry collectives(
  // CHECK-COUNT-5: shfl.sync.bfly
  // CHECK: st.shared
  // AMD-LABEL: <collectives>:
  // AMD-COUNT-6: ds_bpermute
  gpu.func @collectives(%m: memref<?xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %group = gpu.subgroup_id : index
    %bytes = gpu.dynamic_shared_memory : !bytes
    %sums = memref.view %bytes[%c0][] : !bytes to memref<32xf32, #gpu.address_space<workgroup>>
    %part = gpu.subgroup_reduce add %x : (f32) -> f32
    memref.store %part, %sums[%group] : memref<32xf32, #gpu.address_space<workgroup>>
    %all = gpu.all_reduce add %x uniform {} : (f32) -> f32
    %first = memref.load %sums[%c0] : memref<32xf32, #gpu.address_space<workgroup>>
    %both = arith.addf %all, %first : f32
    memref.store %both, %m[%group] : memref<?xf32>
    gpu.return
  }

  func.func private @pick(%m: memref<64xf32>, %i: index) -> f32 {
    %value = memref.load %m[%i] : memref<64xf32>
    return %value : f32
  }

  // CHECK-LABEL: .entry memory(
  // CHECK: __assertfail
  // AMD-LABEL: <memory>:
  // AMD: s_trap
  gpu.func @memory(%m: memref<?xf32>, %i: index, %holds: i1) kernel {
    cf.assert %holds, "it does not hold"
    %own = memref.alloca() : memref<64xf32>
    affine.for %j = 0 to 64 {
      %x = affine.load %m[%j] : memref<?xf32>
      affine.store %x, %own[%j] : memref<64xf32>
    }
    %picked = func.call @pick(%own, %i) : (memref<64xf32>, index) -> f32
    %part = memref.subview %m[%i][4][1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.store %picked, %part[%i] : memref<4xf32, strided<[1], offset: ?>>
    gpu.return
  }
}
