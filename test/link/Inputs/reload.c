// Opens, uses and closes a library 50 times.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  for (int round = 0; round < 50; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    int (*run)(int) = dlsym(library, "a_run");
    if (run(round) || dlclose(library) || dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD))
      return 1;
  }
  fputs("leaving main\n", stderr);
}
