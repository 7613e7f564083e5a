// Uses what the releases of LLVM store in different ways.
int printf(const char *, ...);

enum colour { red = -1, green = 7 };
struct node { struct node *next; int (*visit)(struct node); unsigned bits : 3; long double weight; };
typedef int lanes __attribute__((vector_size(16)));

extern int absent __attribute__((weak));
_Thread_local int calls;
static struct node nodes[2] = {{&nodes[1], 0, 5, 1.5L}, {0, 0, 2, -0.25L}};
const short squares[] = {0, 1, 4, 9};
_Atomic long counter;
unsigned __int128 wide = (unsigned __int128)1 << 100;
int twin(int) __attribute__((alias("step")));

__attribute__((const)) int step(int x) { return x * 3 + green; }
__attribute__((pure)) int square(int i) { return squares[i & 3]; }

int sum(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  int total = 0;
  while (n--) total += __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return total;
}

int interpret(const char *code) {
  static void *handlers[] = {&&stop, &&twice};
  int value = 1;
twice:
  value *= 2;
  goto *handlers[*code++ - '0'];
stop:
  return value;
}

int jump(int x) {
  __asm__ goto("" : : "r"(x) : : taken);
  return 1;
taken:
  return 2;
}

// Older releases keep these as constant expressions.
int has_absent(void) { return &absent != 0; }
long low_bits(int which) { return which ? ((long)&absent & 15) * 3 : 4; }

int main(int argc, char **argv) {
  struct node copy = nodes[0];
  lanes v = {1, 2, 3, argc};
  v = __builtin_shufflevector(v * v, v, 3, 2, 1, 4);
  long expected = 1;
  counter += 1;
  __c11_atomic_compare_exchange_strong(&counter, &expected, 9, 5, 2);
  int total = 0;
  for (int i = 0; i < 10; i++) {
    int scaled = i * argc + total;
    switch (i % 3) {
    case 0: total += square(i); break;
    case 1: total += twin(i); break;
    default: calls++;
    }
  }
  printf("%d %d %d %d %d %ld\n", total, calls, sum(2, 20, 22), interpret("110"), has_absent(), low_bits(argc));
  printf("%d %d %ld %d %.2f\n", v[1], copy.next->bits, (long)counter, (int)(wide >> 98), (double)copy.weight);
  return jump(red) - 1;
}
