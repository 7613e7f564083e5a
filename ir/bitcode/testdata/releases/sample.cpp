// Uses exceptions, virtual tables, templates and imports within functions.
extern "C" int printf(const char *, ...);

namespace shapes {
struct Shape {
  virtual ~Shape() {}
  virtual int corners() const = 0;
  static const int limit = 5;
};
template <int N> struct Polygon : Shape {
  int corners() const override {
    if (N > limit) throw N;
    return N;
  }
};
inline int unit = 1;
} // namespace shapes

static int count(const shapes::Shape &shape) {
  using namespace shapes;
  enum class Result : unsigned char { failed = 200 };
  struct Guard { ~Guard() { printf("left\n"); } } guard;
  try {
    using shapes::unit;
    return shape.corners() * unit;
  } catch (int n) {
    return int(Result::failed) + n;
  }
}

int main() {
  auto both = [](auto a, auto b) { return count(a) + count(b); };
  printf("%d\n", both(shapes::Polygon<3>(), shapes::Polygon<8>()));
}
