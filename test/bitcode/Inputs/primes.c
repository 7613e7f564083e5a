int printf(const char *, ...);

static int is_prime(int n) {
  for (int d = 2; d * d <= n; d++)
    if (n % d == 0) return 0;
  return n > 1;
}

static long checksum(const int *values, int count, int weighted) {
  long sum = 0;
  for (int i = 0; i < count; i++) sum += weighted ? (long)values[i] * i : values[i];
  return sum;
}

int main(int argc, char **argv) {
  int primes[200], count = 0;
  for (int n = 0; n < 1000; n++)
    if (is_prime(n)) primes[count++] = n;
  printf("%d primes, the first four add up to %ld, all to %ld\n", count, checksum(primes, 4, 0), checksum(primes, count, argc > 1));
}
