__device__ int total = 2;
__constant__ int taps[4];

extern "C" __global__ void accumulate(int index) { total += taps[index]; }
