// Everything that one node leads to, by breadth-first search (Moore, 1959).
//
// This is what a hard reference costs in a game: loading an asset loads all
// that it refers to, and all that those refer to.
//
// Invariant: a node is marked as it joins the queue, so it joins only once,
// and a cycle does no harm.
#pragma once

#include "structures/graphs/adjacency.hpp"

namespace cachewalk {

template <class Probe>
class Reach {
 public:
  template <class Graph>
  void start(const Graph& graph, NodeId origin) {
    clear();
    marked.resize(graph.node_count(), false);
    reached.reserve(graph.node_count());
    pull_in(origin);
    probe.step("origin", origin);
  }

  // Follows one more node's edges. False if the queue is empty.
  template <class Graph>
  bool advance(const Graph& graph) {
    if (expanded == reached.size()) return false;
    const NodeId node = probe.load(reached[expanded++]);
    const std::span<const NodeId> targets = graph.targets(node);
    probe.step("expand", node, targets.size());  // mark: expanded++
    for (std::uint32_t i = 0; i < targets.size(); ++i) {
      const NodeId target = probe.load(targets[i]);
      probe.count(GraphCounter::edges_followed);
      if (probe.load(marked[target])) {
        probe.step("known", node, target, i);
      } else {
        pull_in(target);
        probe.step("pull-in", node, target, i);
      }
    }
    return true;
  }

  // Unlike a sort, it has no cycle to look for at the end.
  template <class Graph>
  void finish(const Graph& graph) const {
    // mark: expanded == reached
    probe.step("reached", reached[0], reached.size(), graph.node_count());
  }

  void clear() {
    marked.clear();
    reached.clear();
    expanded = 0;
  }

  Array<bool, Probe> marked{"marked"};
  Array<NodeId, Probe> reached{"reached"};
  std::uint32_t expanded = 0;  // reached[expanded] is the queue's front

 private:
  void pull_in(NodeId node) {
    probe.store(marked[node], true);
    reached.push_back(node);
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
