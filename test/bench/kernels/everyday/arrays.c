// Loop nests as C programmers write them: flat pointers, sizes known only at run time, no restrict.
#include "../timed.h"

KERNEL void matmul(int n, int m, int p, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < p; j++) {
      float sum = 0;
      for (int k = 0; k < m; k++) sum += a[i * m + k] * b[k * p + j];
      c[i * p + j] = sum;
    }
}

KERNEL void transpose(size_t rows, size_t columns, const double *in, double *out) {
  for (size_t r = 0; r < rows; r++)
    for (size_t c = 0; c < columns; c++) out[c * rows + r] = in[r * columns + c];
}

KERNEL void column_means(int rows, int columns, int stride, const float *table, float *means) {
  for (int c = 0; c < columns; c++) {
    float sum = 0;
    for (int r = 0; r < rows; r++) sum += table[r * stride + c];
    means[c] = sum / rows;
  }
}

KERNEL void convolve(int width, int height, int size, const float *image, const float *weights, float *out) {
  for (int y = 0; y <= height - size; y++)
    for (int x = 0; x <= width - size; x++) {
      float sum = 0;
      for (int v = 0; v < size; v++)
        for (int u = 0; u < size; u++) sum += image[(y + v) * width + x + u] * weights[v * size + u];
      out[y * width + x] = sum;
    }
}

KERNEL void fir(int n, int taps, const double *signal, const double *weights, double *out) {
  for (int i = 0; i < n - taps; i++) {
    out[i] = 0;
    for (int t = 0; t < taps; t++) out[i] += signal[i + t] * weights[t];
  }
}

struct grid { int width, height; float *cells; };

KERNEL void smooth_inside(const struct grid *from, struct grid *to) {
  for (int y = 0; y < from->height; y++)
    for (int x = 0; x < from->width; x++) {
      int at = y * from->width + x;
      if (x == 0 || y == 0 || x == from->width - 1 || y == from->height - 1)
        to->cells[at] = from->cells[at];
      else
        to->cells[at] = (from->cells[at - 1] + from->cells[at + 1] + from->cells[at - from->width] + from->cells[at + from->width]) / 4;
    }
}

KERNEL void grey(size_t pixels, const uint8_t *rgb, uint8_t *out) {
  for (size_t i = 0; i < pixels; i++) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

KERNEL int sum_of_differences(int n, const uint8_t *a, const uint8_t *b) {
  int total = 0;
  for (int i = 0; i < n; i++) total += abs(a[i] - b[i]);
  return total;
}

int main(void) {
  int n = sized(530, 53), m = sized(610, 61), wide = sized(2500, 251), tall = sized(2100, 209), total = 0;
  float *a = FILLED(float, wide * tall), *b = FILLED(float, wide * tall), *c = FILLED(float, wide * tall);
  double *x = FILLED(double, wide * tall), *y = FILLED(double, wide * tall);
  uint8_t *bytes = FILLED(uint8_t, 3 * n * m), *other = FILLED(uint8_t, n * m);
  struct grid from = {m, n, a}, to = {m, n, c};
  TIMED("matmul", matmul(n, m, n + 40, a, b, c), c, n * (n + 40) * sizeof *c);
  TIMED("transpose", transpose(tall, wide, x, y), y, wide * tall * sizeof *y);
  TIMED("column-means", TIMES(i, 4) column_means(tall, wide - 3, wide, a, c), c, wide * sizeof *c);
  TIMED("convolve", convolve(wide, n, hidden(7), a, b, c), c, wide * n * sizeof *c);
  TIMED("fir", fir(n * m, hidden(101), x, x + n * m, y), y, n * m * sizeof *y);
  TIMED("smooth-inside", TIMES(i, 240) smooth_inside(&from, &to), c, n * m * sizeof *c);
  TIMED("grey", TIMES(i, 200) grey(n * m, bytes, other), other, n * m);
  TIMED("differences", TIMES(i, 2000) total ^= sum_of_differences(n * m - i, bytes, other), &total, sizeof total);
}
