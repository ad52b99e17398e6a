#include "objects/strands.hpp"

#include <algorithm>

namespace cachewalk::picture {
namespace {

class StrandFinder {
 public:
  explicit StrandFinder(const NodeGraph& graph)
      : graph_(graph), before_(graph.nodes.size()), placed_(graph.nodes.size()) {
    for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
      if (next(node) != no_node) before_[next(node)].push_back(node);
    }
  }

  std::vector<Strand> find() {
    for (const NodeGraph::Entry& entry : graph_.entries) start_at(entry.node);
    for (std::uint32_t node = 0; node < graph_.nodes.size(); ++node) start_at(node);
    return std::move(strands_);
  }

 private:
  using Nodes = std::vector<std::uint32_t>;

  [[nodiscard]] std::uint32_t next(std::uint32_t node) const {
    const Edge* const edge = onward_edge(graph_.nodes[node]);
    return edge != nullptr ? edge->to : no_node;
  }

  // Each of these takes the nodes that it returns.
  Nodes take_onwards(std::uint32_t node) {
    Nodes nodes;
    for (; node != no_node && !placed_[node]; node = next(node)) {
      placed_[node] = true;
      nodes.push_back(node);
    }
    return nodes;
  }

  // Those that lead to `node`, the nearest first.
  Nodes take_backwards(std::uint32_t node) {
    Nodes nodes;
    while ((node = free_before(node)) != no_node) {
      placed_[node] = true;
      nodes.push_back(node);
    }
    return nodes;
  }

  [[nodiscard]] std::uint32_t free_before(std::uint32_t node) const {
    const auto found =
        std::ranges::find_if(before_[node], [this](auto each) { return !placed_[each]; });
    return found == before_[node].end() ? no_node : *found;
  }

  // Of the other lists, the one that only the youngest variables lead to: the rest of a list
  // that is being reversed.
  [[nodiscard]] std::uint32_t youngest_head() const {
    std::vector<bool> seen = placed_;
    std::uint32_t head = no_node;
    for (const NodeGraph::Entry& entry : graph_.entries) {
      if (seen[entry.node]) continue;
      std::uint32_t node = entry.node;
      const bool is_head =
          before_[node].empty() && !graph_.nodes[node].is_lost && !graph_.nodes[node].is_freed;
      for (; node != no_node && !seen[node]; node = next(node)) seen[node] = true;
      if (is_head && node == no_node) head = entry.node;
    }
    return head;
  }

  void start_at(std::uint32_t entry) {
    if (placed_[entry]) return;
    Nodes nodes = take_onwards(entry);
    const std::uint32_t last = nodes.back();
    const bool is_own = graph_.fence().type == nullptr && strands_.size() < 4;
    const bool is_end = nodes.size() == 1 && next(entry) == no_node && is_own;
    const Nodes before = take_backwards(entry);
    const std::uint32_t rest = is_end ? youngest_head() : no_node;
    if (is_end &&
        (before.size() > 1 || (rest != no_node && (!before.empty() || strands_.empty())))) {
      const Nodes after = take_onwards(rest);
      nodes.insert(nodes.end(), before.begin(), before.end());
      nodes.insert(nodes.end(), after.begin(), after.end());
      return strands_.push_back({nodes});
    }
    const bool is_closed = std::ranges::count(nodes, next(last)) > 0;
    const std::uint32_t joins = is_closed ? no_node : next(last);
    const bool all_are_held =
        std::ranges::all_of(nodes, [this](auto each) { return graph_.nodes[each].is_entry; });
    nodes.insert(nodes.begin(), before.rbegin(), before.rend());
    // A recursion turns a list round from its far end, and may leave two nodes pointing at each
    // other.
    const std::uint32_t turned = joins == no_node && is_own ? free_before(last) : no_node;
    if (turned != no_node && (all_are_held || free_before(turned) != no_node)) {
      const Nodes after = take_backwards(last);
      nodes.insert(nodes.end(), after.begin(), after.end());
    }
    strands_.push_back({nodes, joins});
  }

  const NodeGraph& graph_;
  std::vector<Nodes> before_;
  std::vector<bool> placed_;
  std::vector<Strand> strands_;
};

}  // namespace

const Edge* onward_edge(const Node& node) {
  const auto found =
      std::ranges::find_if(node.edges, [](const Edge& edge) { return !edge.link->is_back; });
  return found == node.edges.end() ? nullptr : &*found;
}

std::vector<Strand> strands_of(const NodeGraph& graph) { return StrandFinder(graph).find(); }

}  // namespace cachewalk::picture
