// Says why an access would miss, by Hill's three Cs: the line was never asked for (compulsory); a
// fully associative LRU cache of the same size would have lost it too (capacity); or neither, so
// its set was the trouble (conflict).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cachewalk {

enum class MissClass : std::uint8_t { unclassed, compulsory, capacity, conflict };

class MissClassifier {
 public:
  explicit MissClassifier(std::uint32_t lines) : capacity_(lines) {}

  // Call for every access, hit or miss. One that `admits` no line only refreshes one that is held.
  MissClass touch(std::uint64_t line, bool admits = true);
  [[nodiscard]] std::size_t footprint() const;

 private:
  // A ring in order of use through node 0, and hash chains through `chained`.
  struct Node {
    std::uint64_t line = 0;
    std::uint32_t newer = 0;
    std::uint32_t older = 0;
    std::uint32_t chained = 0;
  };

  std::uint32_t& chain_of(std::uint64_t line);
  std::uint32_t admit(std::uint64_t line);
  void unlink(std::uint32_t node);
  bool first_sight(std::uint64_t line, bool remember);

  std::uint32_t capacity_;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<std::uint32_t> chains_ = std::vector<std::uint32_t>(16);
  std::unordered_map<std::uint64_t, std::array<std::uint64_t, 8>> seen_;  // 512 lines an entry
};

}  // namespace cachewalk
