// Sine, cosine and arctangent from Taylor series. They use only the
// operations that IEEE 754 defines exactly, so they give the same bits on
// every platform, which <cmath> does not. The error is below 1e-12.
#pragma once

#include <cmath>
#include <numbers>

namespace cachewalk {

inline constexpr double pi = std::numbers::pi;

inline double sine(double radians) {
  const double turns = std::floor(radians / pi + 0.5);
  const double x = radians - turns * pi;
  double sum = 1;
  for (int n = 18; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
  return std::floor(turns / 2) * 2 == turns ? x * sum : -x * sum;
}

inline double cosine(double radians) { return sine(radians + pi / 2); }

// The angle of (x, y), from -pi to pi.
inline double arctangent(double y, double x) {
  if (x == 0 && y == 0) return 0;
  if (x < 0) return (y < 0 ? -pi : pi) - arctangent(y, -x);
  // Halving the angle three times makes the series converge fast.
  double t = y / (x + std::sqrt(x * x + y * y));
  for (int i = 0; i < 2; ++i) t /= 1 + std::sqrt(1 + t * t);
  double sum = 0;
  for (int n = 17; n > 0; n -= 2) sum = 1.0 / n - sum * t * t;
  return 8 * t * sum;
}

}  // namespace cachewalk
