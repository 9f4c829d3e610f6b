// Each thread launches with its own number as both the grid and the argument.
#include "launch.h"
#include <pthread.h>

void __device_stub__a_first(int);
int aa_second_launch(const config *, int);

static void *work(void *argument) {
  unsigned number = (size_t)argument;
  config own = {{number, 1, 1}, {1, 1, 1}};
  for (int round = 0; round < 100; round++) {
    NAME(__, RUNTIME, PushCallConfiguration)(own.grid, own.block, 0, 0);
    __device_stub__a_first(number);
    aa_second_launch(&own, number);
  }
  return 0;
}

int main(void) {
  pthread_t threads[8];
  for (size_t i = 0; i < 8; i++)
    pthread_create(&threads[i], 0, work, (void *)(i + 1));
  for (size_t i = 0; i < 8; i++)
    pthread_join(threads[i], 0);
}
