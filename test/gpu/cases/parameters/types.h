#include <stdbool.h>
#include <vector_types.h>

typedef struct __attribute__((packed)) {
  char tag;
  int count;
} Packed;

typedef struct {
  short tag;
  float4 inner;
  double tail[3];
} Nested;

#define PARAMETERS                                                                                 \
  double *out, bool flag, unsigned char byte, __int128 wide, float4 quad, Packed packed,           \
      Nested nested, dim3 size, signed char last
