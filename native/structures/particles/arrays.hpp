// Particles as a struct of arrays: an array of x, an array of y, and so on.
// A pass fetches only the fields that it uses. The price is that one particle
// is spread over twelve cache lines.
//
// Neighbours in an array hold the same field, so the same loop can move four
// particles with each instruction. For that a Real is a Float4, not a float.
#pragma once

#include "structures/basics/lanes.hpp"
#include "structures/particles/field_store.hpp"

namespace cachewalk::particles {

template <class Real>
struct Columns {
  Real *x, *y, *vx, *vy, *scale, *opacity, *rotation;
  Real *ax, *ay, *growth, *fade, *spin;
};

template <class Memory>
class ArrayWorld {
 public:
  // Moves particles of one kind, and calls `replace` for each that has faded.
  template <class Probe, class Real>
  void update(Kind kind, std::uint32_t begin, std::uint32_t end, auto replace) {
    const std::uint32_t first = store.first_of(kind);  // probe only
    const std::uint32_t lanes = lanes_of<Real>;        // probe only
    const auto [x, y, vx, vy, scale, opacity, rotation, ax, ay, growth, fade,
                spin] = columns<Real>(kind);
    const float drag = drag_on(kind);
#pragma GCC unroll 4
    for (std::uint32_t i = begin; i < end; ++i) {
      opacity[i] += fade[i];
      const auto faded = opacity[i] <= 0.0F;
      vx[i] = vx[i] * drag + ax[i];
      x[i] += vx[i];
      vy[i] = vy[i] * drag + ay[i];
      y[i] += vy[i];
      scale[i] += growth[i];
      rotation[i] += spin[i];
      report_columns<Probe>(x[i], y[i]);
      for_each_where(faded, i, replace);
      // mark: x[i] += vx[i]
      Probe::step("update", first + i * lanes, lanes, any(faded));
    }
  }

  template <class Probe>
  void tick() {
    fleet.clock.advance();
    for (const Kind kind : {smoke, fire}) {
      std::uint32_t births = 0;
      update_chunk<Probe>(kind, 0, store.size(kind), [&](std::uint32_t i) {
        store.template respawn<Probe>(kind, i, fleet, births++);
      });
    }
    fleet.template fly<Probe>();
    Probe::step("tick");  // mark: x[i] += vx[i]
  }

  // `begin` is a multiple of four. Chunks share nothing that they write.
  template <class Probe>
  void update_chunk(Kind kind, std::uint32_t begin, std::uint32_t end,
                    auto replace) {
    const std::uint32_t rest = simd ? end - end % 4 : begin;
    update<Probe, Float4>(kind, begin / 4, rest / 4, replace);
    update<Probe, float>(kind, rest, end, replace);
  }

  // A pass that needs only positions, as culling does.
  template <class Probe, class Real>
  [[nodiscard]] std::uint32_t count_in_sky(Kind kind, std::uint32_t begin,
                                           std::uint32_t end) const {
    const std::uint32_t first = store.first_of(kind);  // probe only
    const Real* x = columns<Real>(kind).x;
    const Real* y = columns<Real>(kind).y;
    Whole<Real> inside{};
#ifdef __clang__  // or it would use SIMD unasked
#pragma clang loop vectorize(disable)
#endif
    for (std::uint32_t i = begin; i < end; ++i) {
      Probe::read(&x[i], sizeof(Real));
      Probe::read(&y[i], sizeof(Real));
      inside += one_if(in_sky(x[i], y[i]));
      Probe::step("position", first + i * lanes_of<Real>, lanes_of<Real>);
    }
    return sum_of_lanes(inside);
  }

  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t count = 0;
    for (const Kind kind : {smoke, fire}) {
      const std::uint32_t fours = simd ? store.size(kind) / 4 : 0;
      count += count_in_sky<Probe, Float4>(kind, 0, fours);
      count += count_in_sky<Probe, float>(kind, 4 * fours, store.size(kind));
    }
    Probe::step("tick");  // mark: inside +=
    return count;
  }

  // A pass that jumps about, as code that follows references does.
  template <class Probe>
  [[nodiscard]] std::uint32_t read_at_random(Random random) const {
    std::uint32_t sum = 0;
    for (std::uint32_t n = 0; n < size(); ++n) {
      const std::uint32_t i = random.below(size());
      sum += digest(gather<Probe>(spot(i)));  // a float from each column
      Probe::step("fetch", n, 1, i);
    }
    Probe::step("tick");  // mark: sum +=
    return sum;
  }

  ArrayWorld(const Opening& opening, bool use_simd)
      : fleet(opening), store(opening), simd(use_simd) {}

  [[nodiscard]] std::uint32_t size() const {
    return store.size(smoke) + store.size(fire);
  }
  [[nodiscard]] Spot spot(std::uint32_t i) const { return store.spot(i); }

  Fleet<Memory> fleet;
  FieldStore<0, Memory> store;
  bool simd;

 private:
  template <class Real>
  [[nodiscard]] Columns<Real> columns(Kind kind) const {
    const auto at = [&](std::uint32_t field) {
      float* const floats = store.floats(kind).data();
      return reinterpret_cast<Real*>(floats + field * store.stride(kind));
    };
    return {at(0), at(1), at(2), at(3), at(4),  at(5),
            at(6), at(7), at(8), at(9), at(10), at(11)};
  }
};

}  // namespace cachewalk::particles
