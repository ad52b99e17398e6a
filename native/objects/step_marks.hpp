// What the step did to each byte, and where the program has been lately.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "objects/picture.hpp"

namespace cachewalk::picture {

struct Mark {
  bool read = false;
  bool written = false;
  bool missed = false;
  bool faulted = false;

  [[nodiscard]] bool any() const { return read || written || faulted; }
  void operator|=(const Mark& other) {
    read |= other.read;
    written |= other.written;
    missed |= other.missed;
    faulted |= other.faulted;
  }
};

class StepMarks {
 public:
  StepMarks(const World& world, const PictureOptions& options);

  [[nodiscard]] Mark at(std::uint64_t address, std::uint64_t size) const;
  // With the buffer that it owns, if it is a vector or a string.
  [[nodiscard]] Mark of(const Value& value) const;
  [[nodiscard]] bool is_cached(std::uint64_t address) const;

  // Addresses, the most interesting first: the fault, the step's writes, its reads, what is pointed
  // at, and the lines that the cache has used last. Those keep a window still through steps that
  // touch nothing.
  [[nodiscard]] std::span<const std::uint64_t> trail() const { return trail_; }
  // How many of them are this step's.
  [[nodiscard]] std::size_t fresh() const { return fresh_; }

 private:
  void add_recent_lines();

  const World& world_;
  const PictureOptions& options_;
  std::vector<Access> by_address_;
  std::uint32_t longest_ = 0;
  std::vector<std::uint64_t> trail_;
  std::size_t fresh_ = 0;
};

}  // namespace cachewalk::picture
