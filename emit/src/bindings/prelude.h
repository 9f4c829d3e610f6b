#ifndef RCIR_LAUNCH_CONFIG_DEFINED
#define RCIR_LAUNCH_CONFIG_DEFINED

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

/* Each NAME_launch takes this and the kernel's arguments, and returns the runtime's status: 0 if
   the kernel was queued. NAME_handle gives the kernel as cudaFuncSetAttribute and the like take it. */
typedef struct {
  uint32_t grid[3], block[3];
  size_t shared_bytes;
  void *stream;
  uint32_t cluster[3], flags; /* all zero: an ordinary launch */
} rcir_launch_config;

/* A flag: all blocks run at once, and can wait for each other. */
#define RCIR_LAUNCH_COOPERATIVE 1u

#if defined(__cplusplus) && __cplusplus >= 201103L
#define RCIR_ASSERT(condition) static_assert(condition, "the layout differs from the device's")
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define RCIR_ASSERT(condition) _Static_assert(condition, "the layout differs from the device's")
#else
#define RCIR_ASSERT(condition) extern char rcir_layout_is_as_on_the_device[(condition) ? 1 : -1]
#endif

#ifdef _MSC_VER
#define RCIR_ALIGNED(bytes) __declspec(align(bytes))
#else
#define RCIR_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

#if defined(__GNUC__) && __GNUC__ >= 8
#define RCIR_PACKED_BEGIN _Pragma("pack(push, 1)") _Pragma("GCC diagnostic push") \
  _Pragma("GCC diagnostic ignored \"-Wpacked-not-aligned\"")
#define RCIR_PACKED_END _Pragma("GCC diagnostic pop") _Pragma("pack(pop)")
#else
#define RCIR_PACKED_BEGIN _Pragma("pack(push, 1)")
#define RCIR_PACKED_END _Pragma("pack(pop)")
#endif

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 rcir_int128;
__extension__ typedef unsigned __int128 rcir_uint128;
#endif

#endif
