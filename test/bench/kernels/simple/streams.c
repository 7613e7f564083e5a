// More single loops: other element types, counters and layouts, and calls with very few trips.
#include <math.h>

#include "../timed.h"

struct pixel { uint8_t r, g, b, a; };

KERNEL void triad(size_t n, double *a, const double *b, const double *c) { for (size_t i = 0; i != n; ++i) a[i] = b[i] + 3 * c[i]; }
KERNEL void mix_sound(unsigned n, const int16_t *a, int16_t *b) {
  for (unsigned i = 0; i < n; i++) {
    int sum = a[i] * 100 - b[i];
    b[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}
KERNEL void split_stereo(int n, const int16_t *both, float *left, float *right) {
  for (int i = 0; i < n; i++) left[i] = both[2 * i] / 32768.0f, right[i] = both[2 * i + 1] / 32768.0f;
}
KERNEL void premultiply(struct pixel *p, const struct pixel *from, int n) {
  for (; n > 0; n--, p++, from++) *p = (struct pixel){from->r * from->a / 255, from->g * from->a / 255, from->b * from->a / 255, from->a};
}
KERNEL void swap_bytes(long n, uint32_t *x) { while (n--) x[n] = __builtin_bswap32(x[n]) + 1; }
KERNEL void scramble(int n, uint32_t seed, uint32_t *x) {
  for (int i = 0; i < n; i++) {
    uint32_t h = (seed + i) * 0x9e3779b1u;
    x[i] = h ^ h >> 15;
  }
}
KERNEL void slopes(int n, const double *x, double *y) { for (int i = 1; i <= n - 2; i++) y[i] = (x[i + 1] - x[i - 1]) / 2; }
KERNEL void every_third(int n, float *x) { for (int i = 0; i < n; i += 3) x[i] = 1 - x[i]; }
KERNEL void round_down(int n, const double *x, int *y) { for (int i = 0; i < n; i++) y[i] = (int)floor(x[i] * 10 - 7); }
KERNEL long count_lines(const char *text, const char *end) { long n = 0; for (; text < end; text++) n += *text == '\n'; return n; }
KERNEL long any_negative(int n, const int *x) { int found = 0; for (int i = 0; i < n; i++) if (x[i] < 0) found = 1; return found; }
KERNEL long squared_error(int n, const uint8_t *a, const uint8_t *b) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}
KERNEL long keep_large(int n, const int *x, int *kept) { int k = 0; for (int i = 0; i < n; i++) if (x[i] > 240) kept[k++] = x[i]; return k; }

enum { N = FIXED(6007, 307) };
#define WRITES(name, repeats, call, result) TIMED(name, TIMES(r, repeats) call, result, N * sizeof *result)
#define GIVES(name, repeats, call) TIMED(name, TIMES(r, repeats) answer += call, &answer, sizeof answer)

int main(void) {
  int n = hidden(N), five = hidden(5), *p = FILLED(int, N), *q = FILLED(int, N);
  double *x = FILLED(double, N), *y = FILLED(double, N), *z = FILLED(double, N);
  float *f = FILLED(float, N), *g = FILLED(float, N);
  int16_t *s = FILLED(int16_t, 2 * N), *t = FILLED(int16_t, N);
  uint8_t *a = FILLED(uint8_t, 4 * N), *b = FILLED(uint8_t, N);
  uint32_t *u = FILLED(uint32_t, N);
  long answer = 0;
  WRITES("triad", 10000, triad(n, z, x, y), z);
  WRITES("five-trips", 6000000, triad(five, z + r % 64, x, y), z);
  WRITES("mix-sound", 20000, mix_sound(n, s, t), t);
  WRITES("split-stereo", 12000, split_stereo(n, s, f, g), g);
  WRITES("premultiply", 5000, premultiply((struct pixel *)u, (struct pixel *)a, n), u);
  WRITES("swap-bytes", 30000, swap_bytes(n, u), u);
  WRITES("scramble", 30000, scramble(n, r, u), u);
  WRITES("slopes", 15000, slopes(n, x, y), y);
  WRITES("every-third", 20001, every_third(n, f), f);
  WRITES("round-down", 12000, round_down(n, x, q), q);
  GIVES("count-lines", 15000, count_lines((char *)a, (char *)a + n - r % 2));
  GIVES("any-negative", 50000, any_negative(n - r % 2, p));
  GIVES("squared-error", 15000, squared_error(n - r % 2, a, b));
  GIVES("keep-large", 5000, keep_large(n - r % 2, p, q));
}
