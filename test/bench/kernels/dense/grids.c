// Stencils, sweeps and dynamic programming, on global arrays and on array parameters.
#include "../timed.h"

enum { ROWS = FIXED(1150, 45), COLUMNS = FIXED(1250, 51), TOWNS = FIXED(610, 67) };
static double height[ROWS][COLUMNS], speed[ROWS][COLUMNS];
static int distance[TOWNS][TOWNS];

KERNEL void ripples(int steps) {
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y < ROWS - 1; y++)
      for (int x = 1; x < COLUMNS - 1; x++)
        speed[y][x] += 0.1 * (height[y - 1][x] + height[y + 1][x] + height[y][x - 1] + height[y][x + 1] - 4 * height[y][x]);
    for (int y = 1; y < ROWS - 1; y++)
      for (int x = 1; x < COLUMNS - 1; x++) height[y][x] += speed[y][x];
  }
}

KERNEL void diffuse(int steps, int n, float now[n][n][n], float next[n][n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int z = 1; z < n - 1; z++)
      for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
          next[z][y][x] = 0.4f * now[z][y][x] + 0.1f * (now[z - 1][y][x] + now[z + 1][y][x] + now[z][y - 1][x] +
                                                        now[z][y + 1][x] + now[z][y][x - 1] + now[z][y][x + 1]);
    for (int z = 1; z < n - 1; z++)
      for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) now[z][y][x] = next[z][y][x];
  }
}

// Successive over-relaxation: each point needs its new left and upper neighbours.
KERNEL void over_relax(int sweeps, int n, int m, double u[n][m]) {
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < m - 1; x++) u[y][x] += 1.5 * ((u[y][x - 1] + u[y - 1][x] + u[y][x + 1] + u[y + 1][x]) / 4 - u[y][x]);
}

// Thomas's algorithm on one tridiagonal system a column.
KERNEL void column_systems(int n, int m, double factor[n][m], double x[n][m]) {
  for (int s = 0; s < m; s++) {
    factor[0][s] = -0.25;
    for (int r = 1; r < n; r++) {
      double pivot = 4 + factor[r - 1][s];
      factor[r][s] = -1 / pivot;
      x[r][s] = (x[r][s] + x[r - 1][s]) / pivot;
    }
    for (int r = n - 2; r >= 0; r--) x[r][s] -= factor[r][s] * x[r + 1][s];
  }
}

KERNEL void low_pass(int n, int m, float image[n][m]) {
  for (int y = 0; y < n; y++) {
    float level = 0;
    for (int x = 0; x < m; x++) image[y][x] = level += 0.3f * (image[y][x] - level);
  }
  for (int x = 0; x < m; x++) {
    float level = 0;
    for (int y = 0; y < n; y++) image[y][x] = level += 0.3f * (image[y][x] - level);
  }
}

KERNEL void shortest_ways(void) {
  for (int via = 0; via < TOWNS; via++)
    for (int from = 0; from < TOWNS; from++)
      for (int to = 0; to < TOWNS; to++)
        if (distance[from][via] + distance[via][to] < distance[from][to]) distance[from][to] = distance[from][via] + distance[via][to];
}

KERNEL void common_subsequence(int n, int m, const uint8_t *a, const uint8_t *b, int length[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int longer = length[i - 1][j] > length[i][j - 1] ? length[i - 1][j] : length[i][j - 1];
      length[i][j] = a[i] == b[j] ? length[i - 1][j - 1] + 1 : longer;
    }
}

KERNEL void nearest_centre(int n, int count, int dims, float points[n][dims], float centres[count][dims], int *nearest) {
  for (int i = 0; i < n; i++) {
    float least = 1e30f;
    for (int c = 0; c < count; c++) {
      float square = 0;
      for (int d = 0; d < dims; d++) square += (points[i][d] - centres[c][d]) * (points[i][d] - centres[c][d]);
      if (square < least) least = square, nearest[i] = c;
    }
  }
}

KERNEL void convolution_layer(int outs, int ins, int n, float in[ins][n + 2][n + 2], float w[outs][ins][3][3], float out[outs][n][n]) {
  for (int o = 0; o < outs; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int i = 0; i < ins; i++)
          for (int v = 0; v < 3; v++)
            for (int u = 0; u < 3; u++) sum += w[o][i][v][u] * in[i][y + v][x + u];
        out[o][y][x] = sum > 0 ? sum : 0;
      }
}

int main(void) {
  int n = sized(1900, 141), m = sized(2100, 153), side = sized(130, 21);
  void *a = FILLED(double, n * m), *b = FILLED(double, n * m), *f = FILLED(float, n * m), *g = FILLED(float, n * m);
  void *h = FILLED(float, n * m), *table = FILLED(int, n * m);
  int outs = sized(60, 7), edge = sized(70, 37);
  uint8_t *letters = FILLED(uint8_t, n + m);
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++) height[y][x] = next() % 97;
  for (int y = 0; y < TOWNS; y++)
    for (int x = 0; x < TOWNS; x++) distance[y][x] = 1 + next() % 9973;
  TIMED("ripples", ripples(sized(40, 1)), height, sizeof height);
  TIMED("diffuse", diffuse(sized(30, 2), side, f, g), f, side * side * side * sizeof(float));
  TIMED("over-relax", over_relax(sized(12, 2), n / 2, m / 2, a), a, n / 2 * (m / 2) * sizeof(double));
  TIMED("column-systems", column_systems(n, m, a, b), b, n * m * sizeof(double));
  TIMED("low-pass", TIMES(i, 2) low_pass(n, m, g), g, n * m * sizeof(float));
  TIMED("shortest-ways", shortest_ways(), distance, sizeof distance);
  TIMED("subsequence", TIMES(i, 6) common_subsequence(n, m, letters, letters + n, table), table, n * m * sizeof(int));
  TIMED("nearest-centre", nearest_centre(sized(20000, 203), sized(100, 23), sized(50, 13), f, h, table), table, 20000 * sizeof(int));
  TIMED("convolution-layer", convolution_layer(outs, sized(50, 5), edge, h, f, g), g, outs * edge * edge * sizeof(float));
}
