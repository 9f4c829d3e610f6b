// Calls the function @matmul of kernels.mlir. The same file serves CUDA and HIP.
//
//   rcir build kernels.mlir --arch=sm_90 -o kernels.o
//   cc main.c kernels.o -lcudart       # for gfx90a: -lamdhip64

#include <stdint.h>
#include <stdio.h>

// memref<?x?xf32>, as a function with llvm.emit_c_interface takes it.
typedef struct {
  float *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} matrix;

void _mlir_ciface_matmul(const matrix *a, const matrix *b, const matrix *c);

#define MATRIX(array, rows, columns) (&(matrix){*array, *array, 0, {rows, columns}, {columns, 1}})

// None is a multiple of the tile's 16.
enum { ROWS = 70, DEPTH = 50, COLUMNS = 40 };

int main(void) {
  // Small whole numbers, so that every order of adding gives the same result.
  static float a[ROWS][DEPTH], b[DEPTH][COLUMNS], c[ROWS][COLUMNS];
  for (int k = 0; k < DEPTH; k++) {
    for (int row = 0; row < ROWS; row++)
      a[row][k] = (float)((row + 3 * k) % 7 + 1);
    for (int column = 0; column < COLUMNS; column++)
      b[k][column] = (float)((5 * k + column) % 11 + 1);
  }

  _mlir_ciface_matmul(MATRIX(a, ROWS, DEPTH), MATRIX(b, DEPTH, COLUMNS), MATRIX(c, ROWS, COLUMNS));

  int wrong = 0;
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      float expected = 0;
      for (int k = 0; k < DEPTH; k++)
        expected += a[row][k] * b[k][column];
      wrong += c[row][column] != expected;
    }
  }
  printf("matmul: %d of %d results are wrong\n", wrong, ROWS * COLUMNS);
  return wrong != 0;
}
