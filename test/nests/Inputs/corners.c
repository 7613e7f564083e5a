// Nests in which two features meet.
#include <stdio.h>

// The clamped load reads the cell that also holds the size.
__attribute__((noinline)) void size_in_window(const int *x, int *y, int rows) {
  for (int r = 0; r < rows; r++)
    for (int i = 0; i < x[0]; i++) y[r * 64 + i] = x[i > 3 ? i - 3 : 0];
}

// The trips of k share no memory, but their sum has an order.
void promised(int n, float a[restrict n][n], float *restrict sums) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma clang loop vectorize(assume_safety)
    for (int k = 0; k < n; k++) sum += a[i][k];
    sums[i] = sum;
  }
}

int main(void) {
  int x[40], y[128];
  volatile int rows = 2;
  for (int i = 0; i < 40; i++) x[i] = 40 - i;
  size_in_window(x, y, rows);
  printf("%d %d %d\n", y[2], y[64 + 4], y[64 + 39]);
}
