#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
typedef __SIZE_TYPE__ size_t;
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
extern "C" int RUNTIME_LaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
extern "C" int __RUNTIME_PushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
