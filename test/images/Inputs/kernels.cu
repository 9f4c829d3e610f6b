// Device code with each kind of parameter and variable, for nvcc and for clang's HIP mode.
#ifdef __HIP__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#endif

struct Sample { char tag; double weight; int count; };
struct Table { char bytes[3000]; };
struct alignas(64) Line { int first; };

__device__ int counter = 3;
__constant__ float taps[16];
__managed__ int limit = 5;
__managed__ short steps[3] = {1, 2, 3};

extern "C" __global__ void saxpy(float a, float *x, int n) {
  x[n] = a * taps[n] + counter + limit + steps[n];
}
__global__ void mix(float *out, char c, Sample s, unsigned u, bool b, long l) {
  *out = c + s.weight + u + b + l;
}
extern "C" __global__ void look_up(Table table, char *out) { *out = table.bytes[7]; }
extern "C" __global__ void aligned(int i, Line line, int *out) { *out = line.first + i; }
extern "C" __global__ void idle() {}
