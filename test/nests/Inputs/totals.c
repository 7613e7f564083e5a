// Reductions and shifts of bytes, which C does in 32 bits.
#include <stdint.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))
#define EACH for (int i = 0; i < n; i++)

KERNEL int parity(int n, const uint8_t *a, int total) { EACH total ^= a[i]; return total; }
KERNEL int greatest(int n, const uint8_t *a, int total) { EACH total = a[i] > total ? a[i] : total; return total; }
KERNEL unsigned least(int n, const uint8_t *a, unsigned total) { EACH total = a[i] < total ? a[i] : total; return total; }
KERNEL int range(int n, const uint8_t *a, int low, int high) {
  EACH low = a[i] < low ? a[i] : low, high = a[i] > high ? a[i] : high;
  return high * 1000 + low;
}
KERNEL int least_of_some(int n, const uint8_t *a, int total) {
  EACH if (a[i] == 7) total = a[i + 1] < total ? a[i + 1] : total;
  return total;
}
KERNEL void fade(int n, const uint8_t *a, uint8_t *b, uint8_t weight) { EACH b[i] = (a[i] * weight + b[i] * (255 - weight)) / 255; }
KERNEL void shift(int n, const uint8_t *a, uint8_t *b) { EACH b[i] = a[i] >> (b[i] & 7); }

int main(void) {
  static uint8_t a[301], b[300];
  for (int i = 0; i < 300; i++) a[i] = 20 + i * 37 % 211;
  for (volatile int n = 0; n < 300; n += 1 + n / 2)
    for (volatile int start = -300; start < 700; start += 190) {
      printf("%d %d %u ", parity(n, a, start), greatest(n, a, start), least(n, a, start));
      printf("%d %d ", range(n, a, start, -start), least_of_some(n, a, start));
      fade(n, a, b, start), printf("%d ", parity(n, b, 0));
      shift(n, a, b), printf("%d\n", parity(n, b, 0));
    }
}
