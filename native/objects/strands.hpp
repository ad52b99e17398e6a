// Puts the nodes of lists in an order that changes as little as it can while links are changed.
#pragma once

#include <cstdint>
#include <vector>

#include "objects/node_graph.hpp"

namespace cachewalk::picture {

// Nodes that belong in a row, from left to right.
struct Strand {
  std::vector<std::uint32_t> nodes;
  std::uint32_t joins = no_node;  // the node of an earlier strand that its last one points to
};

// The node that the oldest variable points to comes first, or as early as it can. So a list that
// is being reversed keeps its order, and only its arrows turn round.
std::vector<Strand> strands_of(const NodeGraph& graph);

// The first link that is not a back link.
const Edge* onward_edge(const Node& node);

}  // namespace cachewalk::picture
