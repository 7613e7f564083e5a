// Dense linear algebra as textbooks print it, on two-dimensional array parameters.
#include <math.h>

#include "../timed.h"

KERNEL void scaled_product(int n, int m, int p, double scale, double a[n][m], double b[m][p], double c[n][p]) {
  for (int r = 0; r < n; r++)
    for (int k = 0; k < m; k++)
      for (int s = 0; s < p; s++) c[r][s] += scale * a[r][k] * b[k][s];
}

KERNEL void cube(int n, double a[n][n], double square[n][n], double out[n][n]) {
  for (int r = 0; r < n; r++)
    for (int s = 0; s < n; s++) {
      square[r][s] = 0;
      for (int k = 0; k < n; k++) square[r][s] += a[r][k] * a[k][s];
    }
  for (int r = 0; r < n; r++)
    for (int s = 0; s < n; s++) {
      out[r][s] = 0;
      for (int k = 0; k < n; k++) out[r][s] += square[r][k] * a[k][s];
    }
}

// The lower half of the products of all pairs of rows.
KERNEL void row_products(int n, int m, double a[n][m], double out[n][n]) {
  for (int r = 0; r < n; r++)
    for (int s = 0; s <= r; s++) {
      double dot = 0;
      for (int k = 0; k < m; k++) dot += a[r][k] * a[s][k];
      out[r][s] = dot;
    }
}

KERNEL void normal_equations(int n, int m, double a[n][m], double *y, double left[m][m], double *right) {
  for (int u = 0; u < m; u++) {
    right[u] = 0;
    for (int r = 0; r < n; r++) right[u] += a[r][u] * y[r];
    for (int v = 0; v <= u; v++) {
      double dot = 0;
      for (int r = 0; r < n; r++) dot += a[r][u] * a[r][v];
      left[u][v] = left[v][u] = dot;
    }
  }
}

KERNEL void both_directions(int n, int m, double a[n][m], double *x, double *y, double *ax, double *ya) {
  for (int r = 0; r < n; r++) {
    ax[r] = 0;
    for (int s = 0; s < m; s++) ax[r] += a[r][s] * x[s];
  }
  for (int s = 0; s < m; s++) {
    ya[s] = 0;
    for (int r = 0; r < n; r++) ya[s] += y[r] * a[r][s];
  }
}

// Back substitution for many right-hand sides, in place.
KERNEL void solve_upper(int n, int m, double upper[n][n], double x[n][m]) {
  for (int side = 0; side < m; side++)
    for (int r = n - 1; r >= 0; r--) {
      for (int k = r + 1; k < n; k++) x[r][side] -= upper[r][k] * x[k][side];
      x[r][side] /= upper[r][r];
    }
}

// Crout's factorisation, a column and a row at a time.
KERNEL void crout(int n, double a[n][n]) {
  for (int d = 0; d < n; d++) {
    for (int r = d; r < n; r++)
      for (int k = 0; k < d; k++) a[r][d] -= a[r][k] * a[k][d];
    for (int s = d + 1; s < n; s++) {
      for (int k = 0; k < d; k++) a[d][s] -= a[d][k] * a[k][s];
      a[d][s] /= a[d][d];
    }
  }
}

KERNEL void ldl(int n, double a[n][n], double *diagonal) {
  for (int s = 0; s < n; s++) {
    double pivot = a[s][s];
    for (int k = 0; k < s; k++) pivot -= a[s][k] * a[s][k] * diagonal[k];
    diagonal[s] = pivot;
    for (int r = s + 1; r < n; r++) {
      double rest = a[r][s];
      for (int k = 0; k < s; k++) rest -= a[r][k] * a[s][k] * diagonal[k];
      a[r][s] = rest / pivot;
    }
  }
}

// Applies one Householder reflection after another to the columns of a.
KERNEL void reflect(int count, int n, int m, double mirrors[count][n], double a[n][m]) {
  for (int h = 0; h < count; h++)
    for (int s = 0; s < m; s++) {
      double along = 0;
      for (int r = h; r < n; r++) along += mirrors[h][r] * a[r][s];
      for (int r = h; r < n; r++) a[r][s] -= 0.001 * along * mirrors[h][r];
    }
}

KERNEL void standardise(int n, int m, double a[n][m]) {
  for (int s = 0; s < m; s++) {
    double mean = 0, spread = 0;
    for (int r = 0; r < n; r++) mean += a[r][s];
    mean /= n;
    for (int r = 0; r < n; r++) spread += (a[r][s] - mean) * (a[r][s] - mean);
    spread = sqrt(spread / n);
    for (int r = 0; r < n; r++) a[r][s] = (a[r][s] - mean) / spread;
  }
}

KERNEL void mode_product(int n, int m, int p, float t[n][m][p], float u[m][m], float out[n][m][p]) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < m; y++)
      for (int z = 0; z < p; z++) {
        float sum = 0;
        for (int k = 0; k < m; k++) sum += u[y][k] * t[x][k][z];
        out[x][y][z] = sum;
      }
}

static void *dominant(int n) {
  double *a = FILLED(double, n * n);
  for (int d = 0; d < n; d++) a[d * n + d] += 3 * n;
  return a;
}

int main(void) {
  int n = sized(510, 83), m = sized(570, 87), p = sized(630, 91), big = sized(2300, 283), bytes = sizeof(double);
  void *a = FILLED(double, big * big), *b = FILLED(double, p * p), *c = FILLED(double, p * p), *d = FILLED(double, p * p);
  double *x = FILLED(double, big), *y = FILLED(double, big);
  void *upper = dominant(n), *general = dominant(p + 90), *symmetric = dominant(p + 190);
  void *t = FILLED(float, 40 * 190 * 150), *u = FILLED(float, 190 * 190), *v = FILLED(float, 40 * 190 * 150);
  TIMED("scaled-product", scaled_product(n, m, p, 1.25, a, b, c), c, n * p * bytes);
  TIMED("cube", cube(n - 70, a, c, d), d, (n - 70) * (n - 70) * bytes);
  TIMED("row-products", row_products(p, m, a, c), c, p * p * bytes);
  TIMED("normal-equations", normal_equations(p, m, a, y, c, (double *)c + m * m), c, (m * m + m) * bytes);
  TIMED("both-directions", TIMES(i, 3) both_directions(big - 200, big, a, x, y, (double *)d + big, d), d, (2 * big - 200) * bytes);
  TIMED("solve-upper", solve_upper(n, m, upper, b), b, n * m * bytes);
  TIMED("crout", crout(p + 90, general), general, (p + 90) * (p + 90) * bytes);
  TIMED("ldl", ldl(p + 190, symmetric, x), symmetric, (p + 190) * (p + 190) * bytes);
  TIMED("reflect", reflect(sized(150, 7), p, m, a, b), b, p * m * bytes);
  TIMED("standardise", standardise(big, big - 110, a), a, big * (big - 110) * bytes);
  TIMED("mode-product", mode_product(sized(40, 3), sized(190, 29), sized(150, 37), t, u, v), v, 40 * 190 * 150 * sizeof(float));
}
