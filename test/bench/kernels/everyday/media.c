// Image and signal code as it is found in applications, and nests that are too small to gain.
#include "../timed.h"

typedef struct { unsigned width, height, pitch; uint8_t *pixels; } image;

KERNEL void edges(const image *in, image *out) {
  for (unsigned y = 1; y + 1 < in->height; y++) {
    const uint8_t *above = in->pixels + (y - 1) * in->pitch, *row = above + in->pitch, *below = row + in->pitch;
    for (unsigned x = 1; x + 1 < in->width; x++) {
      int gx = above[x + 1] + 2 * row[x + 1] + below[x + 1] - above[x - 1] - 2 * row[x - 1] - below[x - 1];
      int gy = below[x - 1] + 2 * below[x] + below[x + 1] - above[x - 1] - 2 * above[x] - above[x + 1];
      int strength = abs(gx) + abs(gy);
      out->pixels[y * out->pitch + x] = strength > 255 ? 255 : strength;
    }
  }
}

KERNEL void dilate(int width, int height, int radius, const uint8_t *in, uint8_t *out) {
  for (int y = radius; y < height - radius; y++)
    for (int x = radius; x < width - radius; x++) {
      uint8_t most = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          if (in[(y + dy) * width + x + dx] > most) most = in[(y + dy) * width + x + dx];
      out[y * width + x] = most;
    }
}

KERNEL void vertical_blur(int width, int height, int taps, const float *weights, const float *in, float *out) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y + taps <= height; y++) {
      float sum = 0;
      for (int t = 0; t < taps; t++) sum += weights[t] * in[(y + t) * width + x];
      out[y * width + x] = sum;
    }
}

KERNEL void halve(int width, int height, const uint16_t *in, uint16_t *out) {
  for (int y = 0; y < height / 2; y++)
    for (int x = 0; x < width / 2; x++) {
      const uint16_t *corner = in + 2 * y * width + 2 * x;
      *out++ = (corner[0] + corner[1] + corner[width] + corner[width + 1] + 2) / 4;
    }
}

KERNEL void autocorrelate(size_t n, size_t lags, const float *x, float *out) {
  for (size_t lag = 0; lag < lags; lag++) {
    float sum = 0;
    for (size_t i = lag; i < n; i++) sum += x[i] * x[i - lag];
    out[lag] = sum;
  }
}

KERNEL void dense_layer(int batch, int ins, int outs, const float *x, const float *weights, const float *bias, float *y) {
  for (int b = 0; b < batch; b++, x += ins)
    for (int o = 0; o < outs; o++) {
      const float *w = weights + o * ins;
      float sum = bias[o];
      for (int i = 0; i < ins; i++) sum += *w++ * x[i];
      *y++ = sum > 0 ? sum : 0;
    }
}

KERNEL void polynomials(int n, int degree, const double *coefficients, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double value = coefficients[degree];
    int d = degree;
    while (d--) value = value * (x[i] - 1.3) + coefficients[d];
    y[i] = value;
  }
}

// Rows that are allocated one by one.
KERNEL void row_pointers(int n, double **a, double **b, double **c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
    }
}

KERNEL void any_product(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

KERNEL void transform_points(int n, const float m[4][4], const float (*in)[4], float (*out)[4]) {
  for (int p = 0; p < n; p++)
    for (int r = 0; r < 4; r++) {
      float sum = 0;
      for (int k = 0; k < 4; k++) sum += m[r][k] * in[p][k];
      out[p][r] = sum;
    }
}

static double **rows(int n) {
  double **all = malloc(n * sizeof *all);
  for (int i = 0; i < n; i++) all[i] = FILLED(double, n);
  return all;
}

int main(void) {
  int width = sized(1283, 83), height = sized(719, 41), area = width * height, n = sized(350, 27), layer = sized(300, 23);
  uint8_t *a = FILLED(uint8_t, area), *b = FILLED(uint8_t, area);
  uint16_t *deep = FILLED(uint16_t, area), *half = FILLED(uint16_t, area);
  float *f = FILLED(float, area), *g = FILLED(float, area), *w = FILLED(float, area);
  double *x = FILLED(double, area), *y = FILLED(double, area), **p = rows(n), **q = rows(n), **r = rows(n);
  image in = {width - 3, height, width, a}, out = {width - 3, height, width, b};
  int three = hidden(3), seven = hidden(7), nineteen = hidden(19);
  TIMED("edges", TIMES(i, 25) edges(&in, &out), b, area);
  TIMED("dilate", TIMES(i, 2) dilate(width, height, three, a, b), b, area);
  TIMED("vertical-blur", TIMES(i, 6) vertical_blur(width, height, hidden(13), w, f, g), g, area * sizeof *g);
  TIMED("halve", TIMES(i, 500) halve(width, height, deep, half), half, area * sizeof *half);
  TIMED("autocorrelate", autocorrelate(area / 4, sized(301, 37), f, g), g, 301 * sizeof *g);
  TIMED("dense-layer", dense_layer(layer, width / 2, layer + 11, f, w, w + 5, g), g, layer * (layer + 11) * sizeof *g);
  TIMED("polynomials", TIMES(i, 5) polynomials(area, hidden(17), x, x, y), y, area * sizeof *y);
  TIMED("row-pointers", row_pointers(n, p, q, r), r[n - 2], n * sizeof(double));
  TIMED("product-3", TIMES(i, 1500000) any_product(three, x + i % 64, x + 99, y), y, 9 * sizeof *y);
  TIMED("product-7", TIMES(i, 200000) any_product(seven, x + i % 64, x + 99, y), y, 49 * sizeof *y);
  TIMED("product-19", TIMES(i, 12000) any_product(nineteen, x + i % 64, x + 99, y), y, 361 * sizeof *y);
  TIMED("transform-points", TIMES(i, 15000) transform_points(height, (void *)w, (void *)f, (void *)g), g, height * 4 * sizeof *g);
}
