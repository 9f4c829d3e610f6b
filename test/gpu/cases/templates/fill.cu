template <class T> __global__ void fill(T *place, T value) { *place = value; }
template __global__ void fill(int *, int);
