// A library's own use of a kernel whose name another library has too.
#include "launch.h"

void __device_stub__same(int);

void NAME(, UNIT, _use)(int value) { CHEVRONS(same, value); }
