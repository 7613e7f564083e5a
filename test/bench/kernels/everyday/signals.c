// Sampled data, in the styles of numerical and embedded code.
#include <math.h>
#include "../timed.h"

KERNEL void sigmoid_layer(int batch, int ins, int outs, const float *x, const float *weights, float *y) {
  for (int b = 0; b < batch; b++)
    for (int o = 0; o < outs; o++) {
      float sum = 0;
      for (int i = 0; i < ins; i++) sum += x[b * ins + i] * weights[i * outs + o];
      y[b * outs + o] = 1 / (1 + expf(-0.001f * sum));
    }
}

// Only the outputs that are kept are computed.
KERNEL void decimate(const float *x, const float *end, int factor, int taps, const float *weights, float *y) {
  for (; x < end; x += factor) {
    float sum = 0;
    for (int t = 0; t < taps; t++) sum += x[t] * weights[t];
    *y++ = sum;
  }
}

KERNEL void skip_zeros(int n, const float *a, const float *b, float *c) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      if (b[j * n + k] != 0)
        for (int i = 0; i < n; i++) c[j * n + i] += b[j * n + k] * a[k * n + i];
}

KERNEL void match_block(int width, int height, const uint8_t *frame, const uint8_t *block, int *errors) {
  for (int y = 0; y < height - 16; y++)
    for (int x = 0; x < width - 16; x++) {
      int error = 0;
      for (int v = 0; v < 16; v++)
        for (int u = 0; u < 16; u++) error += abs(frame[(y + v) * width + x + u] - block[v * 16 + u]);
      errors[y * width + x] = error;
    }
}

KERNEL void smooth_again(int passes, int n, float *a, float *b) {
  for (int pass = 0; pass < passes; pass++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i] + a[i + 1]) * 0.3333f;
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i] + b[i + 1]) * 0.3333f;
  }
}

int main(void) {
  int n = sized(451, 37), side = sized(1201, 53), cells = side * side;
  float *f = FILLED(float, cells), *g = FILLED(float, cells), *h = FILLED(float, cells);
  uint8_t *frame = FILLED(uint8_t, cells);
  int *errors = FILLED(int, cells);
  TIMED("sigmoid-layer", sigmoid_layer(n, n + 9, n - 5, f, g, h), h, n * n * sizeof *h);
  TIMED("decimate", TIMES(i, 4) decimate(f, f + cells - 64, hidden(6), hidden(64), g, h), h, cells * sizeof *h);
  TIMED("skip-zeros", TIMES(i, 3) skip_zeros(n, f, g, h), h, n * n * sizeof *h);
  TIMED("match-block", TIMES(i, 2) match_block(side, side, frame, frame + 99, errors), errors, cells * sizeof *errors);
  TIMED("smooth-again", smooth_again(sized(20000, 3), 2 * side, f, g), f, 2 * side * sizeof *f);
}
