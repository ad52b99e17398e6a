// The resources of a frame graph, whose nodes are a renderer's passes.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "structures/graphs/adjacency.hpp"

namespace cachewalk::graph_scene {

inline constexpr std::size_t most_resources = 10'000;

struct Resource {
  std::string name;
  std::vector<NodeId> passes;  // that read or write it
};

// Places in the order, from a resource's first use to its last.
struct Lifetime {
  std::uint32_t resource = 0;
  std::uint32_t first = no_node;
  std::uint32_t last = 0;
  bool whole = true;  // every pass that uses it has its place
};

// Of the resources that the passes in `order` use, by first use. `order` begins at place `offset`.
inline std::vector<Lifetime> lifetimes(const std::vector<Resource>& resources, NodeId nodes,
                                       std::span<const NodeId> order, std::uint32_t offset) {
  std::vector<Lifetime> all;
  if (resources.empty() || order.empty()) return all;
  std::vector<std::uint32_t> place(nodes, no_node);
  for (std::uint32_t i = 0; i < order.size(); ++i) place[order[i]] = offset + i;
  for (std::uint32_t i = 0; i < resources.size(); ++i) {
    Lifetime life{i};
    for (const NodeId pass : resources[i].passes) {
      life.whole &= place[pass] != no_node;
      if (place[pass] == no_node) continue;
      life.first = std::min(life.first, place[pass]);
      life.last = std::max(life.last, place[pass]);
    }
    if (life.first == no_node) continue;
    all.insert(std::ranges::upper_bound(all, life.first, {}, &Lifetime::first), life);
  }
  return all;
}

}  // namespace cachewalk::graph_scene
