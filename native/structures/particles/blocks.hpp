// Particles as an array of structs of arrays: blocks of eight, stored field by
// field within a block. A pass still skips the fields that it does not use, and
// one particle lies in one block of six cache lines, not in twelve arrays.
//
// A Real is a float, or a Float4 to move four particles with each instruction.
#pragma once

#include "structures/basics/lanes.hpp"
#include "structures/particles/field_store.hpp"

namespace cachewalk::particles {

inline constexpr std::uint32_t block_size = 8;

template <class Real>
struct Block {
  static constexpr std::uint32_t length = block_size / lanes_of<Real>;
  using Column = Real[length];

  Column x, y, vx, vy, scale, opacity, rotation;
  Column ax, ay, growth, fade, spin;
};

template <class Memory>
class BlockWorld {
 public:
  // Moves particles of one kind, and calls `replace` for each that has faded.
  template <class Probe, class Real>
  void update(Kind kind, std::uint32_t begin, std::uint32_t end, auto replace) {
    const std::uint32_t first = store.first_of(kind);  // probe only
    const std::uint32_t lanes = lanes_of<Real>;        // probe only
    Block<Real>* const blocks = blocks_of<Real>(kind);
    const float drag = drag_on(kind);
    for (std::uint32_t n = begin; n < end; ++n) {
      Block<Real>& b = blocks[n / Block<Real>::length];
      const std::uint32_t i = n % Block<Real>::length;
      b.opacity[i] += b.fade[i];
      const auto faded = b.opacity[i] <= 0.0F;
      b.vx[i] = b.vx[i] * drag + b.ax[i];
      b.x[i] += b.vx[i];
      b.vy[i] = b.vy[i] * drag + b.ay[i];
      b.y[i] += b.vy[i];
      b.scale[i] += b.growth[i];
      b.rotation[i] += b.spin[i];
      report_columns<Probe>(b.x[i], b.y[i]);
      for_each_where(faded, n, replace);
      // mark: b.x[i] += b.vx[i]
      Probe::step("update", first + n * lanes, lanes, any(faded));
    }
  }

  template <class Probe>
  void tick() {
    fleet.clock.advance();
    for (const Kind kind : {smoke, fire}) {
      std::uint32_t births = 0;
      const auto replace = [&](std::uint32_t i) {
        store.template respawn<Probe>(kind, i, fleet, births++);
      };
      const std::uint32_t fours = simd ? store.size(kind) / 4 : 0;
      update<Probe, Float4>(kind, 0, fours, replace);
      update<Probe, float>(kind, 4 * fours, store.size(kind), replace);
    }
    fleet.template fly<Probe>();
    Probe::step("tick");  // mark: b.x[i] += b.vx[i]
  }

  // A pass that needs only positions, as culling does.
  template <class Probe, class Real>
  [[nodiscard]] std::uint32_t count_in_sky(Kind kind, std::uint32_t begin,
                                           std::uint32_t end) const {
    const std::uint32_t first = store.first_of(kind);  // probe only
    const Block<Real>* const blocks = blocks_of<Real>(kind);
    Whole<Real> inside{};
#ifdef __clang__  // or it would use SIMD unasked
#pragma clang loop vectorize(disable)
#endif
    for (std::uint32_t n = begin; n < end; ++n) {
      const Block<Real>& b = blocks[n / Block<Real>::length];
      const std::uint32_t i = n % Block<Real>::length;
      Probe::read(&b.x[i], sizeof(Real));
      Probe::read(&b.y[i], sizeof(Real));
      inside += one_if(in_sky(b.x[i], b.y[i]));
      Probe::step("position", first + n * lanes_of<Real>, lanes_of<Real>);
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

  BlockWorld(const Opening& opening, bool use_simd)
      : fleet(opening), store(opening), simd(use_simd) {}

  [[nodiscard]] std::uint32_t size() const {
    return store.size(smoke) + store.size(fire);
  }
  [[nodiscard]] Spot spot(std::uint32_t i) const { return store.spot(i); }

  Fleet<Memory> fleet;
  FieldStore<block_size, Memory> store;
  bool simd;

 private:
  template <class Real>
  [[nodiscard]] Block<Real>* blocks_of(Kind kind) const {
    return reinterpret_cast<Block<Real>*>(store.floats(kind).data());
  }
};

}  // namespace cachewalk::particles
