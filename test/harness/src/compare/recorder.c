// Prints the runtime calls of a random program under qemu-user, where the tracing runtime is not
// available. It brings its own start-up code, so that no C library for the target is needed.
#include <stddef.h>

#define CUDA_AND_HIP(result, prefix, name, params, ...)                                            \
  result prefix##cuda##name params { put(__func__); __VA_ARGS__ }                                  \
  result prefix##hip##name params { put(__func__); __VA_ARGS__ }

static long system_call(long linux_aarch64, long linux_ppc64, long a, long b, long c) {
#ifdef __aarch64__
  register long number __asm__("x8") = linux_aarch64, r0 __asm__("x0") = a;
  register long r1 __asm__("x1") = b, r2 __asm__("x2") = c;
  __asm__ volatile("svc 0" : "+r"(r0) : "r"(number), "r"(r1), "r"(r2) : "memory");
#else
  register long number __asm__("r0") = linux_ppc64, r0 __asm__("r3") = a;
  register long r1 __asm__("r4") = b, r2 __asm__("r5") = c;
  __asm__ volatile("sc" : "+r"(r0), "+r"(number), "+r"(r1), "+r"(r2)
                   : : "memory", "cr0", "ctr", "xer", "r6", "r7", "r8", "r9", "r10", "r11", "r12");
#endif
  return r0;
}

void *memcpy(void *to, const void *from, size_t size) {
  while (size--)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = byte;
  return to;
}

static char output[1 << 16], *output_end = output;

static void put(const char *text) {
  while (*text)
    *output_end++ = *text++;
  if (output_end[-1] == '\n') {
    system_call(/* write */ 64, 4, 1, (long)output, output_end - output);
    output_end = output;
  }
}

static void put_hex(size_t value, int digits) {
  while (digits--)
    *output_end++ = "0123456789abcdef"[value >> 4 * digits & 15];
}

static void put_number(size_t value) { put(" "), put_hex(value, 16); }

static void (*exit_handler)(void);
int atexit(void (*handler)(void)) { return exit_handler = handler, 0; }

int main(void);
extern void (*const __init_array_start[])(void), (*const __init_array_end[])(void);

void _start(void) {
  for (void (*const *constructor)(void) = __init_array_start; constructor != __init_array_end;)
    (*constructor++)();
  int status = main();
  exit_handler();
  system_call(/* exit */ 93, 1, status, 0, 0);
}

static struct Symbol {
  const void *key;
  const char *name;
  size_t size;
} symbols[1024], *symbols_end = symbols;
static void *handle;

static void put_handle(void **given) { put(given == &handle ? " image" : " WRONG HANDLE"); }

static void add(void **given, const void *key, const char *name, const char *again, size_t size) {
  put_handle(given), put(" "), put(name), put(" "), put(again), put_number(size);
  *symbols_end++ = (struct Symbol){key, name, size};
}

static struct Symbol *find(const void *key) {
  for (struct Symbol *symbol = symbols; symbol != symbols_end; ++symbol)
    if (symbol->key == key)
      return symbol;
  __builtin_trap();
}

struct Wrapper {
  unsigned magic, version;
  const char *image, *unused;
};

CUDA_AND_HIP(void **, __, RegisterFatBinary, (struct Wrapper *wrapper),
  put_number(wrapper->magic), put_number(wrapper->version), put_number((size_t)wrapper->unused);
  size_t checksum = 0;
  for (int index = 0; index < 64; ++index)
    checksum = checksum * 31 + wrapper->image[index];
  put_number(checksum), put("\n");
  return &handle;)
CUDA_AND_HIP(void, __, RegisterFatBinaryEnd, (void **given), put_handle(given), put("\n");)
CUDA_AND_HIP(void, __, UnregisterFatBinary, (void **given), put_handle(given), put("\n");)

CUDA_AND_HIP(int, __, RegisterFunction,
  (void **given, void *key, char *name, char *again, unsigned thread_limit,
   size_t thread, size_t block_index, size_t block, size_t grid, size_t warp),
  add(given, key, name, again, 0), put(" "), put_hex(thread_limit, 8);
  put_number(thread | block_index | block | grid | warp), put("\n");
  return 0;)

CUDA_AND_HIP(void, __, RegisterVar,
  (void **given, void *key, char *name, char *again, int external, size_t size, int constant, int global),
  add(given, key, name, again, size);
  put_number(external), put_number(constant), put_number(global), put("\n");)

// The initial value serves as the variable's storage.
void __hipRegisterManagedVar(void **given, void **slot, void *value, char *name, size_t size, int align) {
  put(__func__), add(given, *slot = value, name, name, size), put_number(align), put("\n");
}

CUDA_AND_HIP(int, , GetSymbolSize, (size_t *size, void *key),
  put("\n");
  return *size = find(key)->size, 0;)

typedef struct {
  unsigned x, y, z;
} dim3;

static struct {
  dim3 grid, block;
  size_t shared, stream;
} pushed;

int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, size_t stream) {
  return pushed = (__typeof__(pushed)){grid, block, shared, stream}, 0;
}

int __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, size_t *stream) {
  *grid = pushed.grid, *block = pushed.block, *shared = pushed.shared, *stream = pushed.stream;
  return 0;
}

__typeof__(__cudaPushCallConfiguration) __hipPushCallConfiguration
    __attribute__((alias("__cudaPushCallConfiguration")));
__typeof__(__cudaPopCallConfiguration) __hipPopCallConfiguration
    __attribute__((alias("__cudaPopCallConfiguration")));

// For each kernel in the order of registration, ending with 0.
extern const int *const parameter_sizes[];

CUDA_AND_HIP(int, , LaunchKernel,
  (void *key, dim3 grid, dim3 block, unsigned char **args, size_t shared, size_t stream),
  struct Symbol *kernel = find(key);
  put(" "), put(kernel->name);
  put_number(grid.x), put_number(grid.y), put_number(grid.z);
  put_number(block.x), put_number(block.y), put_number(block.z);
  put_number(shared), put_number(stream), put(" args=(");
  const int *sizes = parameter_sizes[kernel - symbols];
  for (int index = 0; sizes[index]; ++index) {
    put(index ? ", {" : "{");
    for (int byte = 0; byte < sizes[index]; ++byte)
      put_hex(args[index][byte], 2);
    put("}");
  }
  put(")\n");
  return 0;)

// Launchers refer to these, and no random program asks for them.
void cudaLaunchKernelExC(void) { __builtin_trap(); }
void hipLaunchCooperativeKernel(void) { __builtin_trap(); }
