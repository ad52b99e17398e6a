// Random graphs without cycles. Every node has a secret rank, and every
// edge leads from a lower rank to a higher one.
#pragma once

#include "structures/basics/random.hpp"
#include "structures/graphs/adjacency.hpp"

namespace cachewalk {

// One edge among `nodes` nodes, of which there are at least two.
inline Edge random_edge(Random& random, NodeId nodes) {
  const NodeId one = random.below(nodes);
  const NodeId other = (one + 1 + random.below(nodes - 1)) % nodes;
  // Multiplying by a larger prime gives each rank a node of its own.
  const auto with_rank = [nodes](std::uint64_t rank) {
    return static_cast<NodeId>(rank * 2'654'435'761 % nodes);
  };
  return {with_rank(std::min(one, other)), with_rank(std::max(one, other))};
}

}  // namespace cachewalk
