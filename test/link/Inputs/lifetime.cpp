// Launches before and after main. This object comes first in the link, so its constructors would run first.
#include "launch.h"
#include <cstdlib>

extern "C" void __device_stub__a_first(int);

static void launch(int value) { CHEVRONS(a_first, value); }

__attribute__((constructor(102))) static void early() { launch(1); }

static struct Global {
  Global() {
    launch(2);
    std::atexit([] { launch(5); });
  }
  ~Global() { launch(4); }
} global;

int main() { std::atexit([] { launch(3); }); }
