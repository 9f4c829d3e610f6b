// Reaches the kernels of the units a and b in every way that there is.
#include "launch.h"

typedef struct {
  int a, b;
} Pair;

void __device_stub__instance(int);

#define UNIT(u) \
  void __device_stub__##u##_first(int), __device_stub__##u##_second(int); \
  void __device_stub__##u##_floats(float, double, int); \
  void __device_stub__##u##_longs(long, long, long, long, long, long, int); \
  void __device_stub__##u##_mixed(double, long, int); \
  void __device_stub__##u##_pair(Pair, int); \
  DECLARE_KEY(u##_second); \
  int u##u##_first_launch(const config *, int), u##exported_launch(const config *, int); \
  int u##u##_opaque_launch(const config *, const Pair *); \
  int u##u##_pair_launch(const config *, Pair, int); \
  int u##_run(int); \
  const void *u##u##_first_handle(void), *u##exported_handle(void); \
  void *u##u##_counter_address(void); \
  extern int u##_counter; \
  static void use_##u(void) { \
    CHEVRONS(u##_first, 1); \
    CHEVRONS(u##_second, 2); \
    launch_by_key((const void *)&u##_second, 3); \
    u##u##_first_launch(&one, 4); \
    launch_by_key(u##u##_first_handle(), 5); \
    u##exported_launch(&one, 6); \
    launch_by_key(u##exported_handle(), 7); \
    u##_run(8); \
    u##u##_opaque_launch(&one, &(Pair){9, 0}); \
    CHEVRONS(u##_floats, 0, 0, 10); \
    CHEVRONS(u##_longs, 0, 0, 0, 0, 0, 0, 11); \
    CHEVRONS(u##_mixed, 0, 0, 12); \
    CHEVRONS(u##_pair, (Pair){0, 0}, 13); \
    u##u##_pair_launch(&one, (Pair){0, 0}, 14); \
    NAME(, RUNTIME, MemcpyToSymbol)(&u##_counter, &one, 4, 0, 1); \
    NAME(, RUNTIME, MemcpyToSymbol)(u##u##_counter_address(), &one, 4, 0, 1); \
  }

UNIT(a)
UNIT(b)

int main(void) {
  use_a();
  use_b();
  CHEVRONS(instance, 15);
}
