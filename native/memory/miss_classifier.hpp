// Says why an access would miss, by Hill's three Cs: the line was never asked for (compulsory); a
// fully associative LRU cache of the same size would have lost it too (capacity); or neither, so
// its set was the trouble (conflict).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cachewalk {

enum class MissClass : std::uint8_t { unclassed, compulsory, capacity, conflict };

class MissClassifier {
 public:
  explicit MissClassifier(std::uint32_t lines) : room_(lines) {}

  // Call for every access, hit or miss. One that `admits` no line only refreshes one that is held.
  MissClass touch(std::uint64_t line, bool admits = true);
  // Does the same with no search, if `node` is still what `newest` was after that line's last
  // touch. Returns whether it was.
  [[gnu::always_inline]] bool touch_again(std::uint64_t line, std::uint32_t node) {
    Node* const nodes = nodes_.data();
    if (at(nodes, node).line != line) return false;
    const std::uint32_t newest = nodes[0].older;
    if (node == newest) return true;
    unlink(nodes, node);
    link_after(nodes, node, newest);
    return true;
  }
  [[nodiscard]] std::uint32_t newest() const { return nodes_[0].older; }
  [[nodiscard]] std::size_t footprint() const;

 private:
  // A ring in order of use through node 0, and hash chains through `chained`. A node is known by
  // its distance from that one, in bytes.
  struct Node {
    std::uint64_t line = ~std::uint64_t{0};
    std::uint32_t newer = 0;
    std::uint32_t older = 0;
    std::uint32_t chained = 0;
  };
  // Which of 512 lines in a row were ever asked for.
  struct Stretch {
    std::uint64_t number = 0;
    std::array<std::uint64_t, 8> seen{};
  };

  static Node& at(Node* nodes, std::uint32_t link) {
    return *reinterpret_cast<Node*>(reinterpret_cast<std::byte*>(nodes) + link);
  }
  Node& at(std::uint32_t link) { return at(nodes_.data(), link); }
  [[gnu::always_inline]] static void unlink(Node* nodes, std::uint32_t node) {
    const std::uint32_t older = at(nodes, node).older;
    const std::uint32_t newer = at(nodes, node).newer;
    at(nodes, older).newer = newer;
    at(nodes, newer).older = older;
  }
  [[gnu::always_inline]] static void link_after(Node* nodes, std::uint32_t node,
                                                std::uint32_t newest) {
    at(nodes, node).older = newest;
    at(nodes, node).newer = 0;
    at(nodes, newest).newer = node;
    at(nodes, 0).older = node;
  }
  std::uint32_t& chain_of(std::uint64_t line);
  std::uint32_t drop_oldest();
  std::uint32_t add_node();
  std::uint32_t& slot_of(std::uint64_t stretch);
  std::uint32_t add_stretch(std::uint64_t stretch);
  bool first_sight(std::uint64_t line, bool remember);

  std::uint32_t room_;  // for more nodes
  std::uint32_t chain_mask_ = 15;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<std::uint32_t> chains_ = std::vector<std::uint32_t>(16);
  // The first stands for none. `slots_` is a hash table of the others, with linear probing.
  std::vector<Stretch> stretches_ = std::vector<Stretch>(1);
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
};

}  // namespace cachewalk
