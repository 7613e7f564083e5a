// The same kinds of loop behind C++'s classes and algorithms.
#include <algorithm>
#include <numeric>
#include <vector>

#include "../timed.h"

class Matrix {
 public:
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), cells_(rows * columns) {
    for (double &cell : cells_) cell = next() % 251 / 97.0;
  }
  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  double &operator()(size_t r, size_t c) { return cells_[r * columns_ + c]; }
  double operator()(size_t r, size_t c) const { return cells_[r * columns_ + c]; }

 private:
  size_t rows_, columns_;
  std::vector<double> cells_;
};

KERNEL void multiply(const Matrix &a, const Matrix &b, Matrix &c) {
  for (size_t i = 0; i < c.rows(); i++)
    for (size_t j = 0; j < c.columns(); j++)
      for (size_t k = 0; k < a.columns(); k++) c(i, j) += a(i, k) * b(k, j);
}

KERNEL void running_totals(Matrix &m) {
  for (size_t c = 0; c < m.columns(); c++)
    for (size_t r = 1; r < m.rows(); r++) m(r, c) += m(r - 1, c);
}

KERNEL void checked_add(const std::vector<int> &a, const std::vector<int> &b, std::vector<int> &out, size_t n) {
  for (size_t i = 0; i < n; i++) out.at(i) = a.at(i) + 3 * b.at(i);
}

KERNEL long clamp_and_count(std::vector<int> &v, int low, int high) {
  std::transform(v.begin(), v.end(), v.begin(), [=](int x) { return std::clamp(x, low, high); });
  return std::count(v.begin(), v.end(), high) + std::accumulate(v.begin(), v.end(), 0L);
}

int main() {
  size_t n = sized(470, 47), big = sized(2100, 71), length = sized(20011, 211);
  Matrix a(n, n + 30), b(n + 30, n + 50), c(n, n + 50), table(big, big + 70);
  std::vector<int> x(length), y(length), z(length);
  std::generate(x.begin(), x.end(), [] { return next() % 1000; });
  std::generate(y.begin(), y.end(), [] { return next() % 1000; });
  long total = 0;
  TIMED("class-multiply", multiply(a, b, c), &c(0, 0), n * (n + 50) * sizeof(double));
  TIMED("running-totals", running_totals(table), &table(0, 0), big * (big + 70) * sizeof(double));
  TIMED("checked-add", TIMES(i, 3000) checked_add(x, y, z, length - i % 2), z.data(), length * sizeof(int));
  TIMED("clamp-and-count", TIMES(i, 3000) total += clamp_and_count(z, i / 9, 3900 - i), &total, sizeof total);
}
