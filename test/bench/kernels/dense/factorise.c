// More linear algebra, in the style of the polyhedral literature: updates in place, triangles, several element types.
#include <math.h>

#include "../timed.h"

// The lower half of c = beta c + alpha (a b' + b a').
KERNEL void rank_two_k(int n, int m, double alpha, double beta, double a[n][m], double b[n][m], double c[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) c[i][j] *= beta;
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++) c[i][j] += alpha * (a[j][k] * b[i][k] + b[j][k] * a[i][k]);
  }
}

// b = l' b for a unit lower triangle l, in place.
KERNEL void triangle_times(int n, int m, double l[n][n], double b[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      for (int k = i + 1; k < n; k++) b[i][j] += l[k][i] * b[k][j];
      b[i][j] *= 0.01;
    }
}

// c += s b, where only the lower half of the symmetric s is stored.
KERNEL void symmetric_times(int n, int m, float s[n][n], float b[n][m], float c[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float mirrored = 0;
      for (int k = 0; k < i; k++) {
        c[k][j] += s[i][k] * b[i][j];
        mirrored += s[i][k] * b[k][j];
      }
      c[i][j] += s[i][i] * b[i][j] + mirrored;
    }
}

KERNEL void cholesky(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++) a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}

// Gaussian elimination, column by column as a Fortran programmer would order it.
KERNEL void eliminate(int n, double a[n][n]) {
  for (int pivot = 0; pivot < n - 1; pivot++) {
    for (int i = pivot + 1; i < n; i++) a[i][pivot] /= a[pivot][pivot];
    for (int j = pivot + 1; j < n; j++)
      for (int i = pivot + 1; i < n; i++) a[i][j] -= a[i][pivot] * a[pivot][j];
  }
}

KERNEL void covariance(int samples, int n, float data[samples][n], float *mean, float out[n][n]) {
  for (int j = 0; j < n; j++) {
    mean[j] = 0;
    for (int s = 0; s < samples; s++) mean[j] += data[s][j];
    mean[j] /= samples;
  }
  for (int s = 0; s < samples; s++)
    for (int j = 0; j < n; j++) data[s][j] -= mean[j];
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      out[i][j] = 0;
      for (int s = 0; s < samples; s++) out[i][j] += data[s][i] * data[s][j];
      out[i][j] /= samples - 1;
      out[j][i] = out[i][j];
    }
}

// The modified Gram-Schmidt process on the columns of a.
KERNEL void orthogonalise(int n, int m, double a[n][m], double r[m][m]) {
  for (int k = 0; k < m; k++) {
    double norm = 0;
    for (int i = 0; i < n; i++) norm += a[i][k] * a[i][k];
    r[k][k] = sqrt(norm);
    for (int i = 0; i < n; i++) a[i][k] /= r[k][k];
    for (int j = k + 1; j < m; j++) {
      r[k][j] = 0;
      for (int i = 0; i < n; i++) r[k][j] += a[i][k] * a[i][j];
      for (int i = 0; i < n; i++) a[i][j] -= a[i][k] * r[k][j];
    }
  }
}

// Replaces each innermost row of t by its product with basis, through one row of scratch space.
KERNEL void change_basis(int n, int m, int p, double t[n][m][p], double basis[p][p], double *row) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < m; y++) {
      for (int z = 0; z < p; z++) {
        row[z] = 0;
        for (int k = 0; k < p; k++) row[z] += t[x][y][k] * basis[k][z];
      }
      for (int z = 0; z < p; z++) t[x][y][z] = row[z];
    }
}

// a += u v', then x += a' y, then w += a x.
KERNEL void update_and_apply(int n, double a[n][n], double *u, double *v, double *x, double *y, double *w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] += u[i] * v[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) x[i] += 0.5 * a[j][i] * y[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) w[i] += 0.25 * a[i][j] * x[j];
}

KERNEL void quantised_product(int n, int m, int p, int8_t a[n][m], int8_t b[m][p], int16_t out[n][p]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < p; j++) {
      int sum = 0;
      for (int k = 0; k < m; k++) sum += a[i][k] * b[k][j];
      out[i][j] = sum >> 9;
    }
}

// The cheapest way from i to j in two legs.
KERNEL void min_plus(long n, float legs[n][n], float best[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      float least = 1e9f;
      for (long k = 0; k < n; k++) {
        float way = legs[i][k] + legs[k][j];
        least = way < least ? way : least;
      }
      best[i][j] = least;
    }
}

static void *dominant(int n) {
  double *a = FILLED(double, n * n);
  for (int d = 0; d < n; d++) a[d * n + d] += 3 * n;
  return a;
}

int main(void) {
  int n = sized(433, 43), m = sized(389, 37), large = sized(701, 59), big = sized(1999, 101), side = sized(50, 5), p = sized(131, 19);
  void *a = FILLED(double, big * big), *b = FILLED(double, large * large), *c = FILLED(double, large * large);
  void *f = FILLED(float, large * large), *g = FILLED(float, large * large), *h = FILLED(float, large * large);
  void *positive = dominant(large), *general = dominant(n + m / 3), *t = FILLED(double, side * side * p);
  void *bytes = FILLED(int8_t, large * large), *shorts = FILLED(int16_t, large * large);
  double *v = FILLED(double, 5 * big);
  TIMED("rank-two-k", rank_two_k(n, m, 1.5, 0.75, a, b, c), c, n * n * sizeof(double));
  TIMED("triangle-times", triangle_times(n, large, a, b), b, n * large * sizeof(double));
  TIMED("symmetric-times", symmetric_times(n, large, f, g, h), h, n * large * sizeof(float));
  TIMED("cholesky", cholesky(large, positive), positive, large * large * sizeof(double));
  TIMED("eliminate", eliminate(n + m / 3, general), general, (n + m / 3) * (n + m / 3) * sizeof(double));
  TIMED("covariance", covariance(large, n, g, (float *)f, h), h, n * n * sizeof(float));
  TIMED("orthogonalise", orthogonalise(n, m, a, c), a, n * m * sizeof(double));
  TIMED("change-basis", change_basis(side, side, p, t, b, v), t, side * side * p * sizeof(double));
  TIMED("update-and-apply", TIMES(i, 3) update_and_apply(big, a, v + big, v + 2 * big, v + 3 * big, v + 4 * big, v), v, big * sizeof *v);
  TIMED("quantised-product", quantised_product(n, large, m, bytes, bytes, shorts), shorts, n * m * sizeof(int16_t));
  TIMED("min-plus", min_plus(n, f, h), h, n * n * sizeof(float));
}
