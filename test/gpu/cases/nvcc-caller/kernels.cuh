struct Box {
  double scale;
  int width, height;
};

extern "C" __global__ void plain(double *sum, short value);
namespace shape {
__global__ void area(double *sum, float4 corners, Box box);
}
template <class T> __global__ void add(double *sum, T value);
