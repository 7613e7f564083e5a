// One loop each, on data that fits the second-level cache: the patterns that a vectoriser must know, and some to leave alone.
#include <math.h>

#include "../timed.h"

#define EACH(i) for (int i = 0; i < n; i++)

KERNEL void axpy(int n, float a, const float *x, float *y) { EACH(i) y[i] += a * x[i]; }
KERNEL void in_place(int n, float *x) { EACH(i) x[i] = x[i + 1] * 0.5f + 0.5f; }
KERNEL void eight_back(int n, float *x) { EACH(i) x[i + 8] = x[i] * 0.5f + 0.5f; }
KERNEL void downwards(int n, const float *x, float *y) { for (int i = n - 1; i >= 0; i--) y[i] = x[i] + 1; }
KERNEL void reversed(int n, const int *x, int *y) { EACH(i) y[i] = x[n - 1 - i]; }
KERNEL void by_pointer(const short *from, const short *end, int *to) { while (from != end) *to++ = *from++ * 3; }
KERNEL void ramp(int n, int *x) { int level = 5; EACH(i) x[i] = level += 3; }
KERNEL void guarded_store(int n, const float *x, float *y) { EACH(i) if (x[i] > 1) y[i] = x[i] - 1; }
KERNEL void three_ways(int n, const float *x, const float *z, float *y) {
  EACH(i) if (x[i] < 0.5f) y[i] = z[i]; else if (x[i] < 2) y[i] = x[i] * z[i]; else y[i] = 0;
}
KERNEL void clamp_bytes(int n, const uint8_t *a, const uint8_t *b, uint8_t *out) { EACH(i) out[i] = a[i] + b[i] > 255 ? 255 : a[i] + b[i]; }
KERNEL void blend(int n, int alpha, const uint8_t *a, uint8_t *b) { EACH(i) b[i] = (a[i] * alpha + b[i] * (256 - alpha)) >> 8; }
KERNEL void upper_case(int n, const char *from, char *to) { EACH(i) to[i] = from[i] >= 'a' && from[i] <= 'z' ? from[i] - 32 : from[i]; }
KERNEL void quantise(int n, const float *x, short *out) { EACH(i) out[i] = (short)(fminf(fabsf(x[i]), 2) * 1000); }
KERNEL void complex_scale(int n, const float *x, float *y) {
  EACH(i) y[2 * i] = x[2 * i] * 0.6f - x[2 * i + 1] * 0.8f, y[2 * i + 1] = x[2 * i] * 0.8f + x[2 * i + 1] * 0.6f;
}
KERNEL void look_up(int n, const int *index, const float *table, float *restrict out) { EACH(i) out[i] = table[index[i]] * 2; }
KERNEL void any_stride(int n, int stride, const float *x, float *y) { EACH(i) y[i] = x[i * stride] + 1; }
KERNEL void deltas(int n, const float *x, float *y) { float last = 0; EACH(i) y[i] = x[i] - last, last = x[i]; }
KERNEL void half_serial(int n, const float *x, float *y, int *total) {
  EACH(i) total[i + 1] = total[i] + (i & 3), y[i] = (x[i] * x[i] + 1) / (x[i] + 3);
}
KERNEL void two_passes(int n, const float *x, float *y, float *z) { EACH(i) y[i] = x[i] * 2; EACH(i) z[i] = y[i] + x[i]; }
KERNEL void fill_and_copy(int n, int *x, const int *from, int *restrict to) { EACH(i) x[i] = 0; EACH(i) to[i] = from[i]; }
KERNEL long widening_dot(int n, const short *a, const short *b) { int sum = 0; EACH(i) sum += a[i] * b[i] >> 4; return sum; }
KERNEL long spread(int n, const int *x) { int lo = x[0], hi = x[0]; EACH(i) lo = x[i] < lo ? x[i] : lo, hi = x[i] > hi ? x[i] : hi; return hi - lo; }
KERNEL long count_above(int n, const float *x) { long count = 0; EACH(i) if (x[i] > 1.5f) count++; return count; }
KERNEL long last_match(int n, const int *x) { int at = -1; EACH(i) if (x[i] == 7) at = i; return at; }
KERNEL long place_of_least(int n, const int *x) { int at = 0, least = 1000; EACH(i) if (x[i] < least) least = x[i], at = i; return at; }
KERNEL long ordered_sum(int n, const float *x) { float sum = 0; EACH(i) sum += x[i] / (x[i] + 1); return sum * 1000; }
KERNEL long horner_hash(int n, const uint8_t *x) { unsigned hash = 0; EACH(i) hash = hash * 31 + x[i]; return hash; }
KERNEL void histogram(int n, const uint8_t *x, int *counts) { EACH(i) counts[x[i]]++; }
KERNEL void short_rows(int n, int width, const float *x, float *y) { EACH(i) for (int j = 0; j < width; j++) y[i * width + j] = x[i * width + j] * 2; }

enum { N = 8003 };
static int keys[N];
KERNEL long first_match(int key) { for (int i = 0; i < N; i++) if (keys[i] == key) return i; return -1; }

#define WRITES(name, repeats, call, result) TIMED(name, TIMES(r, repeats) call, result, N * sizeof *result)
#define GIVES(name, repeats, call) TIMED(name, TIMES(r, repeats) answer += call, &answer, sizeof answer)

int main(void) {
  int n = hidden(N), *p = FILLED(int, 2 * N), *q = FILLED(int, 2 * N), *counts = FILLED(int, N);
  float *x = FILLED(float, 2 * N + 8), *y = FILLED(float, 2 * N + 8), *z = FILLED(float, 2 * N + 8);
  short *s = FILLED(short, N), *t = FILLED(short, N);
  uint8_t *a = FILLED(uint8_t, N), *b = FILLED(uint8_t, N), *c = FILLED(uint8_t, N);
  long answer = 0;
  EACH(i) keys[i] = i * hidden(3);
  WRITES("axpy", 20000, axpy(n, 0.001f, x, y), y);
  WRITES("in-place", 20000, in_place(n, y), y);
  WRITES("eight-back", 4000, eight_back(n, y), y);
  WRITES("downwards", 20000, downwards(n, x, y), y);
  WRITES("reversed", 20000, reversed(n, p, q), q);
  WRITES("by-pointer", 20000, by_pointer(s, s + n, q), q);
  WRITES("ramp", 30000, ramp(n - r % 2, q), q);
  WRITES("guarded-store", 15000, guarded_store(n, x, y), y);
  WRITES("three-ways", 8000, three_ways(n, x, z, y), y);
  WRITES("clamp-bytes", 40000, clamp_bytes(n, a, b, c), c);
  WRITES("blend", 20000, blend(n, hidden(77), a, c), c);
  WRITES("upper-case", 40000, upper_case(n, (char *)a, (char *)c), c);
  WRITES("quantise", 10000, quantise(n, x, t), t);
  WRITES("complex-scale", 6000, complex_scale(n, x, y), y);
  WRITES("look-up", 5000, look_up(n, p, x, y), y);
  WRITES("any-stride", 15000, any_stride(n, hidden(1), x, y), y);
  WRITES("deltas", 15000, deltas(n, x, y), y);
  WRITES("half-serial", 2000, half_serial(n, x, y, q), y);
  WRITES("two-passes", 10000, two_passes(n, x, y, z), z);
  WRITES("fill-and-copy", 15000, fill_and_copy(n, q + n, p, q), q);
  GIVES("widening-dot", 20000, widening_dot(n - r % 2, s, t));
  GIVES("spread", 30000, spread(n - r % 2, p));
  GIVES("count-above", 20000, count_above(n - r % 2, x));
  GIVES("last-match", 20000, last_match(n - r % 2, p));
  GIVES("place-of-least", 4000, place_of_least(n - r % 2, p));
  GIVES("ordered-sum", 2000, ordered_sum(n - r % 2, x));
  GIVES("horner-hash", 3000, horner_hash(n - r % 2, a));
  GIVES("first-match", 10000, first_match(3 * (N - 1 - r % 50)));
  WRITES("histogram", 4000, histogram(n, a, counts), counts);
  WRITES("short-rows", 3000, short_rows(n / 3, hidden(3), x, y), y);
}
