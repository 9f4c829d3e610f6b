// RUN: rcir-opt --lower-prepare="sdk-version=11.8 triple=x86_64-linux-gnu" %s | mlir-translate --mlir-to-llvmir | FileCheck %s

rcir.fatbin @gpu cuda bytes "A"
rcir.fatbin @amd hip bytes "B"

// CHECK-DAG: @counter = global i32 0, align 4
// CHECK-DAG: @taps.internal = internal global [16 x float] zeroinitializer, align 16
// CHECK-DAG: @elsewhere = external global i64
// CHECK-DAG: @shared = weak_odr hidden global [16 x i8] zeroinitializer, comdat, align 16
rcir.global device @counter in @gpu : i32
rcir.global internal constant @taps in @gpu as "filter_taps" : !llvm.array<16 x f32>
rcir.global extern device @elsewhere in @gpu : i64
rcir.global weak_odr hidden device @shared in @gpu : !rcir.aligned<i8, 16>
rcir.global managed @pool(7 : i64) in @gpu : ui64
rcir.global surface @canvas in @gpu dimensions 2 : i64

// CHECK-DAG: @limit = externally_initialized global ptr null, align 8
// CHECK-DAG: @limit.managed = internal global i32 5, align 4
// CHECK-DAG: @splat.managed = internal global [6 x i8] c"\01\02\01\02\01\02", align 2
// CHECK-DAG: @pair.managed = internal global [8 x i8] c"\01\00\00\00\00\00\80?", align 4
// CHECK-DAG: @raw.managed = internal global [2 x i8] c"ab", align 2
// CHECK-DAG: @zero.managed = internal global double 0.0{{.*}}, align 8
rcir.global managed @limit(5 : i32) in @amd : i32
rcir.global managed @splat(dense<513> : tensor<3xi16>) in @amd : !llvm.array<3 x i16>
rcir.global managed @pair([true, 1.0 : f32]) in @amd : !llvm.struct<(i1, f32)>
rcir.global managed @raw("ab") in @amd : i16
rcir.global managed @zero in @amd : f64
rcir.global texture @photo in @amd dimensions 3 normalized : !rcir.opaque<88, 8>

// CHECK-LABEL: define ptr @addresses(
// CHECK-NEXT:    [[STORAGE:%.*]] = load ptr, ptr @limit
// CHECK-NEXT:    select i1 %0, ptr [[STORAGE]], ptr @taps.internal
llvm.func @addresses(%which: i1) -> !llvm.ptr {
  %0 = rcir.global_address @limit : !llvm.ptr
  %1 = rcir.global_address @taps : !llvm.ptr
  %2 = llvm.select %which, %0, %1 : i1, !llvm.ptr
  llvm.return %2 : !llvm.ptr
}

// CHECK-LABEL: define internal void @__cuda_register_globals(
// CHECK-NEXT:    @__cudaRegisterVar(ptr %0, ptr @counter, ptr @counter.name, ptr @counter.name, i32 0, i64 4, i32 0, i32 0)
// CHECK-NEXT:    @__cudaRegisterVar(ptr %0, ptr @taps.internal, {{.*}}, i32 0, i64 64, i32 1, i32 0)
// CHECK-NEXT:    @__cudaRegisterVar(ptr %0, ptr @shared, {{.*}}, i32 0, i64 16, i32 0, i32 0)
// CHECK-NEXT:    @__cudaRegisterManagedVar(ptr %0, ptr @pool, ptr @pool.name, ptr @pool.name, i32 0, i64 8, i32 0, i32 0)
// CHECK-NEXT:    @__cudaRegisterSurface(ptr %0, ptr @canvas, {{.*}}, i32 2, i32 0)
// CHECK-LABEL: define internal void @__cuda_module_ctor(
// CHECK:         @__cudaRegisterFatBinaryEnd(
// CHECK:         @__cudaInitModule(
// CHECK:         @llvm.memcpy{{.*}}, ptr @pool.managed, i64 8,
// CHECK-LABEL: define internal void @__hip_register_globals(
// CHECK-NEXT:    @__hipRegisterManagedVar(ptr %0, ptr @limit, ptr @limit.managed, ptr @limit.name, i64 4, i32 4)
// CHECK:         @__hipRegisterTexture(ptr %0, ptr @photo, {{.*}}, i32 3, i32 1, i32 0)
