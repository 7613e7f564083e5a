// Loops that end at a pointer, or move by a step that is known only at run time.
#include <stdint.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))
#define DOT(row) ({ float sum = 0; for (int j = 0; j < n; j++) sum += (row)[j] * x[j]; sum; })

static float cells[4096], x[64], out[256];

KERNEL void below(const float *p, const float *end, int n, float *y) { for (; p < end; p += n) *y++ = DOT(p); }
KERNEL void until(const float *p, const float *end, int n, float *y) { for (; p != end; p += n) *y++ = DOT(p); }
KERNEL void hop(const float *a, int first, int last, int step, int n, float *y) {
  for (int i = first; i <= last; i += step) *y++ = DOT(a + i);
}
KERNEL void back(const float *a, int first, int step, int n, float *y) { for (int i = first; i > 0; i -= step) *y++ = DOT(a + i); }
KERNEL void once(const float *a, long last, long step, int n, float *y) {
  long i = 40;
  do *y++ = DOT(a + i); while ((i += step) < last);
}
// The counter wraps around, and so meets a bound that it has jumped over.
KERNEL void wrapping(const float *a, uint8_t last, uint8_t step, int n, float *y) {
  for (uint8_t i = 0; i != last; i += step) *y++ = DOT(a + i);
}
KERNEL void bytes(const uint8_t *p, const uint8_t *end, const float *a, int n, float *y) {
  for (; p < end; p++, a += n) *y++ = DOT(a) + *p;
}
KERNEL void distance(const uint8_t *p, const uint8_t *end, const float *a, int n, float *y) {
  for (long j = 0; j < end - p; j++) {
    y[j] = 0;
    for (int i = 0; i < n; i++) y[j] += a[i * (end - p) + j];
  }
}
KERNEL void guarded(const float *first, const float *end, int n, float *y) {
  for (int j = 0; j < n; j++)
    for (const float *p = first; p != end; p++) y[j] += *p * x[j];
}

static void show(void) {
  double sum = 0;
  for (int i = 0; i < 256; i++) sum += out[i] * (i + 1), out[i] = 0;
  printf("%g\n", sum);
}

int main(void) {
  for (int i = 0; i < 4096; i++) cells[i] = i % 13, x[i % 64] = i % 7;
  const uint8_t *text = (const uint8_t *)cells;
  for (volatile int n = 1; n < 40; n += 6)
    for (volatile int rows = 0; rows < 24; rows += 1 + rows / 2) {
      for (int spare = -1; spare < 2; spare++) {
        below(cells + 1, cells + 1 + rows * n + spare, n, out), show();
        hop(cells, 3, rows * n + spare, n, 33, out), show();
        back(cells, rows * n + spare, n, 33, out), show();
        once(cells, rows * n + spare, n, 33, out), show();
      }
      until(cells, cells + rows * n, n, out), show();
      guarded(cells, cells + rows, n, out), show();
      once(cells, 30, -(rows > 99), n * (rows > 99), out), show();
      wrapping(cells, rows, n, 33, out), show();
      bytes(text, text + rows, cells, n, out), show();
      distance(text, text + rows, cells, n, out), show();
    }
}
