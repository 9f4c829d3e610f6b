rcir.fatbin @gpu cuda file "../hello/saxpy.fatbin"
rcir.kernel internal @saxpy in @gpu : (f32, !llvm.ptr, !llvm.ptr, i32) -> ()

llvm.func @puts(!llvm.ptr) -> i32
llvm.mlir.global private constant @message("about to launch\00")

llvm.func @before_launch() {
  %message = llvm.mlir.addressof @message : !llvm.ptr
  llvm.call @puts(%message) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @main() -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.mlir.constant(2.0 : f32) : f32
  %null = llvm.mlir.zero : !llvm.ptr
  %status = rcir.launch @saxpy blocks(%one, %one, %one) threads(%one, %one, %one)
              args(%a, %null, %null, %zero : f32, !llvm.ptr, !llvm.ptr, i32)
  llvm.return %status : i32
}
