// No kernel runs, so the tracing runtime gives the same results as a GPU.
#include "gpu_test.h"
#include <stdint.h>

typedef struct {
  void *allocated, *aligned;
  int64_t offset, sizes_then_strides[6];
} memref;

void _mlir_ciface_fill_all(memref *host, int32_t value);
void _mlir_ciface_fill_others(memref *bytes, memref *halves, memref *doubles);
void _mlir_ciface_fill_part(memref *host, int32_t value);
void _mlir_ciface_copy_part(memref *to, memref *from, int64_t plane);
void _mlir_ciface_fill_registered(memref *host, int32_t value);

#define MEMREF(array, ...) (&(memref){array, array, 0, {__VA_ARGS__}})
#define CUBE(array) MEMREF(array, 4, 5, 6, 30, 6, 1)

int main(void) {
  static const int32_t values[] = {0, -1, 0x01020304, 7};
  for (int n = 0; n < 20; n++) {
    for (int v = 0; v < 4; v++) {
      int32_t row[20];
      for (int i = 0; i < 20; i++)
        row[i] = 99;
      _mlir_ciface_fill_all(MEMREF(row, n, 1), values[v]);
      for (int i = 0; i < 20; i++)
        EXPECT(row[i] == (i < n ? values[v] : 99));
    }
  }

  int8_t bytes[7];
  uint16_t halves[7];
  double doubles[7];
  _mlir_ciface_fill_others(MEMREF(bytes, 7, 1), MEMREF(halves, 7, 1), MEMREF(doubles, 7, 1));
  for (int i = 0; i < 7; i++)
    EXPECT(bytes[i] == -3 && halves[i] == 0x3e00 && doubles[i] == 0.1);

  int32_t cube[120], box[24];
  for (int i = 0; i < 120; i++)
    cube[i] = i;
  _mlir_ciface_copy_part(MEMREF(box, 2, 3, 4, 12, 4, 1), CUBE(cube), 2);
  for (int i = 0; i < 24; i++)
    EXPECT(box[i] == (2 + i / 12) * 30 + (1 + i / 4 % 3) * 6 + 2 + i % 4);

  _mlir_ciface_fill_part(CUBE(cube), 1000);
  for (int i = 0; i < 120; i++) {
    int is_inside = i / 30 >= 1 && i / 6 % 5 % 2 == 0 && (i % 6 == 1 || i % 6 == 3);
    EXPECT(cube[i] == (is_inside ? 1000 : i));
  }

  _mlir_ciface_fill_registered(CUBE(cube), -1);
  for (int i = 0; i < 120; i++)
    EXPECT(cube[i] == -1);
}
