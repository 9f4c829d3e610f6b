// The device's copy of the global still holds START, so the sum is START + 2 only when the image
// really ran. The host fallback gives 3.
#define JOIN(a, b) a##b
#define NAMED(name, suffix) JOIN(name, suffix)

#pragma omp declare target
int NAMED(global, START) = START;
#pragma omp end declare target

int NAMED(sum, START)(void) {
  int result = 0;
  NAMED(global, START) = 1;
#pragma omp target map(from : result)
  result = NAMED(global, START) + 2;
  return result;
}
