#include "types.h"

extern "C" __global__ void spread(PARAMETERS) {
  *out++ = flag, *out++ = byte, *out++ = long(wide >> 64), *out++ = long(wide), *out++ = quad.w;
  *out++ = packed.count, *out++ = nested.inner.y, *out++ = nested.tail[2], *out++ = size.z, *out++ = last;
}
