// The nodes of one linked structure, found by following links from the pointers that lead into it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "objects/exhibit.hpp"
#include "objects/node_kinds.hpp"

namespace cachewalk::picture {

inline constexpr std::uint32_t no_node = ~0U;

struct Edge {
  Value pointer;  // or the child itself, where a container holds children by value
  std::uint64_t target = 0;
  std::uint32_t to = no_node;  // none for null, and for what is not a node here
  const Link* link = nullptr;
  std::uint32_t slot = 0;  // in a link that is many
  Value key;               // if that is a map
};

struct Node {
  Value value;
  const NodeKind* kind = nullptr;
  std::uint32_t serial = 0;
  std::uint32_t line = 0;
  std::int64_t owners = 0;  // if shared_ptrs hold it
  bool is_freed = false;
  bool is_lost = false;
  bool is_expanded = false;  // its edges are known
  bool is_entry = false;
  std::vector<Edge> edges;
  std::uint32_t parent = no_node;  // in the spanning forest

  [[nodiscard]] std::uint64_t identity() const { return blend(serial, value.address); }
};

class NodeGraph {
 public:
  struct Entry {
    std::uint32_t node;
    std::uint32_t order;  // of the variable
  };

  // The nodes are claimed for `exhibit`. A standard container's own bytes are its `fence`.
  NodeGraph(Viewing& viewing, NodeKinds& kinds, Exhibit& exhibit, Value fence)
      : viewing_(viewing), kinds_(kinds), exhibit_(exhibit), fence_(fence) {}

  // The whole object that a pointer leads to, if it is one that can be drawn as a node.
  static Value node_at(const Viewing& viewing, const Value& target);

  // Adds the node, and a bounded number of those that it leads to.
  std::uint32_t enter(const Value& target, std::uint32_t order);
  // If the structure was too large to follow, adds the nodes that were used lately.
  void follow_trail();
  void expand(std::uint32_t node);
  // Finds the links that mirror others, and gives each node a parent. Call it once all are entered.
  void span();

  [[nodiscard]] std::uint32_t node_holding(std::uint64_t address) const;
  // Whether `to` has a link in the other direction back to `from`.
  [[nodiscard]] bool is_mirrored(std::uint32_t from, const Edge& edge) const;
  [[nodiscard]] const Value& fence() const { return fence_; }

  std::deque<Node> nodes;
  std::vector<Entry> entries;        // after `span`, the oldest variable's first
  std::vector<std::uint32_t> roots;  // of the spanning forest
  std::uint32_t extra_edges = 0;     // forward ones that are not in it
  bool is_cut = false;

 private:
  std::uint32_t admit(const Value& target);
  void add_edge(std::uint32_t from, Edge edge, const Value& target);
  void find_back_links();

  Viewing& viewing_;
  NodeKinds& kinds_;
  Exhibit& exhibit_;
  Value fence_;
  std::map<std::uint64_t, std::uint32_t> by_address_;
};

}  // namespace cachewalk::picture
