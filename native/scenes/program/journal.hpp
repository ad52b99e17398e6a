// What the current step wrote, and what was there before. It is kept only for a step that is about
// to be shown, so it lies outside the arena.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cachewalk::program_scene {

class Journal {
 public:
  struct Write {
    std::uint32_t address;
    std::uint32_t size;
    std::vector<std::uint8_t> before;  // empty if they are too many, or had never been written
  };

  // Makes it the journal of that step, and empty.
  void begin(std::uint32_t step);
  // `before` may be null.
  void add(std::uint32_t address, std::uint32_t size, const std::uint8_t* before);

  // The first few hundred, in order. Empty for any other step.
  [[nodiscard]] std::span<const Write> writes(std::uint32_t step) const;
  [[nodiscard]] bool covers(std::uint32_t step, std::uint64_t address, std::uint64_t size) const;

 private:
  struct Stretch {
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::uint32_t step_ = 0;
  std::vector<Write> writes_;
  std::vector<Stretch> stretches_;  // ascending, and apart
};

}  // namespace cachewalk::program_scene
