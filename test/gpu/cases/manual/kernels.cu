__managed__ int calls = 40;

extern "C" __global__ void count() { calls += 1; }
