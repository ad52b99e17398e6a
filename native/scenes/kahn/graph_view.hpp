// What captions and drawing see of the graph, whichever way it is stored and searched.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "panes/scene.hpp"
#include "scenes/kahn/chart.hpp"
#include "scenes/kahn/frame_graph.hpp"
#include "scenes/kahn/short_names.hpp"
#include "structures/graphs/depth_first.hpp"

namespace cachewalk::graph_scene {

enum class Search : std::uint8_t { kahn, dfs, reach, none };

struct GraphView {
  const Names& names;
  ShortNames& short_names;
  const std::vector<Resource>& resources;
  const Chart& chart;
  NodeId nodes = 0;
  std::span<const Edge> edges;
  bool lists = false;
  // Where edge number `i` lies in memory; null if it is not loaded yet.
  std::function<const NodeId*(std::size_t i)> target_of;

  Search search = Search::none;
  std::span<const NodeId> done;  // sorted, or expanded by `reach`
  std::span<const NodeId> queue;
  std::span<const SearchFrame> stack;
  std::span<const std::uint32_t> in_degree;
  std::span<const std::uint32_t> level_ends;
  std::span<const NodeId> trail;
  std::span<const NodeId> cycle;
  const std::uint8_t* marks = nullptr;  // a byte for each node, in the searches that keep one

  // The place in the order at which `done` begins: a depth-first search fills it from the end.
  [[nodiscard]] std::uint32_t done_from() const {
    return search == Search::dfs ? nodes - done.size() : 0;
  }
  [[nodiscard]] std::string summary() const {
    return cat(counted(nodes, "node"), " · ", counted(edges.size(), "edge"));
  }
  // The node's label, for a box of that width.
  [[nodiscard]] std::string label_within(NodeId node, float width) const {
    return short_names.within(node, width - 4);
  }
  // Judged by a few hundred of them.
  [[nodiscard]] float widest_label(float size) const {
    float widest = 0;
    for (NodeId node = 0; node < nodes; node += nodes / 300 + 1) {
      widest = std::max(widest, text_width(names.label(node), size));
    }
    return widest;
  }
  [[nodiscard]] std::uint32_t count(Fate fate) const {
    return std::ranges::count(chart.survey.fate, fate);
  }
};

// What a step is about.
struct Focus {
  explicit Focus(const Step& step);

  NodeId node = no_node;
  Edge edge{no_node, no_node};
  std::uint32_t slot = no_node;  // of that edge among its source's, if the step says
  NodeId emptying = no_node;     // the node whose edges are being gone through,
  std::uint32_t followed = 0;    // and how many of them are dealt with
};

namespace roles {
inline constexpr Role waiting = Role::field7;
inline constexpr Role queued = Role::field0;
inline constexpr Role done = Role::field1;
inline constexpr Role degree = Role::field2;
inline constexpr Role edge = Role::field3;
inline constexpr Role resource = Role::field6;
}  // namespace roles

enum ShapeKind : std::uint8_t {
  node_shape = 1,
  label_shape,
  degree_shape,
  edge_shape,
  level_shape,
  cell_shape,
  title_shape,
  lifetime_shape,
};

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const GraphView& graph, const Step& step);
bool cycle_fits_caption(const GraphView& graph);  // with every name in full
void draw_scene(Canvas& canvas, const GraphView& graph, const Step& step);
// The nodes and edges. A node's handle, for gestures, is its number plus one.
void draw_graph(Canvas& canvas, Rect frame, const GraphView& graph, const Focus& focus);

}  // namespace cachewalk::graph_scene
