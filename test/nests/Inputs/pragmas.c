#define EACH(i) for (int i = 0; i < n; i++)

void width(int n, const float *x, float *y) {
#pragma clang loop vectorize_width(2) interleave_count(3)
  EACH(i) y[i] = x[i] + 1;
}

void off(int n, const float *x, float *y) {
#pragma clang loop vectorize(disable)
  EACH(i) y[i] = x[i] + 1;
}

void jam(int n, float a[n][n], const float *x) {
#pragma unroll_and_jam(3)
  EACH(i) EACH(j) a[i][j] = x[j];
}

void parts(int n, int *total, const float *x, float *y) {
#pragma clang loop distribute(enable)
  EACH(i) total[i + 1] = total[i] + i, y[i] = x[i] * 2;
}

void simd(int n, const int *to, const float *x, float *y) {
#pragma omp simd simdlen(4)
  EACH(i) y[to[i]] += x[i];
}

void serial(int n, float *y) {
#pragma clang loop vectorize(enable)
  EACH(i) y[i + 1] = y[i] * y[i];
}

void diagonal(int n, float a[n][n + 1]) {
#pragma unroll_and_jam
  EACH(i) EACH(j) a[i + 1][j] = a[i][j + 1];
}

void then_unroll(int n, const float *x, float *y) {
#pragma clang loop vectorize_width(4) interleave_count(1) unroll_count(2)
  EACH(i) y[i] = x[i] + 1;
}
