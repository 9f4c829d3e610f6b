// A CUDA and HIP runtime that does nothing, so that only generated code is counted.
// Nothing is read from the arguments, so the functions declare none.

static void *handle;

#define IDLE(name) int name(void) { return 0; }
#define RUNTIME(x)                                          \
  void *__##x##RegisterFatBinary(void) { return &handle; }  \
  IDLE(__##x##RegisterFunction)                             \
  IDLE(__##x##RegisterVar)                                  \
  IDLE(__##x##UnregisterFatBinary)                          \
  IDLE(__##x##PushCallConfiguration)                        \
  IDLE(__##x##PopCallConfiguration)                         \
  IDLE(x##LaunchKernel)

RUNTIME(cuda)
RUNTIME(hip)
IDLE(__cudaRegisterFatBinaryEnd)
