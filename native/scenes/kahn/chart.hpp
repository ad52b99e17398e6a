// Where each node is drawn, and what the graph's cycles mean for it. All of this follows from the
// graph alone, so it is worked out once and kept outside the arena.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draw/geometry.hpp"
#include "structures/graphs/adjacency.hpp"

namespace cachewalk::graph_scene {

// `blocked` nodes lie on no cycle, but come after one.
enum class Fate : std::uint8_t { sortable, cyclic, blocked };

struct Survey {
  Survey() = default;
  Survey(NodeId nodes, std::span<const Edge> edges);

  std::vector<std::uint32_t> level;  // the longest path to each node, not counting back edges
  std::vector<Fate> fate;
  std::vector<std::uint32_t> slot;  // each edge's place among those of its source
};

// In columns, along the edges, and rows, across them. A node takes up one of each.
struct Placement {
  struct Route {
    Edge edge;
    std::vector<float> lanes;  // its row in each column that it passes
  };

  Placement() = default;
  // From the layout library's answer if that covers the graph, and otherwise by level.
  Placement(const Survey& survey, std::span<const Edge> edges, std::string_view layout);

  [[nodiscard]] std::span<const float> lanes(Edge edge) const;

  std::vector<Point> place;  // centres
  std::vector<std::uint32_t> level;
  std::vector<float> level_starts;  // and the end of the last
  float rows = 1;
  std::vector<Route> routes;
  bool layered = false;
};

// Empty for a graph that would take the layout library too long.
std::string layout_request_for(const Survey& survey, std::span<const Edge> edges);

struct Chart {
  std::uint64_t graph_key = 0;
  std::uint64_t layout_key = 0;
  Survey survey;
  Placement placement;

  // The edges of a list from which some have been cut. Sets `places` to where each lies in it.
  std::span<const Edge> without_gaps(std::span<const Edge> list);
  std::vector<Edge> uncut;
  std::vector<std::uint32_t> places;
};

}  // namespace cachewalk::graph_scene
