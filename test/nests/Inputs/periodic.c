// Stencils whose borders wrap around, at each small size and with arrays that overlap. main prints a hash of memory for each.
int printf(const char *, ...);
#define KERNEL __attribute__((noinline))
#define GRID for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)
typedef unsigned Cell;

KERNEL void ring(int w, int h, const Cell *p, Cell *o) { for (int x = 0; x < w; x++) o[x] = p[(x + 1) % w] + 3 * p[(x + w - 1) % w]; }
KERNEL void chosen(int w, int h, const Cell *p, Cell *o) { for (int x = 0; x < w; x++) o[x] = p[x + 1 == w ? 0 : x + 1] + 3 * p[x ? x - 1 : w - 1]; }
KERNEL void torus(int w, int h, const Cell *p, Cell *o) {
  GRID o[y * w + x] = p[(y + h - 1) % h * w + (x + 1 + w) % w] + 3 * p[(y + 1) % h * w + (x - 1 + w) % w] + 5 * p[(y + h) % h * w + x];
}
KERNEL void far(int w, int h, const Cell *p, Cell *o) { GRID o[y * w + x] = p[y * w + (x + 3) % w] + 3 * p[y * w + (x + w - 2) % w]; }
KERNEL void sizes(int w, int h, const Cell *p, Cell *o) {
  for (unsigned long n = w, x = 0; x < n; x++) o[x] = p[(x + n - 1) % n] + (x + 2) % n;
}
KERNEL void turned(int w, int h, const Cell *p, Cell *o) { GRID o[y * w + (x + w - 1) % w] = p[y * w + x] + 1; }
KERNEL void other_period(int w, int h, const Cell *p, Cell *o) { for (int x = 0; x < w; x++) o[x] = p[x % h] + 1; }
KERNEL void below_zero(int w, int h, const Cell *p, Cell *o) { for (int x = 0; x < w; x++) o[x] = p[(x - 2) % w] + 1; }
KERNEL void in_the_middle(int w, int h, const Cell *p, Cell *o) { for (int x = 0; x < w; x++) o[x] = p[x == h ? 0 : x] + 1; }
KERNEL void in_place(int w, int h, const Cell *p, Cell *o) { GRID o[y * w + x] += o[y * w + (x + 1) % w] + 3 * o[(y + h - 1) % h * w + x]; }
KERNEL void afterwards(int w, int h, const Cell *p, Cell *o) {
  for (int y = 0; y < h; y++) {
    int x = 0, at;
    do at = (x + w - 1) % w, o[y * w + x] = p[at] + y; while (++x < w);
    o[y * w] += p[at];
  }
}

enum { APART = 400, KERNELS = 11 };
Cell cells[2 * APART];
void (*volatile kernels[])(int, int, const Cell *, Cell *) = {
  ring, chosen, torus, far, sizes, turned, other_period, below_zero, in_the_middle, in_place, afterwards,
};

int main(void) {
  for (int k = 0; k < KERNELS; k++) {
    unsigned hash = 0;
    for (int w = 1; w < 80; w += 1 + w / 5) for (int h = 1; h < 5; h++) for (int distance = 1; distance <= APART; distance *= 20) {
      for (int i = 0; i < 2 * APART; i++) cells[i] = i * 2654435761u >> 7;
      kernels[k](w, h, cells + 4, cells + 4 + distance);
      for (int i = 0; i < 2 * APART; i++) hash = hash * 31 + cells[i];
    }
    printf("%u\n", hash);
  }
  return 0;
}
