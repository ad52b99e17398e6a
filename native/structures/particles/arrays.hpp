// Particles field by field: a struct of arrays, or an array of such structs.
// A pass fetches only the fields that it uses, and one SIMD instruction moves
// four particles. The price is that one particle is spread over many lines.
#pragma once

#include "structures/basics/simd.hpp"
#include "structures/particles/columns.hpp"
#include "structures/particles/fleet.hpp"

namespace cachewalk::particles {

inline constexpr std::uint32_t aosoa_block = 8;

// Each kind has columns of its own. Indices count the smoke first.
template <std::uint32_t block, class Memory>
class ColumnWorld {
 public:
  using Group = Columns<ParticleOf, block, Memory>;

  ColumnWorld(const Opening& opening, bool use_simd)
      : fleet(opening),
        simd(use_simd),
        groups_{Group(opening.count_of(smoke)), Group(opening.count_of(fire))} {
    std::uint32_t filled[2]{};
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      const Kind kind = opening.kind(i);
      groups_[kind].template store<Memory>(filled[kind]++, opening.particle(i));
    }
  }
  ColumnWorld(const ColumnWorld&) = delete;
  ~ColumnWorld() {
    for (const Group& group : groups_) group.release();
  }

  // Advances one kind's particles from `begin`, a multiple of four, up to
  // `end`, and calls `faded` with each that has faded, in order. It touches
  // nothing else, so threads can take a chunk each and respawn afterwards.
  template <class Probe, Kind kind, class Faded>
  void update_chunk(std::uint32_t begin, std::uint32_t end, Faded faded) const {
    const Group group = groups_[kind];
    const std::uint32_t first = first_index(kind);
    const Advance<kind> move;
    std::uint32_t i = begin;
    for (const auto last = simd_end(begin, end); i < last; i += simd_lanes) {
      const auto four =
          group.template modify<Probe, Float4, changing_fields>(i, move);
      const std::uint32_t dead = lane_bits(four.opacity <= 0.0F);
      for (auto lanes = dead; lanes != 0; lanes &= lanes - 1) {
        faded(i + std::countr_zero(lanes));
      }
      Probe::step("update", first + i, simd_lanes, dead);
    }
    for (; i < end; ++i) {
      const auto one =
          group.template modify<Probe, float, changing_fields>(i, move);
      if (one.opacity <= 0) faded(i);
      Probe::step("update", first + i, 1, one.opacity <= 0);
    }
  }

  template <class Probe>
  void tick() {
    fleet.clock.advance();
    update<Probe, smoke>();
    update<Probe, fire>();
    fleet.template fly<Probe>();
    Probe::step("tick");
  }

  // Gives a faded particle's slot to the tick's birth number `birth`.
  template <class Probe, Kind kind>
  [[gnu::noinline]] void respawn(std::uint32_t slot,
                                 std::uint32_t birth) const {
    const Group group = groups_[kind];
    group.template store<Probe>(slot, fleet.template spawn<Probe, kind>(birth));
  }

  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t inside = 0;
    Int4 inside_by_lane{};
    for (const Kind kind : {smoke, fire}) {
      const Group group = groups_[kind];
      const std::uint32_t first = first_index(kind);
      std::uint32_t i = 0;
      for (const auto last = simd_end(0, group.size()); i < last; i += 4) {
        const Float4 x = group.template get<Probe, Float4>(0, i);
        inside_by_lane -= in_sky(x, group.template get<Probe, Float4>(1, i));
        Probe::step("position", first + i, simd_lanes);
      }
#ifdef __clang__  // or it would use SIMD here unasked
#pragma clang loop vectorize(disable)
#endif
      for (; i < group.size(); ++i) {
        const float x = group.template get<Probe>(0, i);
        inside += in_sky(x, group.template get<Probe>(1, i));
        Probe::step("position", first + i, 1);
      }
    }
    Probe::step("tick");
    return inside + sum_of_lanes(inside_by_lane);
  }

  template <class Probe>
  [[nodiscard]] Particle fetch(std::uint32_t index) const {
    const Kind kind = kind_at(index);
    return groups_[kind].template load<Probe>(index - first_index(kind));
  }

  [[nodiscard]] std::uint32_t size() const {
    return groups_[smoke].size() + groups_[fire].size();
  }
  [[nodiscard]] Spot spot(std::uint32_t index) const {
    const Kind kind = kind_at(index);
    const Group& group = groups_[kind];
    return {kind, group.place(0, index - first_index(kind)), group.stride()};
  }
  [[nodiscard]] const Group& group(Kind kind) const { return groups_[kind]; }

  Fleet<Memory> fleet;
  bool simd;

 private:
  template <Kind kind>
  struct Advance {
    [[gnu::always_inline]] void operator()(auto& particle) const {
      advance<kind>(particle);
    }
  };

  // A slot is refilled at once, while its lines are still in the cache.
  template <class Probe, Kind kind>
  void update() const {
    std::uint32_t births = 0;
    update_chunk<Probe, kind>(0, groups_[kind].size(), [&](std::uint32_t slot) {
      respawn<Probe, kind>(slot, births++);
    });
  }

  [[nodiscard]] std::uint32_t simd_end(std::uint32_t begin,
                                       std::uint32_t end) const {
    return simd ? end - (end - begin) % simd_lanes : begin;
  }
  [[nodiscard]] Kind kind_at(std::uint32_t index) const {
    return static_cast<Kind>(index >= groups_[smoke].size());
  }
  [[nodiscard]] std::uint32_t first_index(Kind kind) const {
    return kind * groups_[smoke].size();
  }

  Group groups_[2];
};

}  // namespace cachewalk::particles
