// SplitMix64 (Steele, Lea and Flood, 2014): a counter and a mixing function.
// It gives the same numbers on every platform, which <random> does not.
#pragma once

#include <cstdint>

namespace cachewalk {

// Every bit of the result depends on every bit of `x`.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : counter_(mix(seed)) {}
  // A stream of its own for each (a, b), whatever order they come in.
  constexpr Random(std::uint64_t seed, std::uint64_t a, std::uint64_t b)
      : counter_(mix(mix(mix(seed) + a) + b)) {}

  constexpr std::uint64_t next() { return mix(counter_ += 0x9e3779b97f4a7c15); }
  // From 0 to limit - 1.
  constexpr std::uint32_t below(std::uint32_t limit) {
    return static_cast<std::uint32_t>(((next() >> 32) * limit) >> 32);
  }
  // From low up to high. Draw one number a statement: compilers differ in
  // the order in which they evaluate arguments.
  constexpr float between(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
  }

 private:
  std::uint64_t counter_;
};

}  // namespace cachewalk
