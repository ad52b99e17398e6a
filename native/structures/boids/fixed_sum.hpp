// A sum of vectors that does not depend on the order of its terms. Float
// addition is not associative, so the sum is kept in fixed point.
//
// Floats near `shift` are 1/1024 apart, so adding it rounds a term to that and
// leaves it in the low bits, in one instruction. The shifts are taken off at
// the end. 131,071 terms as long as a boid's sight still fit.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "structures/basics/lanes.hpp"
#include "structures/boids/vec2.hpp"

namespace cachewalk::boids {

template <class Real>
class FixedSum {
 public:
  void operator+=(Vec2<Real> term) {
    x_ += shifted(term.x);
    y_ += shifted(term.y);
    ++terms_;
  }

  [[nodiscard]] Vec2<Real> total() const {
    const std::uint32_t shifts = terms_ * std::bit_cast<std::uint32_t>(shift);
    return {value_of(x_ - shifts), value_of(y_ - shifts)};
  }

 private:
  using Bits =
      std::conditional_t<lanes_of<Real> == 1, std::uint32_t, Unsigned4>;
  static constexpr float shift = 12288;

  static Bits shifted(Real term) { return std::bit_cast<Bits>(term + shift); }
  static Real value_of(Bits sum) {
    return to_float(std::bit_cast<Whole<Real>>(sum)) * (1.0F / 1024);
  }

  Bits x_{}, y_{};
  std::uint32_t terms_ = 0;
};

}  // namespace cachewalk::boids
