// A nest for each step of docs/steps.md, which shows them before and after.
#define EACH(i) for (long i = 0; i < n; i++)
#define ARRAYS long n, float a[restrict n][n], float b[restrict n][n], float *restrict x, float *restrict y

void assume(long n, long step, const float *restrict x, float *restrict y) { EACH(i) y[i] = x[i * step]; }
void distribute(ARRAYS) { EACH(i) { x[i] = 0; EACH(j) a[i][j] = 1; } }
void expand(ARRAYS) { EACH(j) { float sum = 0; EACH(i) sum += a[i][j]; x[j] = sum; } }
void fuse(ARRAYS) { EACH(t) { EACH(i) x[i] = a[t][i]; EACH(j) y[j] += x[j + 1]; } }
void interchange(ARRAYS) { EACH(i) for (long j = 0; j <= i; j++) a[j][i] = 0; }
void jam(ARRAYS) { EACH(i) EACH(j) a[i][j] = x[j]; }
void require(long n, const float *restrict x, float *restrict y) { for (long i = 0; i < 64; i++) if (i < n) y[i] = x[i]; }
void reverse(ARRAYS) { EACH(i) y[i] = x[i]; }
void skew(ARRAYS) { EACH(i) EACH(j) x[i + j] += a[i][j]; }
void split(ARRAYS) { EACH(i) if (i < 1) y[i] = 0; else y[i] = x[i - 1]; }
void tile(ARRAYS) { EACH(i) y[i] = x[i]; }
void unroll(ARRAYS) { EACH(i) y[i] = x[i]; }
void vectorize(ARRAYS) { EACH(j) { float sum = 0; EACH(i) sum += a[i][j]; x[j] = sum; } }
