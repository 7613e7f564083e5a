// A nest that each of LLVM's names improves with its one step.
#define EACH(i) for (long i = 0; i < n; i++)

void fusion(long n, const float *restrict x, float *restrict y, float *restrict z) {
  EACH(i) y[i] = x[i] * 2;
  EACH(j) z[j] = y[j] + x[j];
}

void distribute(long n, int *restrict total, const float *restrict x, float *restrict y) {
  EACH(i) total[i + 1] = total[i] + 3, y[i] = x[i] / 7;
}

void jam(long n, const float a[restrict n][n], float *restrict sums) {
  EACH(i) { float sum = 0; EACH(j) sum += a[i][j]; sums[i] = sum; }
}

void tile(long n, const double a[restrict n][n], double b[restrict n][n]) { EACH(i) EACH(j) b[j][i] = a[i][j]; }
