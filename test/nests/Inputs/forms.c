// One loop for each form that the vectoriser knows. The name of a function is that of its check.
#include <stdint.h>
#define EACH(i) for (int i = 0; i < n; i++)

void reversed(int n, const int *x, int *y) { EACH(i) y[i] = x[n - 1 - i]; }
void interleaved(int n, const float *x, float *y) { EACH(i) y[i] = x[2 * i] * x[2 * i + 1]; }
void unrolled_by_hand(int n, const float *x, float *y) { EACH(i) y[2 * i] = x[2 * i] * 2, y[2 * i + 1] = x[2 * i + 1] * 3; }
void any_stride(int n, int stride, const float *x, float *y) { EACH(i) y[i] = x[i * stride] + 1; }
void masked(int n, const float *x, float *y) { EACH(i) if (x[i] > 1) y[i] = x[i]; }
void cases(int n, const int *x, int *y) {
  EACH(i) switch (x[i]) { case 0: y[i] = 4; break; case 9: y[i] = i; break; default: y[i] = x[i]; }
}
void bytes(int n, const uint8_t *a, uint8_t *b) { EACH(i) b[i] = (3 * a[i] + b[i]) >> 2; }
void saturating(int n, const uint8_t *a, uint8_t *b) { EACH(i) b[i] = a[i] + b[i] > 255 ? 255 : a[i] + b[i]; }
long count(int n, const float *x) { long c = 0; EACH(i) c += x[i] > 1; return c; }
int place_of_least(int n, const int *x) { int at = 0, least = 99; EACH(i) if (x[i] < least) least = x[i], at = i; return at; }
void recurrence(int n, const float *x, float *y) { float last = 0; EACH(i) y[i] = x[i] - last, last = x[i]; }
void distance(int n, float *x) { EACH(i) x[i + 16] = x[i] * 2; }
float in_order(int n, const float *x) { float sum = 0; EACH(i) sum += x[i] / (x[i] + 1); return sum; }
int keys[300];
int search(int key) { for (int i = 0; i < 300; i++) if (keys[i] == key) return i; return -1; }
void clamped(int n, int r, const float *x, float *y) {
  EACH(i) { float sum = 0; for (int d = 0; d < r; d++) sum += x[i + d < n - 1 ? i + d : n - 1]; y[i] = sum; }
}
void one_ahead(unsigned n, const float *x, float *y) { for (unsigned i = 1; i + 1 < n; i++) y[i] = x[i - 1] + x[i + 1]; }
void backwards(long n, uint32_t *x) { while (n--) x[n] = x[n] * 3 + 1; }
void row_pointers(int n, float **rows, const float *x, float *y) {
  EACH(j) { float sum = 0; EACH(k) sum += x[k] * rows[k][j]; y[j] = sum; }
}
struct image { int width, height; uint8_t *cells; };
void reloaded(const struct image *a) {
  for (int y = 0; y < a->height; y++) for (int x = 0; x < a->width; x++) a->cells[y * a->width + x] ^= 1;
}
void thirds(int n, const short *x, short *restrict y) { for (int i = 0; i < n; i++) y[i] = x[i] / 3; }
void digits(int n, const unsigned char *x, unsigned char *restrict y) { for (int i = 0; i < n; i++) y[i] = x[i] % 10; }
unsigned narrow_sum(int n, const long *x) { unsigned sum = 0; for (int i = 0; i < n; i++) sum += x[i]; return sum; }
short peak(int n, const short *x) { short most = 0; for (int i = 0; i < n; i++) if (x[i] > most) most = x[i]; return most; }
