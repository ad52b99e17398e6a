// What a whole trace came to: where its accesses fall, and which lines and instructions missed
// most.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "scenes/trace/address_axis.hpp"
#include "scenes/trace/log.hpp"
#include "scenes/trace/tally.hpp"

namespace cachewalk::trace_scene {

// Accesses counted on a grid of time across and address down, for when they are too many for dots.
struct Density {
  static constexpr std::uint32_t columns = 512;
  static constexpr std::uint32_t rows = 256;

  struct Count {
    std::uint32_t accesses = 0;
    std::uint32_t misses = 0;
  };

  // `references` are the first of `total`.
  void add(std::span<const Reference> references, std::size_t first, std::size_t total,
           const AddressAxis& axis);

  std::vector<Count> counts;
};

struct Culprit {
  std::uint64_t address = 0;
  std::vector<std::uint32_t> misses;  // the references that missed there, ascending

  [[nodiscard]] std::uint32_t misses_before(std::size_t reference) const;
};

// It is filled while a trace runs for the first time. Replays would tell it nothing new, so it
// lives outside the arena and costs the keyframes nothing.
class Profile {
 public:
  static constexpr std::size_t most_culprits = 20;

  Profile(std::span<const Reference> references, std::uint32_t line_size)
      : axis(references, line_size), references_(references), line_size_(line_size) {}

  void note_miss(std::uint32_t reference, std::uint64_t address);
  // All references before `end` have run.
  void note_run(std::size_t end);

  AddressAxis axis;
  Density density;
  std::vector<Culprit> lines;  // these two are empty until the whole trace has run
  std::vector<Culprit> instructions;

 private:
  struct Miss {
    std::uint32_t reference;
    std::int32_t offset;  // of the line, from the reference's address
  };

  void rank();

  std::span<const Reference> references_;
  std::uint32_t line_size_;
  std::size_t known_ = 0;
  std::deque<Miss> misses_;  // a vector would copy hundreds of megabytes as it grows
  Tally by_line_;
  Tally by_instruction_;
};

}  // namespace cachewalk::trace_scene
