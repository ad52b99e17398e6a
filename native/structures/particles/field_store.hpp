// The memory of particles that are stored field by field, one kind apart from
// the other. With a `block` of 0 each field is one long column. Otherwise the
// columns are `block` particles long, and the blocks form an array.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "structures/particles/fleet.hpp"
#include "structures/particles/spot.hpp"

namespace cachewalk::particles {

template <std::uint32_t block, class Memory>
class FieldStore {
 public:
  explicit FieldStore(const Opening& opening) {
    for (const Kind kind : {smoke, fire}) {
      room_[kind] = room_for(opening.count_of(kind));
      floats_[kind].resize(field_count * room_[kind]);
    }
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      const Kind kind = opening.kind(i);
      scatter<Memory>(kind, sizes_[kind]++, opening.particle(i));
    }
  }

  // Gives a faded particle's slot to the tick's birth number `birth`. That is
  // rare, and inlined it would crowd the registers of the loop that calls it.
  template <class Probe>
  [[gnu::noinline]] void respawn(Kind kind, std::uint32_t slot,
                                 const Fleet<Memory>& fleet,
                                 std::uint32_t birth) const {
    scatter<Probe>(kind, slot, fleet.template spawn<Probe>(kind, birth));
  }

  [[nodiscard]] std::uint32_t size(Kind kind) const { return sizes_[kind]; }
  [[nodiscard]] std::span<float> floats(Kind kind) const {
    return {floats_[kind].data(), floats_[kind].size()};
  }
  // How many floats lie from one field of a particle to its next.
  [[nodiscard]] std::uint32_t stride(Kind kind) const {
    return block == 0 ? room_[kind] : block;
  }

  // Over both kinds, particles are numbered with the smoke first.
  [[nodiscard]] std::uint32_t first_of(Kind kind) const {
    return kind * sizes_[smoke];
  }
  [[nodiscard]] Spot spot(std::uint32_t i) const {
    const auto kind = static_cast<Kind>(i >= sizes_[smoke]);
    return {kind, first_field(kind, i - first_of(kind)), stride(kind)};
  }

 private:
  using Floats = Array<float, Memory>;

  // Whole columns are an odd number of cache lines long. A power of two would
  // put all of a particle's fields into one cache set, to evict each other.
  static std::uint32_t room_for(std::uint32_t count) {
    if constexpr (block == 0) {
      return ((count + 15) / 16 | 1) * 16;
    } else {
      return (count + block - 1) / block * block;
    }
  }

  [[nodiscard]] float* first_field(Kind kind, std::uint32_t slot) const {
    if constexpr (block == 0) {
      return &floats_[kind][slot];
    } else {
      return &floats_[kind][slot / block * block * field_count + slot % block];
    }
  }

  template <class Probe>
  void scatter(Kind kind, std::uint32_t slot, const Particle& p) const {
    float* place = first_field(kind, slot);
    const std::uint32_t apart = stride(kind);
    const auto fields = std::bit_cast<std::array<float, field_count>>(p);
    for (std::uint32_t f = 0; f < field_count; ++f) {
      Probe::store(place[f * apart], fields[f]);
    }
  }

  Floats floats_[2]{Floats("columns", 64), Floats("columns", 64)};
  std::uint32_t sizes_[2]{};
  std::uint32_t room_[2]{};  // for so many particles
};

// What a tick touches of particles whose x is `x`, and whose y is `y`. As in
// Cachegrind, to read and then write a place is one access.
template <class Probe, class Real>
[[gnu::always_inline]] inline void report_columns(const Real& x,
                                                  const Real& y) {
  const std::size_t apart = (&y - &x) * sizeof(Real);
  Probe::across(&x, sizeof(Real), apart, field_count, changing_fields);
}

}  // namespace cachewalk::particles
