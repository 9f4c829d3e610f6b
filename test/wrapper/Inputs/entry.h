// An entry of the linker's offload table, as LLVM 22 lays it out.
#include <stdint.h>

enum { CUDA = 2, HIP = 4 };
enum { PLAIN, MANAGED, SURFACE, TEXTURE };

struct Entry {
  uint64_t reserved;
  uint16_t version, runtime;
  uint32_t flags;
  const void *address;
  const char *name;
  uint64_t size, data;
  const void *auxiliary;
};

#define ENTRY(symbol, ...)                                                        \
  __attribute__((section("llvm_offload_entries"), used, retain, aligned(8)))      \
  static const struct Entry symbol = {.version = 1, __VA_ARGS__}
