// The first level's counts so far, for each of a binary's accounts. It lives in the arena.
#pragma once

#include <cstdint>
#include <span>

#include "memory/arena.hpp"
#include "scenes/trace/binary.hpp"

namespace cachewalk::trace_scene {

// As in the cache's own counts, an access is one for each line that it touches.
struct Counts {
  std::uint32_t accesses = 0;
  std::uint32_t misses = 0;
  std::uint32_t fetches = 0;     // of a variable: the misses that brought a line in,
  std::uint64_t bytes_used = 0;  // and what was touched of those lines
};

class Ledger {
 public:
  void open(const Binary& binary);
  // For an access that has just been made to one line, and has used `used` more of its bytes.
  void count(const Binary& binary, std::size_t reference, std::uint64_t address, bool missed,
             std::uint64_t used);

  [[nodiscard]] std::span<const Counts> counts() const { return counts_; }

 private:
  NoteVector<Counts> counts_;
  NoteVector<std::uint32_t> fetchers_;  // for each way of the cache, the variable that filled it
};

}  // namespace cachewalk::trace_scene
