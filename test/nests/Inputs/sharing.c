// What the copies of a jammed or fused body share.
#define EACH(i, from, to) for (long i = from; i < to; i++)

void left_to_right(long n, long m, float a[restrict n][n]) {
  EACH(k, 0, m) EACH(r, 0, n) EACH(s, m, n) a[r][s] -= a[r][k];
}

void overlapping(long n, long m, float a[restrict n][n]) {
  EACH(r, 0, n) EACH(k, 0, m) a[r][3] -= a[r][k];
}

void skip_zeros(long n, const float *restrict x, const float *restrict a, float *restrict y) {
  EACH(k, 0, n) if (x[k] != 0) EACH(i, 0, n) y[i] += x[k] * a[k * n + i];
}

void sweeps(long steps, long n, double *a, double *b) {
  EACH(t, 0, steps) {
    EACH(i, 1, n - 1) b[i] = (a[i - 1] + a[i] + a[i + 1]) * 0.3;
    EACH(j, 1, n - 1) a[j] = (b[j - 1] + b[j] + b[j + 1]) * 0.3;
  }
}
