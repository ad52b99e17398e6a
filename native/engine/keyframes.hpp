// Copies of a run's state between units, thinned out to stay within a memory budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "memory/arena.hpp"
#include "memory/tracer.hpp"

namespace cachewalk {

class Keyframes {
 public:
  struct Keyframe {
    std::uint32_t unit;  // the next to run
    std::size_t bytes;
    Arena::Image arena;
    Tracer::State tracer;
  };

  explicit Keyframes(std::size_t budget) : budget_(budget) {}

  // Copies the live state, which stands before `unit`, if enough has run since the last copy for
  // that to pay. A unit that a reader is stepping through is `wanted`: it will be run again.
  void offer(std::uint32_t unit, bool wanted);
  void add(std::uint32_t unit);
  // For a run that may go on for very long: it keeps to less than its budget while it is small.
  void be_frugal() { is_frugal_ = true; }
  // The last one at or before `unit`.
  [[nodiscard]] const Keyframe& before(std::uint32_t unit) const { return *frames_[index(unit)]; }
  void drop_after(std::uint32_t unit);

  [[nodiscard]] std::size_t count() const { return frames_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::size_t index(std::uint32_t unit) const;
  void drop_least_useful(std::uint64_t focus);

  std::size_t budget_;
  bool is_frugal_ = false;
  std::size_t bytes_ = 0;
  std::vector<std::unique_ptr<Keyframe>> frames_;
};

}  // namespace cachewalk
