// Long loops, from each alignment and with arrays at each distance. main prints a hash of memory for each.
int printf(const char *, ...);
#define KERNEL __attribute__((noinline))
#define EACH(i) for (int i = 0; i < n; i++)

KERNEL void add(int n, const unsigned *x, unsigned *y) { EACH(i) y[i] += 3 * x[i]; }
KERNEL void two(int n, unsigned *x, unsigned *y) { EACH(i) { unsigned v = x[i]; y[i] = v + 1, x[i] = v * 5; } }
KERNEL void read_later(int n, unsigned *x, unsigned *y) { EACH(i) { y[i] = i * 7; x[i] += 1; } }
KERNEL void down(int n, const unsigned *x, unsigned *y) { for (int i = n - 1; i >= 0; i--) y[i] = x[i] + 1; }
KERNEL void some(int n, const unsigned *x, unsigned *y) { EACH(i) if (x[i] & 4) y[i] = x[i] + i; }
KERNEL void again(int n, const unsigned *x, unsigned *y) { EACH(i) y[i + 16] = y[i] * 3 + 1; }
KERNEL void total(int n, const unsigned *x, unsigned *y) { unsigned sum = 0; EACH(i) sum += y[i] = x[i] ^ 9; y[n] = sum; }

enum { LONG = 1030, APART = 1200 };
unsigned cells[2 * APART];
_Alignas(64) unsigned lines[LONG];
void aligned(void) { for (int i = 0; i < LONG; i++) lines[i] *= 3; }
void (*volatile kernels[])() = {add, two, read_later, down, some, again, total};

int main(void) {
  for (int i = 0; i < 2 * APART; i++) cells[i] = i * 2654435761u >> 7;
  for (int k = 0; k < 7; k++) {
    for (int start = 0; start < 17; start++) kernels[k](LONG + start % 3, cells + 3, cells + APART + start);
    for (int distance = -70; distance <= 70; distance++) kernels[k](150, cells + 100, cells + 100 + distance);
    unsigned hash = 0;
    for (int i = 0; i < 2 * APART; i++) hash = hash * 31 + cells[i], cells[i] += i * 40503u >> 3;
    printf("%u\n", hash);
  }
  return 0;
}
