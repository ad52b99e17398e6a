// A directed graph, stored three ways. Nodes are numbered from 0.
//
// An edge list is easy to add to, but cannot say where one node's edges
// lead without reading all of them. So before a search the edges are
// grouped by their source, keeping their order: into one small allocation
// for each node, or into compressed rows (Tinney and Walker, 1967), where
// all the groups lie end to end in a single array.
#pragma once

#include <cstdint>
#include <span>

#include "structures/basics/array.hpp"
#include "structures/basics/prefetch.hpp"

namespace cachewalk {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = ~NodeId{0};

enum class GraphCounter : std::uint8_t { edges_followed };

struct Edge {
  NodeId from;
  NodeId to;

  bool operator==(const Edge&) const = default;
};

template <class Probe>
class EdgeList {
 public:
  void add_node(NodeId node) {
    node_count = std::max(node_count, node + 1);
    probe.step("node", node);
  }

  void add(Edge edge) {
    node_count = std::max({node_count, edge.from + 1, edge.to + 1});
    edges.push_back(edge);
    probe.step("edge", edge.from, edge.to);
  }

  void add_all(NodeId nodes, std::span<const Edge> more) {
    node_count = nodes;
    for (const Edge edge : more) edges.push_back(edge);
    probe.step("load", node_count, edge_count());
  }

  // The caller knows where the edges are. Each leaves a gap: closing it at
  // once would move all that follow, as their order has to be kept.
  void cut(Edge unwanted, std::span<const std::uint32_t> places) {
    for (const std::uint32_t place : places) probe.store(edges[place], gap);
    gaps += places.size();
    // mark: edges[place]
    probe.step("cut", unwanted.from, unwanted.to, places.size());
  }

  void close_gaps() {
    std::uint32_t kept = 0;
    for (const Edge& edge : edges) {
      if (probe.load(edge) != gap) probe.store(edges[kept++], edge);
    }
    edges.resize(kept);
    gaps = 0;
  }

  [[nodiscard]] std::uint32_t edge_count() const { return edges.size() - gaps; }

  static constexpr Edge gap{no_node, no_node};
  std::uint32_t gaps = 0;
  NodeId node_count = 0;
  Array<Edge, Probe> edges{"edges"};

 private:
  static constexpr Probe probe{};
};

// Node n's edges lead to targets[offsets[n]] up to targets[offsets[n + 1]].
template <class Probe>
class CompressedRows {
 public:
  // A counting sort of the edges, by their source.
  void build(NodeId nodes, std::span<const Edge> edges) {
    offsets_.clear();
    offsets_.resize(nodes + 1, 0);
    targets_.resize(edges.size());
    // Local pointers can stay in registers, whatever the loops store.
    std::uint32_t* const offsets = offsets_.data();
    NodeId* const targets = targets_.data();
    for (const Edge& edge : edges) {
      std::uint32_t& count = offsets[probe.load(edge.from)];
      probe.store(count, probe.load(count) + 1);
    }
    std::uint32_t total = 0;
    for (std::uint32_t& offset : offsets_) {
      total += probe.load(offset);
      probe.store(offset, total);
    }
    // Each offset is now its row's end. Filling backwards leaves its start.
    for (std::size_t i = edges.size(); i-- > 0;) {
      const Edge edge = probe.load(edges[i]);
      const std::uint32_t place = probe.load(offsets[edge.from]) - 1;
      probe.store(offsets[edge.from], place);
      // Stores finish in order, but the misses of several loads overlap.
      prefetch(targets[place]);
      probe.store(targets[place], edge.to);
    }
    probe.step("build", nodes, edges.size());  // mark: targets[place]
  }

  [[nodiscard]] std::span<const NodeId> targets(NodeId node) const {
    probe.read(&offsets_[node], 2 * sizeof(std::uint32_t));
    const NodeId* const all = targets_.data();
    return {all + offsets_[node], all + offsets_[node + 1]};
  }
  // probe only: the same, unseen.
  [[nodiscard]] std::span<const NodeId> peek(NodeId node) const {
    const NodeId* const all = targets_.data();
    return {all + offsets_[node], all + offsets_[node + 1]};
  }
  // One loop, with no row's end for the processor to guess at.
  void for_each_target(auto visit) const {
    for (const NodeId& target : targets_) visit(probe.load(target));
  }
  void prefetch_targets(NodeId node) const {
    if (offsets_[node] < targets_.size()) prefetch(targets_[offsets_[node]]);
  }
  [[nodiscard]] NodeId node_count() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t bytes() const {
    return (offsets_.size() + targets_.size()) * sizeof(NodeId);
  }

 private:
  static constexpr Probe probe{};
  Array<std::uint32_t, Probe> offsets_{"offsets"};
  Array<NodeId, Probe> targets_{"targets"};
};

struct TargetList {
  NodeId* data;
  std::uint32_t size;
  std::uint32_t capacity;
};

// What std::vector<std::vector<NodeId>> does: each node's list lies
// wherever the allocator had room when it last doubled.
template <class Probe>
class AdjacencyLists {
 public:
  AdjacencyLists() = default;
  AdjacencyLists(const AdjacencyLists&) = delete;
  AdjacencyLists& operator=(const AdjacencyLists&) = delete;
  ~AdjacencyLists() { clear(); }

  void build(NodeId nodes, std::span<const Edge> edges) {
    clear();
    lists_.resize(nodes);
    for (const Edge& edge : edges) {
      TargetList& list = lists_[probe.load(edge).from];
      if (probe.load(list).size == list.capacity) grow(list);
      probe.store(list.data[list.size], edge.to);
      probe.store(list.size, list.size + 1);
    }
    probe.step("build", nodes, edges.size());  // mark: list.data[list.size]
  }

  [[nodiscard]] std::span<const NodeId> targets(NodeId node) const {
    return {probe.load(lists_[node].data), probe.load(lists_[node].size)};
  }
  // probe only: the same, unseen.
  [[nodiscard]] std::span<const NodeId> peek(NodeId node) const {
    return {lists_[node].data, lists_[node].size};
  }
  void for_each_target(auto visit) const {
    for (NodeId node = 0; node < node_count(); ++node) {
      for (const NodeId& target : targets(node)) visit(probe.load(target));
    }
  }
  void prefetch_targets(NodeId node) const {
    if (lists_[node].size > 0) prefetch(lists_[node].data[0]);
  }
  [[nodiscard]] NodeId node_count() const { return lists_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = lists_.size() * sizeof(TargetList);
    for (const auto& list : lists_) total += list.capacity * sizeof(NodeId);
    return total;
  }

 private:
  static void grow(TargetList& list) {
    const std::uint32_t room = std::max(1U, 2 * list.capacity);
    NodeId* const fresh = Probe::template allocate<NodeId>(room, "targets");
    for (std::uint32_t i = 0; i < list.size; ++i) {
      probe.store(fresh[i], probe.load(list.data[i]));
    }
    probe.release(list.data);
    probe.store(list, {fresh, list.size, room});
  }

  void clear() {
    for (const TargetList& list : lists_) probe.release(list.data);
    lists_.clear();
  }

  static constexpr Probe probe{};
  Array<TargetList, Probe> lists_{"lists"};
};

}  // namespace cachewalk
