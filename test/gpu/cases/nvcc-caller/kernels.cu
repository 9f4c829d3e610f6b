#include "kernels.cuh"

__global__ void plain(double *sum, short value) { atomicAdd(sum, value); }

__global__ void shape::area(double *sum, float4 corners, Box box) {
  *sum += (corners.z - corners.x) * (corners.w - corners.y) + box.scale * box.width * box.height;
}

template <class T> __global__ void add(double *sum, T value) { *sum += value; }
template __global__ void add(double *, int);
