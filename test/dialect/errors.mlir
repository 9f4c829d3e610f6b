// RUN: rcir-opt --split-input-file --verify-diagnostics %s

// expected-error @below {{takes only one of 'file', 'bytes' and 'external'}}
rcir.fatbin @gpu cuda file "a" bytes "b"

// -----

// expected-error @below {{takes 'between' only after 'file'}}
rcir.fatbin @gpu cuda between "a" and "b"

// -----

// expected-error @below {{takes a symbol's name only after 'external'}}
rcir.fatbin @gpu cuda "symbol"

// -----

// expected-error @below {{takes an id only after 'relocatable'}}
rcir.fatbin @gpu cuda external "symbol" "id"

// -----

// expected-error @below {{needs 'file' or 'bytes' for OpenMP}}
rcir.fatbin @gpu openmp

// -----

// expected-error @below {{takes neither an id nor 'between' for OpenMP}}
rcir.fatbin @gpu openmp bytes "" relocatable "id"

// -----

// expected-error @below {{cannot be both 'relocatable' and 'entry_table'}}
rcir.fatbin @gpu cuda bytes "" relocatable entry_table

// -----

// expected-error @below {{must be 'external' to be 'relocatable' for HIP}}
rcir.fatbin @gpu hip bytes "" relocatable

// -----

// expected-error @below {{expected string or keyword containing one of the following enum values}}
rcir.fatbin @gpu metal

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot use the name}}
rcir.kernel @k in @gpu as "two\nlines" : () -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot use the name}}
rcir.kernel @llvm.trap in @gpu : () -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{has results, which a kernel cannot return}}
rcir.kernel @k in @gpu : () -> i32

// -----

// expected-error @below {{refers to '@nowhere', but no 'rcir.fatbin' has that name}}
rcir.kernel @k in @nowhere : () -> ()

// -----

// expected-note @below {{'@gpu' is declared here}}
llvm.func @gpu()
// expected-error @below {{which is not an 'rcir.fatbin'}}
rcir.kernel @k in @gpu : () -> ()

// -----

// expected-note @below {{'@gpu' is declared here}}
rcir.fatbin @gpu openmp bytes ""
// expected-error @below {{cannot refer to an OpenMP image}}
rcir.kernel @k in @gpu : () -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot take parameter #1: C has no type for 'index'}}
rcir.kernel @k in @gpu : (i32, index) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{C has no type for 'i24'}}
rcir.kernel @k in @gpu : (i24) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{C has no type for 'f80'}}
rcir.kernel @k in @gpu : (!llvm.struct<(i32, f80)>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{C has no type for}}
rcir.kernel @k in @gpu : (!llvm.struct<"hidden", opaque>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{C passes an array by value only inside a struct}}
rcir.kernel @k in @gpu : (!llvm.array<4 x i32>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it has an array of no elements}}
rcir.kernel @k in @gpu : (!llvm.struct<(array<0 x i32>)>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{'!rcir.opaque' must be a whole parameter}}
rcir.kernel @k in @gpu : (!llvm.struct<(!rcir.opaque<8, 8>)>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{a vector needs 2 or more numbers in at most 64 bytes}}
rcir.kernel @k in @gpu : (vector<32xf32>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the alignment 4 is below the type's own, 8}}
rcir.kernel @k in @gpu : (!rcir.aligned<i64, 4>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the alignment 24 is not a power of two}}
rcir.kernel @k in @gpu : (!rcir.aligned<i64, 24>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the size 12 is not a positive multiple of the alignment 8}}
rcir.kernel @k in @gpu : (!rcir.opaque<12, 8>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{has more than 32764 bytes of parameters}}
rcir.kernel @k in @gpu : (!llvm.struct<(array<32765 x i8>)>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it has more than 1099511627776 bytes}}
rcir.kernel @k in @gpu : (!llvm.struct<(array<4000000000 x array<4000000000 x i64>>)>) -> ()

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it is nested more than 64 deep}}
rcir.kernel @k in @gpu : (!llvm.struct<"self", (struct<"self">)>) -> ()

// -----

!a = !llvm.struct<(i8, i8, i8, i8, i8, i8, i8, i8)>
!b = !llvm.struct<(!a, !a, !a, !a, !a, !a, !a, !a)>
!c = !llvm.struct<(!b, !b, !b, !b, !b, !b, !b, !b)>
!d = !llvm.struct<(!c, !c, !c, !c, !c, !c, !c, !c)>
!e = !llvm.struct<(!d, !d, !d, !d, !d, !d, !d, !d)>
!f = !llvm.struct<(!e, !e, !e, !e, !e, !e, !e, !e)>
rcir.fatbin @gpu cuda
// expected-error @below {{it has more than 65536 members}}
rcir.global device @v in @gpu : !f

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot have this type: C has no type for}}
rcir.global device @v in @gpu : tensor<4xf32>

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{has 'dimensions' exactly when it is a surface or a texture}}
rcir.global surface @v in @gpu : i64

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{can be 'normalized' only as a texture}}
rcir.global surface @v in @gpu dimensions 1 normalized : i64

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{the image holds that of a device variable}}
rcir.global device @v(1 : i32) in @gpu : i32

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{cannot have a value: it is 'extern'}}
rcir.global extern managed @v(1 : i32) in @gpu : i32

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{'f64' is not the type that is needed}}
rcir.global managed @v(1.0 : f64) in @gpu : f32

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it has 3 elements where the type has 4}}
rcir.global managed @v(dense<1> : tensor<3xi32>) in @gpu : !llvm.array<4 x i32>

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it has 1 members where the type has 2}}
rcir.global managed @v([1 : i32]) in @gpu : !llvm.struct<(i32, i32)>

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it has 3 bytes where the type has 4}}
rcir.global managed @v("abc") in @gpu : i32

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{it is not a number, a list or a string}}
rcir.global managed @v(unit) in @gpu : i32

// -----

rcir.fatbin @gpu cuda
// expected-error @below {{only a variable of up to 268435456 bytes can have one}}
rcir.global managed @v(dense<1> : tensor<1000000000xi32>) in @gpu : !llvm.array<1000000000 x i32>

// -----

func.func @f(%n: i32) {
  // expected-error @below {{refers to '@k', but no 'rcir.kernel' has that name}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n)
  return
}

// -----

rcir.fatbin @gpu cuda
// expected-note @below {{'@k' is declared here}}
rcir.kernel @k in @gpu : (f32) -> ()
func.func @f(%n: i32) {
  // expected-error @below {{passes 0 arguments to a kernel that takes 1}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n)
  return
}

// -----

rcir.fatbin @gpu cuda
// expected-note @below {{'@k' is declared here}}
rcir.kernel @k in @gpu : (f32) -> ()
func.func @f(%n: i32, %x: f64) {
  // expected-error @below {{passes 'f64' as argument #0, where the kernel takes 'f32'}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) args(%x : f64)
  return
}

// -----

rcir.fatbin @gpu cuda
// expected-note @below {{'@k' is declared here}}
rcir.kernel @k in @gpu : (f32) -> ()
func.func @f(%n: i32, %x: f32) {
  // expected-error @below {{needs three cluster dimensions}}
  %0 = rcir.launch @k blocks(%n, %n, %n) threads(%n, %n, %n) clusters(%n) args(%x : f32)
  return
}

// -----

// expected-note @below {{'@gpu' is declared here}}
rcir.fatbin @gpu cuda
func.func @f() {
  // expected-error @below {{which is not an 'rcir.kernel'}}
  %0 = rcir.kernel_handle @gpu : !llvm.ptr
  return
}

// -----

func.func @f() {
  // expected-error @below {{no 'rcir.fatbin' has that name}}
  %0 = rcir.fatbin_handle @gpu : !llvm.ptr
  return
}

// -----

rcir.fatbin @gpu cuda
// expected-note @below {{'@k' is declared here}}
rcir.kernel @k in @gpu : (f32) -> ()
func.func @f() {
  // expected-error @below {{which is not an 'rcir.global'}}
  %0 = rcir.global_address @k : !llvm.ptr
  return
}

// -----

rcir.fatbin @gpu cuda
// expected-note @below {{'@v' is declared here}}
rcir.global managed @v in @gpu : i32
llvm.mlir.global @p() : !llvm.ptr {
  // expected-error @below {{cannot be in an initializer}}
  %0 = rcir.global_address @v : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
