// Loops over small groups of cells, such as pixels. main prints a hash of what each writes.
int printf(const char *, ...);
#define KERNEL __attribute__((noinline))
#define EACH(i) for (int i = 0; i < n; i++)
typedef const short *restrict In;
typedef short *restrict Out;

KERNEL void gain(int n, In p, Out o) { EACH(i) o[4 * i] = n, o[4 * i + 1] = p[3 * i + 2], o[4 * i + 2] = p[3 * i + 1], o[4 * i + 3] = p[3 * i]; }
KERNEL void lose(int n, In p, Out o) { EACH(i) o[3 * i] = p[4 * i + 3], o[3 * i + 1] = p[4 * i + 1], o[3 * i + 2] = p[4 * i]; }
KERNEL void pad(int n, In p, Out o) { EACH(i) o[3 * i] = p[2 * i + 1], o[3 * i + 1] = 9, o[3 * i + 2] = p[2 * i]; }
KERNEL void pad_twice(int n, In p, Out o) { EACH(i) o[4 * i] = 1, o[4 * i + 1] = p[2 * i], o[4 * i + 2] = 2, o[4 * i + 3] = p[2 * i + 1]; }
KERNEL void two_rows(int n, In p, Out o) { EACH(i) o[2 * i] = p[2 * i] + p[2 * i + 1], o[2 * i + 1] = p[2 * i + 401]; }
KERNEL void fan_out(int n, In p, Out o) { EACH(i) o[4 * i] = p[i] + 3, o[4 * i + 1] = p[i] * 5, o[4 * i + 2] = 7 - p[i], o[4 * i + 3] = p[i]; }
void sum_fours(int n, const double *restrict p, double *restrict o) { EACH(i) o[i] = p[4 * i] + p[4 * i + 1] + p[4 * i + 2] + p[4 * i + 3]; }
unsigned total(int n, const unsigned *p) { unsigned sum = 0; EACH(i) sum += p[i]; return sum; }

short from[1000], to[1000];
void (*volatile kernels[])(int, In, Out) = {gain, lose, pad, pad_twice, two_rows, fan_out};

int main(void) {
  for (int i = 0; i < 1000; i++) from[i] = i * 40503u >> 3;
  for (int k = 0; k < 6; k++) {
    kernels[k](199, from, to);
    unsigned hash = 0;
    for (int i = 0; i < 1000; i++) hash = hash * 31 + to[i];
    printf("%u\n", hash);
  }
  return 0;
}
