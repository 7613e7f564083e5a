// The two plain products of dense/algebra.c and everyday/arrays.c, at the same sizes, by a tuned library.
#include <cblas.h>

#include "timed.h"

int main(void) {
  int most = 640 * 640;
  double *a = FILLED(double, most), *b = FILLED(double, most), *c = FILLED(double, most);
  float *f = FILLED(float, most), *g = FILLED(float, most), *h = FILLED(float, most);
  openblas_set_num_threads(1);
  for (int round = 0; round < 2; round++) {  // the first call also sets the library's buffers up
    TIMED("scaled-product", cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 510, 630, 570, 1.25, a, 570, b, 630, 1, c, 630), c, 8);
    TIMED("matmul", cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 530, 570, 610, 1, f, 610, g, 570, 0, h, 570), h, 4);
  }
}
