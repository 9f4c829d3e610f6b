__device__ int factor;
__device__ int scaled(int value) { return factor * value; }

extern "C" __global__ void set_factor(int value) { factor = value; }
