cmake_minimum_required(VERSION 3.20)
project(saxpy C)

find_package(Rcir REQUIRED)
# libcudart, or librcir_trace.so to run without a GPU.
find_library(GPU_RUNTIME cudart REQUIRED)

rcir_add_library(hello ../hello/hello.mlir)
target_link_libraries(hello INTERFACE ${GPU_RUNTIME})

add_executable(saxpy ../hello/main.c)
target_link_libraries(saxpy PRIVATE hello)
