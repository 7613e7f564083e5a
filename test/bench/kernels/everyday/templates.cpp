// Numerical C++: views with strides, vectors of vectors, arrays of fixed size, structs and lambdas.
#include <algorithm>
#include <array>
#include <vector>

#include "../timed.h"

// A column-major view, as BLAS has them.
template <class T>
struct View {
  T *data;
  long rows, columns, leading;
  T &operator()(long r, long c) const { return data[r + c * leading]; }
};

template <class Body>
void for_each_cell(long rows, long columns, Body body) {
  for (long r = 0; r < rows; r++)
    for (long c = 0; c < columns; c++) body(r, c);
}

KERNEL void view_product(View<const float> a, View<const float> b, View<float> c) {
  for_each_cell(c.rows, c.columns, [&](long r, long s) {
    float sum = 0;
    for (long k = 0; k < a.columns; k++) sum += a(r, k) * b(k, s);
    c(r, s) = sum;
  });
}

KERNEL void view_blend(View<const float> a, View<float> b, float share) {
  for_each_cell(b.rows, b.columns, [&](long r, long c) { b(r, c) += share * (a(r, c) - b(r, c)); });
}

using Table = std::vector<std::vector<double>>;

KERNEL void table_times_vector(const Table &table, const std::vector<double> &x, std::vector<double> &y) {
  for (size_t r = 0; r < table.size(); r++) {
    y[r] = 0;
    for (size_t c = 0; c < x.size(); c++) y[r] += table[r][c] * x[c];
  }
}

using Block = std::array<std::array<float, 8>, 8>;

KERNEL void block_transforms(const Block &basis, std::vector<Block> &blocks) {
  for (Block &block : blocks) {
    Block half{};
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++)
        for (int k = 0; k < 8; k++) half[i][j] += basis[i][k] * block[k][j];
    block = half;
  }
}

struct Point { double x, y; };

KERNEL void nearest_distances(const std::vector<Point> &from, const std::vector<Point> &to, std::vector<double> &out) {
  auto result = out.begin();
  for (const Point &p : from) {
    double least = 1e300;
    for (const Point &q : to) least = std::min(least, (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y));
    *result++ = least;
  }
}

KERNEL void knapsack(const std::vector<int> &weights, const std::vector<int> &values, std::vector<int> &best) {
  for (size_t item = 0; item < weights.size(); item++)
    for (int room = int(best.size()) - 1; room >= weights[item]; room--)
      best[room] = std::max(best[room], best[room - weights[item]] + values[item]);
}

int main() {
  long n = sized(411, 41), wide = sized(1201, 67), points = sized(5003, 53);
  float *f = FILLED(float, wide * wide), *g = FILLED(float, wide * wide);
  double *d = FILLED(double, 4 * points + n * n);
  Table table;
  for (long r = 0; r < n; r++) table.emplace_back(d + r * n, d + r * n + n);
  std::vector<double> x(d, d + n), y(n), distances(points);
  std::vector<Point> from((Point *)d, (Point *)d + points), to((Point *)d + points, (Point *)d + 2 * points);
  std::vector<Block> blocks((Block *)f, (Block *)f + wide / 2);
  Block basis{};
  for (int i = 0; i < 64; i++) basis[i / 8][i % 8] = (1 + (i + i / 8) % 8) / 36.0f;
  std::vector<int> weights(wide), values(wide), best(9 * points);
  std::generate(weights.begin(), weights.end(), [] { return 40 + next() % 300; });
  std::generate(values.begin(), values.end(), [] { return next() % 1000; });
  TIMED("view-product", view_product({f, n, n + 9, n + 2}, {f + 7, n + 9, n - 4, n + 9}, {g, n, n - 4, n}), g, n * n * sizeof *g);
  TIMED("view-blend", TIMES(i, 15) view_blend({f, wide, wide, wide}, {g, wide - 2, wide, wide}, 0.1f), g, wide * wide * sizeof *g);
  TIMED("table-times-vector", TIMES(i, 300) table_times_vector(table, x, y), y.data(), n * sizeof(double));
  TIMED("block-transforms", TIMES(i, 1500) block_transforms(basis, blocks), blocks.data(), blocks.size() * sizeof(Block));
  TIMED("nearest-distances", TIMES(i, 2) nearest_distances(from, to, distances), distances.data(), points * sizeof(double));
  TIMED("knapsack", knapsack(weights, values, best), best.data(), best.size() * sizeof(int));
}
