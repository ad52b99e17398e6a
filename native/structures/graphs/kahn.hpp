// Topological sorting by removing sources (Kahn, 1962), in O(V + E).
//
// A node's in-degree is the number of edges that lead to it. A node with
// none waits for nothing, so it can go next; removing its edges may free
// others. The queue is simply the part of `order` not yet dealt with.
//
// Invariant: a node's in-degree counts its edges from unsorted nodes. If
// the queue runs dry early, each node left thus waits for another that is
// left, and following that chain must lead round a cycle.
#pragma once

#include "structures/graphs/adjacency.hpp"

namespace cachewalk {

template <class Probe>
class KahnSort {
 public:
  template <class Graph>
  void start(const Graph& graph) {
    clear();
    const NodeId nodes = graph.node_count();
    in_degree.resize(nodes, 0);
    order.reserve(nodes);
    graph.for_each_target([&](NodeId target) {
      std::uint32_t& degree = in_degree[target];
      probe.store(degree, probe.load(degree) + 1);
      probe.count(GraphCounter::edges_followed);
    });
    probe.step("count");  // mark: load(degree) + 1
    for (NodeId node = 0; node < nodes; ++node) {
      if (probe.load(in_degree[node]) > 0) continue;
      order.push_back(node);
      probe.step("source", node);
    }
  }

  // Sorts one more node. False if the queue is empty.
  template <class Graph>
  bool advance(const Graph& graph) {
    if (sorted == order.size()) return false;
    // Once a level is used up, the queue holds exactly the next one.
    if (level_ends.empty() || sorted == level_ends.back()) {
      level_ends.push_back(order.size());
      probe.step("level", level_ends.size() - 1, order.size() - sorted);
    }
    if (sorted % look_ahead == 0) prefetch_queue(graph);
    const NodeId node = probe.load(order[sorted++]);
    const std::span<const NodeId> targets = graph.targets(node);
    probe.step("pop", node, targets.size());  // mark: order[sorted++]
    for (std::uint32_t i = 0; i < targets.size(); ++i) {
      const NodeId target = probe.load(targets[i]);
      const std::uint32_t left = probe.load(in_degree[target]) - 1;
      probe.store(in_degree[target], left);
      probe.count(GraphCounter::edges_followed);
      probe.step("remove-edge", node, target, i, left);  // mark: t left ...
      order.push_back_if(left == 0, target, bin_);
      // mark: push_back_if
      if (left == 0) probe.step("ready", node, target, i);
    }
    return true;
  }

  template <class Graph>
  void finish(const Graph& graph) {
    if (sorted == graph.node_count()) {
      probe.step("sorted", sorted);
      return;
    }
    probe.step("stuck", graph.node_count() - sorted);
    find_cycle(graph);
  }

  void clear() {
    in_degree.clear();
    order.clear();
    level_ends.clear();
    trail.clear();
    cycle.clear();
    sorted = 0;
  }

  Array<std::uint32_t, Probe> in_degree{"in_degree"};
  Array<NodeId, Probe> order{"order"};
  std::uint32_t sorted = 0;  // order[sorted] is the front of the queue
  // The nodes of one level have no edges among them.
  Array<std::uint32_t, Probe> level_ends{"level_ends"};
  Array<NodeId, Probe> trail{"trail"};  // each waits for the next
  Array<NodeId, Probe> cycle{"cycle"};  // from its lowest node

 private:
  static constexpr std::uint32_t look_ahead = 32;

  // The queue says which nodes come next. Asking for their edges together
  // lets the cache misses overlap.
  template <class Graph>
  void prefetch_queue(const Graph& graph) const {
    const std::uint32_t end = std::min(sorted + look_ahead, order.size());
    for (auto i = sorted; i < end; ++i) graph.prefetch_targets(order[i]);
  }

  // Not every node that is left lies on a cycle: some only come after one.
  template <class Graph>
  void find_cycle(const Graph& graph) {
    waits_for_.resize(graph.node_count());
    NodeId at = no_node;
    for (NodeId node = graph.node_count(); node-- > 0;) {
      if (probe.load(in_degree[node]) == 0) continue;
      at = node;
      for (const NodeId& target : graph.targets(node)) {
        probe.store(waits_for_[probe.load(target)], node);
        probe.count(GraphCounter::edges_followed);
      }
    }
    // Rub out each link behind us, to know when we come round again.
    while (probe.load(waits_for_[at]) != no_node) {
      const NodeId before = waits_for_[at];
      probe.store(waits_for_[at], no_node);
      trail.push_back(at);
      probe.step("walk-back", at, before);  // mark: NodeId before ...
      at = before;
    }
    while (cycle.empty() || cycle.back() != at) {
      cycle.push_back(probe.load(trail.back()));
      trail.pop_back();
    }
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
    probe.step("cycle", cycle.size());  // mark: cycle.push_back
  }

  static constexpr Probe probe{};
  NodeId bin_ = 0;  // takes the targets that are not ready yet
  Array<NodeId, Probe> waits_for_{"waits_for"};
};

}  // namespace cachewalk
