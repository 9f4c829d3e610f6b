// Runs all_reduce.mlir on every GPU of this machine, a thread for each, and checks the result.
#include <cuda_runtime_api.h>
#include <nccl.h>
#include <nccl_device.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "all_reduce.h"

// The count divides by nothing, so that the last round of each loop is a partial one.
enum { COUNT = 100003, BLOCKS = 8, THREADS = 256, MOST_RANKS = 128 };
static const float SCALE = 0.5f;

_Static_assert(sizeof(ncclDevComm_t) == sizeof(scale_all_reduce_arg0),
               "all_reduce.mlir was written for another version of NCCL");

static int ranks;
static ncclUniqueId id;
static pthread_barrier_t all_ready;

static void fail(const char *what, const char *why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(1);
}

static void check_cuda(int status, const char *call) {
  if (status != cudaSuccess) fail(call, cudaGetErrorString((cudaError_t)status));
}

static void check_nccl(ncclResult_t status, const char *call) {
  if (status != ncclSuccess) fail(call, ncclGetErrorString(status));
}

#define CUDA(call) check_cuda(call, #call)
#define NCCL(call) check_nccl(call, #call)

// Small whole numbers, so that every sum is exact.
static float input(int rank, int index) { return (float)(index % 251 + 3 * rank); }

static void check_result(const float *values, const ncclDevComm_t *comm) {
  // The kernel sums over the ranks that can load and store each other's memory.
  int first = comm->rank - comm->lsaRank;
  for (int i = 0; i < COUNT; i++) {
    float expected = 0;
    for (int rank = first; rank < first + comm->lsaSize; rank++) expected += SCALE * input(rank, i);
    if (values[i] != expected) {
      fprintf(stderr, "rank %d, element %d: %g, not %g\n", comm->rank, i, values[i], expected);
      exit(1);
    }
  }
}

static void *run_rank(void *argument) {
  int rank = (int)(intptr_t)argument;
  ncclComm_t comm;
  CUDA(cudaSetDevice(rank));
  NCCL(ncclCommInitRank(&comm, ranks, id, rank));
  ncclCommProperties_t properties = NCCL_COMM_PROPERTIES_INITIALIZER;
  NCCL(ncclCommQueryProperties(comm, &properties));
  if (!properties.deviceApiSupport) fail("NCCL", "these GPUs do not support the device API");

  size_t bytes = COUNT * sizeof(float);
  void *buffer;
  ncclWindow_t window;
  NCCL(ncclMemAlloc(&buffer, bytes));
  NCCL(ncclCommWindowRegister(comm, buffer, bytes, &window, NCCL_WIN_COLL_SYMMETRIC));

  ncclDevCommRequirements_t requirements = NCCL_DEV_COMM_REQUIREMENTS_INITIALIZER;
  requirements.lsaBarrierCount = BLOCKS;
  ncclDevComm_t device_comm;
  NCCL(ncclDevCommCreate(comm, &requirements, &device_comm));

  float *values = malloc(bytes);
  if (!values) fail("malloc", "out of memory");
  for (int i = 0; i < COUNT; i++) values[i] = input(rank, i);
  CUDA(cudaMemcpy(buffer, values, bytes, cudaMemcpyHostToDevice));
  CUDA(cudaDeviceSynchronize());

  // A kernel that waits for its peers must not start while they still set up.
  pthread_barrier_wait(&all_ready);
  scale_all_reduce_arg0 by_value;
  memcpy(&by_value, &device_comm, sizeof by_value);
  rcir_launch_config config = {.grid = {BLOCKS, 1, 1}, .block = {THREADS, 1, 1}};
  CUDA(scale_all_reduce_launch(&config, by_value, window, COUNT, SCALE));
  CUDA(cudaMemcpy(values, buffer, bytes, cudaMemcpyDeviceToHost));
  check_result(values, &device_comm);

  free(values);
  NCCL(ncclDevCommDestroy(comm, &device_comm));
  NCCL(ncclCommWindowDeregister(comm, window));
  NCCL(ncclMemFree(buffer));
  NCCL(ncclCommDestroy(comm));
  return NULL;
}

int main(void) {
  CUDA(cudaGetDeviceCount(&ranks));
  if (ranks > MOST_RANKS) ranks = MOST_RANKS;
  NCCL(ncclGetUniqueId(&id));
  pthread_barrier_init(&all_ready, NULL, (unsigned)ranks);

  pthread_t threads[MOST_RANKS];
  for (int rank = 0; rank < ranks; rank++) {
    int error = pthread_create(&threads[rank], NULL, run_rank, (void *)(intptr_t)rank);
    if (error) fail("pthread_create", strerror(error));
  }
  for (int rank = 0; rank < ranks; rank++) pthread_join(threads[rank], NULL);
  printf("%d numbers are right on %d GPU%s\n", COUNT, ranks, ranks == 1 ? "" : "s");
  return 0;
}
