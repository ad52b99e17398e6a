// Counts keys, in an open-addressed table.
#pragma once

#include <cstdint>
#include <vector>

namespace cachewalk::trace_scene {

class Tally {
 public:
  void add(std::uint64_t key);
  // The commonest first, and of equals the lowest.
  [[nodiscard]] std::vector<std::uint64_t> commonest(std::size_t most) const;
  // Each once, ascending.
  [[nodiscard]] std::vector<std::uint64_t> keys() const;

 private:
  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const;

  std::vector<std::uint64_t> keys_ = std::vector<std::uint64_t>(16);
  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(16);
  std::size_t size_ = 0;
};

}  // namespace cachewalk::trace_scene
