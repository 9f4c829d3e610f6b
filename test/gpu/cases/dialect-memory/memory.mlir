// Copies and fills of every layout. Each function changes a device's copy of its argument, and
// copies that back.
!cube = memref<4x5x6xi32>

func.func @fill_all(%host: memref<?xi32>, %value: i32) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %n = memref.dim %host, %c0 : memref<?xi32>
  %device = gpu.alloc(%n) : memref<?xi32, #gpu.address_space<global>>
  gpu.memset %device, %value : memref<?xi32, #gpu.address_space<global>>, i32
  gpu.memcpy %host, %device : memref<?xi32>, memref<?xi32, #gpu.address_space<global>>
  gpu.dealloc %device : memref<?xi32, #gpu.address_space<global>>
  return
}

func.func @fill_others(%bytes: memref<7xi8>, %halves: memref<7xf16>, %doubles: memref<7xf64>)
    attributes {llvm.emit_c_interface} {
  %byte = arith.constant -3 : i8
  %half = arith.constant 1.5 : f16
  %double = arith.constant 0.1 : f64
  %t0 = gpu.wait async
  %a, %t1 = gpu.alloc async [%t0] () : memref<7xi8>
  %b, %t2 = gpu.alloc async [%t1] () : memref<7xf16>
  %c = gpu.alloc host_shared () : memref<7xf64>
  %t3 = gpu.memset async [%t2] %a, %byte : memref<7xi8>, i8
  %t4 = gpu.memset async [%t3] %b, %half : memref<7xf16>, f16
  %t5 = gpu.memset async [%t4] %c, %double : memref<7xf64>, f64
  %t6 = gpu.memcpy async [%t5] %bytes, %a : memref<7xi8>, memref<7xi8>
  %t7 = gpu.memcpy async [%t6] %halves, %b : memref<7xf16>, memref<7xf16>
  %t8 = gpu.dealloc async [%t7] %a : memref<7xi8>
  %t9 = gpu.dealloc async [%t8] %b : memref<7xf16>
  gpu.wait [%t9]
  memref.copy %c, %doubles : memref<7xf64> to memref<7xf64>
  gpu.dealloc %c : memref<7xf64>
  return
}

!every_other = memref<3x3x2xi32, strided<[30, 12, 2], offset: 31>>

func.func @fill_part(%host: !cube, %value: i32) attributes {llvm.emit_c_interface} {
  %device = gpu.alloc() : !cube
  gpu.memcpy %device, %host : !cube, !cube
  %part = memref.subview %device[1, 0, 1] [3, 3, 2] [1, 2, 2] : !cube to !every_other
  gpu.memset %part, %value : !every_other, i32
  gpu.memcpy %host, %device : !cube, !cube
  gpu.dealloc %device : !cube
  return
}

!box = memref<2x3x4xi32, strided<[30, 6, 1], offset: ?>>

func.func @copy_part(%to: memref<2x3x4xi32>, %from: !cube, %plane: index) attributes {llvm.emit_c_interface} {
  %device = gpu.alloc() : !cube
  gpu.memcpy %device, %from : !cube, !cube
  %part = memref.subview %device[%plane, 1, 2] [2, 3, 4] [1, 1, 1] : !cube to !box
  gpu.memcpy %to, %part : memref<2x3x4xi32>, !box
  gpu.dealloc %device : !cube
  return
}

// A fill works only on memory that the device can reach.
func.func @fill_registered(%host: !cube, %value: i32) attributes {llvm.emit_c_interface} {
  %any = memref.cast %host : !cube to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  gpu.memset %host, %value : !cube, i32
  gpu.host_unregister %any : memref<*xi32>
  return
}
