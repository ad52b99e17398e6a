// Topological sorting by depth-first search (Tarjan, 1976), in O(V + E).
//
// Follow edges as far as they go. A node is finished once all that it
// leads to is finished, so the order is filled from its end. The stack is
// an array, since a long chain would overflow the call stack.
//
// Invariant: the open nodes, those on the stack, form a path. So an edge
// to an open node, a back edge, closes a cycle.
#pragma once

#include "structures/graphs/adjacency.hpp"

namespace cachewalk {

enum class Visit : std::uint8_t { unseen, open, finished };

struct SearchFrame {
  NodeId node;
  std::uint32_t next;  // how many of its edges have been followed
};

template <class Probe>
class DepthFirstSort {
 public:
  template <class Graph>
  void start(const Graph& graph) {
    clear();
    visit.resize(graph.node_count(), Visit::unseen);
    order.resize(graph.node_count());
    unfilled = graph.node_count();
    probe.step("unmark");  // mark: visit.resize
  }

  // Finishes one more node. False if none is left, or a cycle was met.
  template <class Graph>
  bool advance(const Graph& graph) {
    if (unfilled == 0 || met_again_ != no_node) return false;
    if (stack.empty()) {
      while (probe.load(visit[root_]) != Visit::unseen) ++root_;
      open(root_);
      probe.step("root", root_);  // mark: ++root_ ...
    }
    for (;;) {
      const auto [node, next] = probe.load(stack.back());
      const std::span<const NodeId> targets = graph.targets(node);
      if (next == targets.size()) break;
      probe.store(stack.back().next, next + 1);
      probe.count(GraphCounter::edges_followed);
      const NodeId target = probe.load(targets[next]);
      const Visit seen = probe.load(visit[target]);
      if (seen == Visit::unseen) {
        open(target);
        probe.step("descend", node, target, next);
      } else if (seen == Visit::finished) {
        probe.step("skip", node, target, next);
      } else {
        met_again_ = target;
        // mark: met_again_ = target
        probe.step("back-edge", node, target, next);
        return false;
      }
    }
    const NodeId node = stack.back().node;
    stack.pop_back();
    probe.store(visit[node], Visit::finished);
    probe.store(order[--unfilled], node);
    // mark: stack.pop_back ...
    probe.step("finish", node, graph.peek(node).size());
    return true;
  }

  template <class Graph>
  void finish(const Graph& graph) {
    if (met_again_ == no_node) {
      probe.step("sorted", graph.node_count());
      return;
    }
    for (const SearchFrame& frame : stack) {
      const NodeId node = probe.load(frame.node);
      if (node == met_again_ || !cycle.empty()) cycle.push_back(node);
    }
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
    // The end of an order is of no use without its start.
    unfilled = graph.node_count();
    stack.clear();
    probe.step("cycle", cycle.size());  // mark: cycle.push_back
  }

  void clear() {
    visit.clear();
    stack.clear();
    order.clear();
    cycle.clear();
    unfilled = root_ = 0;
    met_again_ = no_node;
  }

  Array<Visit, Probe> visit{"visit"};
  Array<SearchFrame, Probe> stack{"stack"};
  Array<NodeId, Probe> order{"order"};
  std::uint32_t unfilled = 0;           // places at the start of `order`
  Array<NodeId, Probe> cycle{"cycle"};  // from its lowest node

 private:
  void open(NodeId node) {
    probe.store(visit[node], Visit::open);
    stack.push_back({node, 0});
  }

  static constexpr Probe probe{};
  NodeId root_ = 0;
  NodeId met_again_ = no_node;
};

}  // namespace cachewalk
