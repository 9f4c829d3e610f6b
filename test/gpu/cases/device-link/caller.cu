__device__ int scaled(int value);
__device__ int result;

extern "C" __global__ void apply(int value) { result = scaled(value); }
