#include "scenes/kahn/chart.hpp"

#include <algorithm>
#include <cmath>

#include "engine/rounding.hpp"
#include "engine/table.hpp"
#include "memory/failure.hpp"
#include "memory/probe.hpp"
#include "structures/graphs/depth_first.hpp"

namespace cachewalk::graph_scene {
namespace {

using Rows = CompressedRows<NullProbe>;

// The library's time grows with the columns that edges cross, more than with the nodes.
constexpr std::size_t most_layered_nodes = 150;
constexpr std::uint32_t most_crossed_columns = 600;

// The nodes, the last to be finished first. Only back edges point backwards in this order.
std::vector<NodeId> reverse_postorder(const Rows& graph) {
  std::vector<NodeId> order(graph.node_count());
  std::vector<std::uint8_t> seen(order.size());
  std::vector<SearchFrame> stack;
  std::size_t unfilled = order.size();
  const auto open = [&](NodeId node) {
    if (std::exchange(seen[node], 1) == 0) stack.push_back({node, 0});
  };
  for (NodeId root = 0; root < order.size(); ++root) {
    for (open(root); !stack.empty();) {
      const auto [node, next] = stack.back();
      if (stack.back().next++ < graph.targets(node).size()) {
        open(graph.targets(node)[next]);
      } else {
        order[--unfilled] = node;
        stack.pop_back();
      }
    }
  }
  return order;
}

// Kosaraju's method: going against the edges in that order gathers one strong component at a time.
std::vector<Fate> fates(const std::vector<NodeId>& order, std::span<const Edge> edges) {
  std::vector<Edge> turned(edges.begin(), edges.end());
  for (Edge& edge : turned) std::swap(edge.from, edge.to);
  Rows sources;
  sources.build(order.size(), turned);
  std::vector<Fate> fate(order.size(), Fate::sortable);
  std::vector<NodeId> component(order.size(), no_node);
  std::vector<NodeId> members;
  for (const NodeId root : order) {
    if (component[root] != no_node) continue;
    component[root] = root;
    members.assign(1, root);
    bool cyclic = false;
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const NodeId source : sources.targets(members[i])) {
        if (component[source] == no_node) {
          component[source] = root;
          members.push_back(source);
        }
        cyclic |= component[source] == root;
        if (fate[source] != Fate::sortable) fate[root] = Fate::blocked;
      }
    }
    for (const NodeId member : members) fate[member] = cyclic ? Fate::cyclic : fate[member];
  }
  return fate;
}

// The answer may be stale, or come from a stored scenario; then it is passed over.
bool read_layout(Placement& into, std::size_t nodes, std::string_view layout) {
  const auto failure = attempt([&] {
    for (TableReader row(layout); row.next();) {
      const auto index = [&row](std::size_t cell) {
        return static_cast<std::uint32_t>(row.integer(cell, 0, most_layered_nodes));
      };
      const auto lane = [&](std::size_t cell) {
        const auto value = static_cast<float>(row.integer(cell, 0, 100'000)) / 100;
        into.rows = std::max(into.rows, value + 0.5F);
        return value;
      };
      if (row.text(0) == "node") {
        into.level.push_back(index(1));
        into.place.push_back({static_cast<float>(index(1)) + 0.5F, lane(2)});
      } else {
        into.routes.push_back({{index(1), index(2)}, {}});
        for (std::size_t i = 3; i < row.size(); ++i) into.routes.back().lanes.push_back(lane(i));
      }
    }
  });
  if (failure || into.place.size() < nodes || into.place.empty()) return false;
  const std::uint32_t levels = std::ranges::max(into.level) + 1;
  for (std::uint32_t i = 0; i <= levels; ++i) into.level_starts.push_back(static_cast<float>(i));
  return true;
}

// A wide level is folded into several columns, so that a label's worth of zoom suits both axes.
void place_by_level(Placement& into, const Survey& survey, std::span<const Edge> edges) {
  const auto nodes = static_cast<NodeId>(survey.level.size());
  into.level = survey.level;
  into.place.resize(nodes);
  into.level_starts = {0};
  if (nodes == 0) return;
  const std::uint32_t levels = std::ranges::max(survey.level) + 1;
  // Grouping nodes by level is the same job as grouping edges by source.
  std::vector<Edge> memberships(nodes);
  for (NodeId node = 0; node < nodes; ++node) memberships[node] = {survey.level[node], node};
  Rows members;
  members.build(levels, memberships);
  // Each node keeps near the row of one of its sources.
  std::vector<NodeId> anchor(nodes, no_node);
  for (const auto [from, to] : edges) {
    if (survey.level[from] + 1 == survey.level[to]) anchor[to] = from;
  }
  const auto tallest = std::max(8U, static_cast<std::uint32_t>(0.9F * std::sqrt(1.0F * nodes)));
  std::vector<std::uint64_t> keys;
  for (std::uint32_t level = 0; level < levels; ++level) {
    keys.clear();
    for (const NodeId node : members.targets(level)) {
      const float row = anchor[node] == no_node ? 0 : into.place[anchor[node]].y + 1000;
      keys.push_back(static_cast<std::uint64_t>(row * 2) << 32 | node);
    }
    std::ranges::make_heap(keys);
    std::ranges::sort_heap(keys);
    const auto count = static_cast<std::uint32_t>(keys.size());
    const std::uint32_t columns = divided_up(count, tallest);
    const std::uint32_t rows = divided_up(count, columns);
    const float gap = nodes > most_layered_nodes ? 0.25F : 0;
    const float left = into.level_starts.back() + gap;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t row = i / columns;
      into.place[static_cast<NodeId>(keys[i])] = {
          left + static_cast<float>(i % columns) + 0.5F,
          static_cast<float>(row) + 0.5F - static_cast<float>(rows) / 2};
    }
    into.level_starts.push_back(left + static_cast<float>(columns) + gap);
    into.rows = std::max(into.rows, static_cast<float>(rows));
  }
  for (Point& place : into.place) place.y += into.rows / 2;
}

}  // namespace

Survey::Survey(NodeId nodes, std::span<const Edge> edges) : level(nodes), slot(edges.size()) {
  Rows graph;
  graph.build(nodes, edges);
  const std::vector<NodeId> order = reverse_postorder(graph);
  std::vector<std::uint8_t> passed(nodes);
  for (const NodeId node : order) {
    passed[node] = 1;
    for (const NodeId target : graph.targets(node)) {
      if (passed[target] == 0) level[target] = std::max(level[target], level[node] + 1);
    }
  }
  fate = fates(order, edges);
  std::vector<std::uint32_t> out_degree(nodes);
  for (std::size_t i = 0; i < edges.size(); ++i) slot[i] = out_degree[edges[i].from]++;
}

Placement::Placement(const Survey& survey, std::span<const Edge> edges, std::string_view layout) {
  layered = read_layout(*this, survey.level.size(), layout);
  if (layered) return;
  *this = {};
  place_by_level(*this, survey, edges);
}

std::span<const float> Placement::lanes(Edge edge) const {
  const auto route = std::ranges::find(routes, edge, &Route::edge);
  if (route == routes.end()) return {};
  const auto [low, high] = std::minmax(level[edge.from], level[edge.to]);
  if (route->lanes.size() + 1 != high - low) return {};
  return route->lanes;
}

std::span<const Edge> Chart::without_gaps(std::span<const Edge> list) {
  uncut.clear();
  places.clear();
  for (std::uint32_t place = 0; place < list.size(); ++place) {
    if (list[place].from == no_node) continue;
    uncut.push_back(list[place]);
    places.push_back(place);
  }
  return uncut;
}

std::string layout_request_for(const Survey& survey, std::span<const Edge> edges) {
  if (survey.level.size() > most_layered_nodes) return {};
  std::string request;
  for (const std::uint32_t level : survey.level) write_row(request, {"node", level});
  std::vector<Edge> distinct;
  std::uint32_t crossed = 0;
  for (const Edge edge : edges) {
    const auto [low, high] = std::minmax(survey.level[edge.from], survey.level[edge.to]);
    if (low == high || std::ranges::find(distinct, edge) != distinct.end()) continue;
    crossed += high - low;
    if (crossed > most_crossed_columns) return {};
    distinct.push_back(edge);
    write_row(request, {"edge", edge.from, edge.to});
  }
  return request;
}

}  // namespace cachewalk::graph_scene
