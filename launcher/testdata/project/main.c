#include <stdio.h>

#include "product.h"

static float a[50 * 50], c[50 * 50];

int main(void) {
  for (int i = 0; i < 50 * 50; i++) a[i] = i % 7;
  product(50, a, a, c);
  printf("%g\n", c[1234]);
}
