// saxpy.fatbin is this file, compiled by
//   nvcc -fatbin -gencode arch=compute_80,code=[sm_80,compute_80] saxpy.cu -o saxpy.fatbin
extern "C" __global__ void saxpy(float a, const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}
