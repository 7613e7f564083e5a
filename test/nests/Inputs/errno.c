// Nests with calls that may set errno.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))
#define EACH(i) for (int i = 0; i < n; i++)
#define COLUMN(j) ({ double sum = 0; EACH(i) sum += a[i * n + j]; sum; })

KERNEL void layer(int n, const double *a, double *y) { EACH(j) y[j] = 1 / (1 + exp(COLUMN(j))); }
KERNEL void unused(int n, const double *a, double *y) { EACH(j) exp(y[j] = COLUMN(j)); }
KERNEL void some(int n, const double *a, double *y) {
  EACH(j) if ((y[j] = COLUMN(j)) < 100) y[j] = exp(y[j]);
}
KERNEL void mixed(int n, const double *a, double *y) { EACH(j) y[j] = exp(COLUMN(j)) + sqrt(a[j]); }
KERNEL void watching(int n, const double *a, double *y, int *error) { EACH(j) y[j] = exp(COLUMN(j)) + *error; }

int main(void) {
  static double a[37 * 37], y[37];
  volatile int n = 37;
  for (int large = -1; large < n; large += 9) {
    for (int i = 0; i < n * n; i++) a[i] = i % n == large ? 99 : i == 4 ? -1 : 0.5;
#define RUN(call) errno = 0, call, printf("%d %g %g\n", errno, y[0], y[36])
    RUN(layer(n, a, y)), RUN(unused(n, a, y)), RUN(some(n, a, y)), RUN(mixed(n, a, y)), RUN(watching(n, a, y, &errno));
  }
}
