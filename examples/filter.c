// The source of filter.ll, which this command made:
//   clang-22 -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -fno-ident -S -emit-llvm filter.c

static int clamp(int x) { return x > 255 ? 255 : x; }

// A filter of four taps, whose result saturates on request.
void filter(int *restrict out, const int *in, const int *taps, int n, _Bool saturate) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < 4; k++)
      sum += in[i + k] * taps[k];
    out[i] = saturate ? clamp(sum) : sum;
  }
}
