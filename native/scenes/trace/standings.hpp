// A ledger's accounts in order, with the most misses first.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scenes/trace/ledger.hpp"

namespace cachewalk::trace_scene {

// The snapshot's `profile`.
std::string profile_json(const Binary& binary, std::span<const Counts> counts);

// What the whole trace came to. Replays would tell it nothing new, so it is outside the arena.
struct Standings {
  Standings(const Binary& binary, std::span<const Counts> counts);

  std::vector<Counts> totals;
  std::vector<std::uint32_t> lines;
  std::vector<std::uint32_t> functions;
  std::vector<std::uint32_t> variables;
  std::uint64_t misses_in_lines = 0;
};

}  // namespace cachewalk::trace_scene
