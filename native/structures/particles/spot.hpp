// Finds a particle in any layout, so that all can be drawn and checked alike.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/particles/particle.hpp"

namespace cachewalk::particles {

// Where a particle lies: its field f is first[f * stride].
struct Spot {
  Kind kind;
  const float* first;
  std::uint32_t stride = 1;
  const void* pointer = nullptr;  // the one that owns it, if it is an object
  const Kind* tag = nullptr;      // if it has one
};

template <class Probe>
Particle gather(const Spot& spot) {
  std::array<float, field_count> fields{};
  for (std::uint32_t f = 0; f < field_count; ++f) {
    fields[f] = Probe::load(spot.first[f * spot.stride]);
  }
  return std::bit_cast<Particle>(fields);
}

// Uses every field, so that no read of one can be optimised away.
inline std::uint32_t digest(const Particle& particle) {
  using Words = std::array<std::uint32_t, field_count>;
  std::uint32_t sum = 0;
  for (const std::uint32_t word : std::bit_cast<Words>(particle)) sum += word;
  return sum;
}

inline std::uint64_t hash_of(Kind kind, const Particle& particle) {
  const auto words = std::bit_cast<std::array<std::uint64_t, 6>>(particle);
  std::uint64_t hash = kind;
  for (const std::uint64_t word : words) hash = mix(hash + word);
  return hash;
}

// A wrapping sum, which the order of the particles cannot change.
template <class World>
std::uint64_t checksum(const World& world) {
  std::uint64_t sum = 0;
  for (std::uint32_t i = 0; i < world.size(); ++i) {
    const Spot spot = world.spot(i);
    sum += hash_of(spot.kind, gather<NullProbe>(spot));
  }
  return sum;
}

}  // namespace cachewalk::particles
