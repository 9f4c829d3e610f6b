// The device code of unit.mlir. Each unit's image has names of its own, so a trace shows whose kernel ran.
#include "../../Inputs/offload.h"

#define JOIN(unit, name) unit##_##name
#define OWN(unit, name) JOIN(unit, name)

struct Pair {
  int a, b;
};

extern "C" {
__global__ void OWN(UNIT, first)(int) {}
__global__ void OWN(UNIT, second)(int) {}
__global__ void OWN(UNIT, exported)(int) {}
__global__ void OWN(UNIT, launched)(int) {}
__global__ void OWN(UNIT, opaque)(Pair) {}
__global__ void OWN(UNIT, floats)(float, double, int) {}
__global__ void OWN(UNIT, longs)(long, long, long, long, long, long, int) {}
__global__ void OWN(UNIT, mixed)(double, long, int) {}
__global__ void OWN(UNIT, pair)(Pair, int) {}
__global__ void instance(int) {}
__device__ int OWN(UNIT, counter);
}
