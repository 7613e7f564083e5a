// Simulations on grids and particles, and tables of dynamic programming. Some sizes are fixed when compiled.
#include "../timed.h"

enum { NX = FIXED(500, 35), NY = FIXED(600, 41), BODIES = FIXED(4001, 67) };
static double ex[NX][NY], ey[NX][NY], hz[NX][NY];
static struct body { float x, y, z, mass; } bodies[BODIES];
static float pull[BODIES][3];

// Maxwell's equations on a staggered grid.
KERNEL void staggered(int steps) {
  for (int t = 0; t < steps; t++) {
    for (int j = 0; j < NY; j++) ey[0][j] = t;
    for (int i = 1; i < NX; i++)
      for (int j = 0; j < NY; j++) ey[i][j] -= 0.4 * (hz[i][j] - hz[i - 1][j]);
    for (int i = 0; i < NX; i++)
      for (int j = 1; j < NY; j++) ex[i][j] -= 0.4 * (hz[i][j] - hz[i][j - 1]);
    for (int i = 0; i < NX - 1; i++)
      for (int j = 0; j < NY - 1; j++) hz[i][j] -= 0.6 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
  }
}

// Jacobi's method, there and back, with the columns outermost.
KERNEL void jacobi_columns(int steps, int n, float a[n][n], float b[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) b[i][j] = 0.25f * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) a[i][j] = 0.25f * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]);
  }
}

// Gauss-Seidel on nine points.
KERNEL void nine_points(int steps, int n, double u[n][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i <= n - 2; i++)
      for (int j = 1; j <= n - 2; j++)
        u[i][j] = (u[i - 1][j - 1] + u[i - 1][j] + u[i - 1][j + 1] + u[i][j - 1] + u[i][j] + u[i][j + 1] +
                   u[i + 1][j - 1] + u[i + 1][j] + u[i + 1][j + 1]) / 9;
}

// A second-order recursive filter along each row, forwards and backwards.
KERNEL void two_way_filter(int n, int m, float in[n][m], float out[n][m]) {
  for (int i = 0; i < n; i++) {
    float y1 = 0, y2 = 0;
    for (int j = 0; j < m; j++) {
      out[i][j] = 0.2f * in[i][j] + 1.1f * y1 - 0.3f * y2;
      y2 = y1, y1 = out[i][j];
    }
    y1 = y2 = 0;
    for (int j = m - 1; j >= 0; j--) {
      float y = 0.2f * in[i][j] + 1.1f * y1 - 0.3f * y2;
      out[i][j] += y;
      y2 = y1, y1 = y;
    }
  }
}

KERNEL void attraction(void) {
  for (int i = 0; i < BODIES; i++) {
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < BODIES; j++) {
      float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, dz = bodies[j].z - bodies[i].z;
      float force = bodies[j].mass / (dx * dx + dy * dy + dz * dz + 0.01f);
      ax += force * dx, ay += force * dy, az += force * dz;
    }
    pull[i][0] = ax, pull[i][1] = ay, pull[i][2] = az;
  }
}

KERNEL void edit_distance(int n, int m, const char *a, const char *b, short table[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int best = table[i - 1][j - 1] + (a[i] != b[j]);
      if (table[i - 1][j] + 1 < best) best = table[i - 1][j] + 1;
      if (table[i][j - 1] + 1 < best) best = table[i][j - 1] + 1;
      table[i][j] = best;
    }
}

// The cheapest way to bracket each range.
KERNEL void bracketing(int n, const int *weight, int cost[n][n]) {
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      cost[i][j] = 1 << 30;
      for (int k = i; k < j; k++) {
        int split = cost[i][k] + cost[k + 1][j] + weight[k];
        cost[i][j] = split < cost[i][j] ? split : cost[i][j];
      }
    }
}

// The likeliest path of a hidden Markov model, in logarithms.
KERNEL void likeliest_path(int steps, int n, float move[n][n], float score[steps][n]) {
  for (int t = 1; t < steps; t++)
    for (int to = 0; to < n; to++) {
      float best = -1e30f;
      for (int from = 0; from < n; from++)
        if (score[t - 1][from] - move[from][to] > best) best = score[t - 1][from] - move[from][to];
      score[t][to] += best;
    }
}

int main(void) {
  int n = sized(1003, 47), m = sized(1501, 53), states = sized(257, 21), ranges = sized(707, 39);
  void *f = FILLED(float, n * m), *g = FILLED(float, n * m), *u = FILLED(double, n * n);
  void *table = FILLED(short, n * m), *cost = FILLED(int, ranges * ranges);
  char *text = FILLED(char, n + m);
  int *weight = FILLED(int, ranges);
  for (int i = 0; i < NX; i++)
    for (int j = 0; j < NY; j++) hz[i][j] = next() % 89;
  for (int i = 0; i < BODIES; i++) bodies[i] = (struct body){next() % 997, i % 89, i % 53, 1 + i % 7};
  TIMED("staggered", staggered(sized(150, 3)), hz, sizeof hz);
  TIMED("jacobi-columns", jacobi_columns(sized(15, 2), n, f, g), f, n * n * sizeof(float));
  TIMED("nine-points", nine_points(sized(6, 2), n, u), u, n * n * sizeof(double));
  TIMED("two-way-filter", TIMES(i, 8) two_way_filter(n, m, f, g), g, n * m * sizeof(float));
  TIMED("attraction", TIMES(i, 2) attraction(), pull, sizeof pull);
  TIMED("edit-distance", TIMES(i, 20) edit_distance(n, m, text, text + n, table), table, n * m * sizeof(short));
  TIMED("bracketing", bracketing(ranges, weight, cost), cost, ranges * ranges * sizeof(int));
  TIMED("likeliest-path", likeliest_path(n, states, f, g), g, n * states * sizeof(float));
}
