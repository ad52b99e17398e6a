// The nodes and edges: labelled boxes where there is room, and otherwise dots to zoom into.
#include <algorithm>
#include <cmath>
#include <optional>

#include "draw/looks.hpp"
#include "scenes/kahn/projection.hpp"

namespace cachewalk::graph_scene {
namespace {

enum class Status : std::uint8_t { waiting, queued, done, trail, cycle, other_cycle, blocked };

constexpr std::size_t most_shapes = 700;  // more nodes in view than this are drawn as a population
constexpr std::size_t most_lines = 900;

Role role_of(Status status) {
  if (status == Status::queued) return roles::queued;
  if (status == Status::done) return roles::done;
  return status == Status::waiting || status == Status::blocked ? roles::waiting : Role::bad;
}

class GraphDrawing {
 public:
  GraphDrawing(Canvas& canvas, Rect frame, const GraphView& graph, const Focus& focus)
      : canvas_(canvas),
        frame_(frame),
        graph_(graph),
        focus_(focus),
        map_(graph.chart.placement),
        pane_(canvas.view(), frame, graph) {}

  void draw() {
    classify();
    canvas_.allow(Canvas::Navigation::pan);
    canvas_.set_home(pane_.home);
    canvas_.clip({0, frame_.y - 3, canvas_.view().width, frame_.h + 6});
    for (NodeId node = 0; node < graph_.nodes; ++node) {
      if (in_view(node)) visible_.push_back(node);
    }
    pane_.boxes &= visible_.size() <= most_shapes;
    draw_levels();
    draw_edges();
    if (pane_.boxes) {
      for (const NodeId node : visible_) draw_box(node);
    } else {
      draw_dots();
      label_dots();
    }
    if (focus_.node != no_node) {
      Shape cursor =
          draw_cursor(canvas_, pane_.rect_of(focus_.node).inset(pane_.boxes ? 0 : -1.5F));
      if (!pane_.boxes) cursor.radius(pane_.dot + 4);
    }
    canvas_.unclip();
  }

 private:
  void classify() {
    status_.assign(graph_.nodes, Status::waiting);
    followed_.assign(graph_.nodes, 0);
    next_.assign(graph_.nodes, no_node);
    for (const NodeId node : graph_.queue) status_[node] = Status::queued;
    for (const NodeId node : graph_.done) {
      status_[node] = Status::done;
      followed_[node] = node == focus_.emptying ? focus_.followed : no_node;
    }
    for (const auto [node, next] : graph_.stack) {
      status_[node] = Status::queued;
      followed_[node] = next;
    }
    for (std::size_t i = 1; i < graph_.stack.size(); ++i) {
      next_[graph_.stack[i - 1].node] = graph_.stack[i].node;
    }
    const auto& cycle = graph_.cycle;
    for (std::size_t i = 0; cycle.empty() && i < graph_.trail.size(); ++i) {
      status_[graph_.trail[i]] = Status::trail;
      if (i > 0) next_[graph_.trail[i]] = graph_.trail[i - 1];
    }
    for (NodeId node = 0; !cycle.empty() && node < graph_.nodes; ++node) {
      const Fate fate = graph_.chart.survey.fate[node];
      if (fate == Fate::sortable) continue;
      status_[node] = fate == Fate::cyclic ? Status::other_cycle : Status::blocked;
    }
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      status_[cycle[i]] = Status::cycle;
      next_[cycle[i]] = cycle[(i + 1) % cycle.size()];
    }
  }

  [[nodiscard]] bool in_view(NodeId node) const {
    return overlap(pane_.rect_of(node), frame_.inset(-14));
  }

  [[nodiscard]] bool pinned(NodeId node) const {
    if (graph_.in_degree.empty()) return false;
    return canvas_.view().pins(address_of(&graph_.in_degree[node]), sizeof(std::uint32_t));
  }

  // A band behind each level that the sort has found, if it would hold that level alone.
  void draw_levels() {
    const auto levels = static_cast<std::uint32_t>(graph_.level_ends.size());
    const auto& found = graph_.chart.survey.level;
    for (const auto nodes : {graph_.done, graph_.queue}) {
      if (std::ranges::any_of(nodes, [&](NodeId n) { return map_.level[n] != found[n]; })) return;
    }
    for (NodeId node = 0; node < graph_.nodes; ++node) {
      if (map_.level[node] < levels && graph_.chart.survey.fate[node] != Fate::sortable) return;
    }
    float taken = -1;
    for (std::uint32_t level = 0; level < levels; ++level) {
      const Point from = pane_.to_pane({map_.level_starts[level], 0});
      const Point to = pane_.to_pane({map_.level_starts[level + 1], 0});
      const float gap = std::min(4.0F, pane_.fit.column * 0.08F);
      const Rect band = pane_.fit.downwards
                            ? Rect{frame_.x, from.y + gap, frame_.w, to.y - from.y - 2 * gap}
                            : Rect{from.x + gap, frame_.y, to.x - from.x - 2 * gap, frame_.h};
      if (band.w < 3 || !overlap(band, frame_)) continue;
      const std::uint32_t size =
          graph_.level_ends[level] - (level == 0 ? 0 : graph_.level_ends[level - 1]);
      canvas_.box(band)
          .fill(Role::surface, 0.7F)
          .id(level_shape, level)
          .tip(cat("level ", level, ": ", counted(size, "node")));
      std::string title = cat("level ", level);
      if (size > 1 && band.w >= 130) title += cat(": ", grouped(size), " in parallel");
      if (text_width(title, 11) > band.w && level > 0) title = cat(level);
      const float half = text_width(title, 11) / 2;
      const float x = std::max(band.centre().x, frame_.x + half);
      if (pane_.heading == 0 || x - half < taken || x + half > frame_.right()) continue;
      if (canvas_.view().zoom != 1 || canvas_.view().pan_y != 0) continue;
      canvas_.text({x, frame_.y + 9}, title, {11, Role::muted, Align::centre})
          .id(title_shape, level + 8);
      taken = x + half + 6;
    }
  }

  [[nodiscard]] bool is_focus(std::size_t i) const {
    return graph_.edges[i] == focus_.edge &&
           (focus_.slot == no_node || focus_.slot == graph_.chart.survey.slot[i]);
  }

  // All the edges that touch the view; failing that, those within it; failing that, those that
  // matter now. The ones that matter are drawn last, on top.
  void draw_edges() {
    std::vector<std::uint8_t> seen(graph_.nodes);
    for (const NodeId node : visible_) seen[node] = 1;
    std::size_t touching = 0;
    std::size_t within = 0;
    for (const auto [from, to] : graph_.edges) {
      touching += seen[from] | seen[to];
      within += seen[from] & seen[to];
    }
    int least_ends = touching <= most_lines ? 1 : within <= most_lines ? 2 : 3;
    if (graph_.edges.size() <= most_lines) least_ends = 0;
    if (least_ends == 3) canvas_.note(cat(graph_.summary(), " · zoom in to see them"));
    faint_ = !pane_.boxes || (!map_.layered && graph_.edges.size() > 60);
    std::vector<std::uint32_t> on_top;
    std::vector<std::uint8_t> on_path(graph_.nodes);  // a repeated edge is on a path only once
    std::size_t focused = graph_.edges.size();
    for (std::uint32_t i = 0; i < graph_.edges.size(); ++i) {
      const auto [from, to] = graph_.edges[i];
      if (is_focus(i)) {
        focused = i;
      } else if (next_[from] == to || from == focus_.emptying || pinned(from) || pinned(to)) {
        const bool again = next_[from] == to && std::exchange(on_path[from], 1) != 0;
        if (!again && on_top.size() < most_lines) on_top.push_back(i);
      } else if (seen[from] + seen[to] >= least_ends) {
        draw_edge(i);
      }
    }
    faint_ = false;
    for (const std::uint32_t i : on_top) draw_edge(i);
    if (focused < graph_.edges.size()) draw_edge(focused);
  }

  void draw_edge(std::size_t i) {
    const Edge edge = graph_.edges[i];
    const bool on_path = next_[edge.from] == edge.to;
    const bool used = graph_.chart.survey.slot[i] < followed_[edge.from];
    const bool removed = used && graph_.search == Search::kahn && !is_focus(i);
    // Once the sort is over, its removed edges come back, to show that they all point forwards.
    const bool over = graph_.done.size() == graph_.nodes && focus_.node == no_node;
    Role role = used && !removed ? roles::done : roles::edge;
    if (removed) role = Role::muted;
    if (over && graph_.search != Search::reach) role = roles::edge;
    if (on_path) role = role_of(status_[edge.from]);
    if (is_focus(i)) role = Role::accent;
    const float width = on_path || is_focus(i) ? 2.25F : faint_ ? 1 : 1.4F;
    const float alpha = (removed && !over ? 0.55F : 1) * (faint_ ? 0.55F : 1);
    const NodeId* const stored = graph_.target_of(i);
    std::uint64_t piece = 0;
    const auto stroke = [&](Point from, Point to, float bend, bool last) {
      const bool head = last && (pane_.boxes || !faint_);
      Shape line = head ? canvas_.arrow(from, to) : canvas_.line(from, to);
      line.stroke(role, width, alpha).bend(bend).at(stored);
      line.id(edge_shape, (std::uint64_t{edge.from} * most_nodes + edge.to) << 24 |
                              std::uint64_t{graph_.chart.survey.slot[i] % 4096} << 12 | piece++);
      if (removed && !over) line.dashed();
    };
    const std::optional<Point> middle = pane_.trace(edge, stroke);
    if (middle && on_path && pane_.boxes && status_[edge.from] == Status::cycle)
      draw_scissors(*middle, edge);
  }

  void draw_scissors(Point at, Edge edge) {
    const auto word = [this](NodeId node) { return op_word(graph_.names.id(node)); };
    canvas_.circle(at, 7)
        .fill(Role::paper)
        .stroke(Role::bad)
        .control()
        .tip("cut this edge")
        .click(cat("cut ", word(edge.from), " ", word(edge.to), "; sort"));
    for (const float slant : {-2.5F, 2.5F}) {
      canvas_.line({at.x - 2.5F, at.y - slant}, {at.x + 2.5F, at.y + slant}, Role::bad, 1.25F)
          .control();
    }
  }

  void link(Shape shape, NodeId node) const {
    const Names& names = graph_.names;
    const bool labelled = names.label(node) != names.id(node);
    shape.id(node_shape, node).picks(node + 1).grabs(node + 1);
    shape.tip(cat(names.label(node), labelled ? cat(" (", names.id(node), ")") : "", ", node ",
                  node, " in memory"));
    if (!graph_.in_degree.empty()) shape.at(&graph_.in_degree[node]);
    if (graph_.marks != nullptr) shape.at(graph_.marks + node);
  }

  void draw_box(NodeId node) {
    Rect rect = pane_.rect_of(node);
    const Status status = status_[node];
    canvas_.box(rect).fill(Role::paper).id(label_shape, node * 4ULL);
    Shape box = canvas_.box(rect).tile(role_of(status));
    link(box, node);
    if (status == Status::waiting) box.fill(roles::waiting, 0.06F);
    if (status == Status::cycle) box.stroke(Role::bad, 2);
    if (status == Status::other_cycle) box.dashed();
    if (status == Status::blocked) box.fill(roles::waiting, 0.45F).hatched();
    // Once a cycle is found, a small box is better spent on its name.
    const bool counted_out = !graph_.cycle.empty() && rect.w < 70;
    if (!graph_.in_degree.empty() && status != Status::done && !counted_out) {
      const std::string degree = compact(graph_.in_degree[node]);
      const float size = std::min(18.0F, rect.h - 2);
      const float margin = std::min(5.0F, (rect.h - size) / 2);
      const float width = std::max(size - 2, text_width(degree, 11, true) + 5);
      const Rect badge{rect.x + margin, rect.centre().y - size / 2, width, size};
      Shape count = canvas_.box(badge).radius(4).mono().strong().id(degree_shape, node);
      const bool zero = graph_.in_degree[node] == 0;
      count.fill(roles::degree, zero ? 0.15F : 1).label(degree, 12, zero ? Role::ink : Role::paper);
      rect.cut_left(width + margin - 1);
    }
    draw_label(rect, node);
  }

  void draw_label(Rect rect, NodeId node) {
    const std::string_view whole = graph_.names.label(node);
    std::string text = graph_.label_within(node, rect.w);
    const std::size_t space = whole.find(' ', whole.size() / 3);
    const auto fits = [&rect](std::string_view line) { return text_width(line, 11) <= rect.w - 4; };
    // A line that is too long loses its end, which will do only if the beginning tells.
    if (text != whole && rect.h >= 26 && space != std::string_view::npos &&
        (whole.starts_with(text.substr(0, 2)) ||
         (fits(whole.substr(0, space)) && fits(whole.substr(space + 1))))) {
      rect = {rect.x, rect.centre().y - 12, rect.w, 24};
      canvas_.box(rect.cut_top(12))
          .label(whole.substr(0, space), 11)
          .id(label_shape, node * 4ULL + 1);
      text = whole.substr(space + 1);
    }
    canvas_.box(rect)
        .label(text, std::clamp(std::floor(rect.h / 4 + 7), 11.0F, 16.0F))
        .id(label_shape, node * 4ULL + 2);
  }

  void draw_dots() {
    if (visible_.size() <= most_shapes) {
      for (const NodeId node : visible_) {
        Shape dot = canvas_.box(pane_.rect_of(node)).radius(pane_.dot).fill(role_of(status_[node]));
        if (status_[node] == Status::blocked) dot.hatched().stroke(roles::waiting);
        link(dot, node);
      }
      return;
    }
    const std::size_t count = visible_.size();
    const std::span<float> values = canvas_.floats(count * 4);
    for (std::size_t i = 0; i < count; ++i) {
      const Point at = pane_.to_pane(map_.place[visible_[i]]);
      const Role role = role_of(status_[visible_[i]]);
      values[i * 4] = at.x;
      values[i * 4 + 1] = at.y;
      values[i * 4 + 2] = static_cast<float>(role) - static_cast<float>(Role::bad);
      values[i * 4 + 3] = role == roles::waiting ? 0.5F : 1;
    }
    const auto channel = [&values](std::size_t i) {
      return Channel{&values[i], 4 * sizeof(float)};
    };
    canvas_.population({.count = static_cast<std::uint32_t>(count),
                        .sprite = Population::Sprite::square,
                        .size_scale = std::max(pane_.dot, std::min(pane_.fit.row * 1.1F, 3.0F)),
                        .x = channel(0),
                        .y = channel(1),
                        .opacity = channel(3),
                        .tint = channel(2)},
                       Role::bad);
    const std::span<ByteRange> owners = canvas_.owners();
    for (std::size_t i = 0; i < owners.size() && !graph_.in_degree.empty(); ++i) {
      owners[i] = {address_of(&graph_.in_degree[visible_[i]]), sizeof(std::uint32_t)};
    }
  }

  // As on a map: the nodes that matter first, then whichever others there is room for.
  void label_dots() {
    std::vector<Rect> taken;
    const auto label = [&](NodeId node, float room, Role ink) {
      if (node == no_node || !in_view(node) || taken.size() > 250) return;
      const std::string text = graph_.label_within(node, room);
      const float width = std::min(room, text_width(text, 11) + 5);
      const Rect dot = pane_.rect_of(node);
      Rect rect{dot.right() + 4, dot.centre().y - 6.5F, width, 13};
      const bool first = map_.level[node] == 0 && dot.x - 4 > width;
      if (first || rect.right() > frame_.right() + 10) rect.x = dot.x - 4 - width;
      const auto collides = [rect](Rect other) { return overlap(rect, other); };
      if (rect.x < 0 || rect.y < frame_.y + pane_.heading - 3 ||
          rect.bottom() > frame_.bottom() + 3)
        return;
      if (std::ranges::any_of(taken, collides)) return;
      canvas_.box(rect)
          .fill(Role::paper, 0.85F)
          .label(text, 11, ink)
          .id(label_shape, node * 4ULL + 3);
      taken.push_back(rect);
    };
    label(focus_.node, 170, Role::accent);
    if (focus_.edge.from != focus_.node) label(focus_.edge.from, 170, Role::ink);
    if (focus_.edge.to != focus_.node) label(focus_.edge.to, 170, Role::ink);
    const std::size_t stride = graph_.cycle.size() / 400 + 1;
    for (std::size_t i = 0; i < graph_.cycle.size(); i += stride)
      label(graph_.cycle[i], 120, Role::bad);
    if (pane_.fit.column < 40) return;
    for (const NodeId node : visible_) label(node, pane_.fit.column - pane_.dot - 8, Role::muted);
  }

  Canvas& canvas_;
  Rect frame_;
  const GraphView& graph_;
  const Focus& focus_;
  const Placement& map_;
  Projection pane_;
  std::vector<Status> status_;
  std::vector<std::uint32_t> followed_;  // how many of each node's edges are dealt with
  std::vector<NodeId> next_;             // along the stack, the trail or the cycle
  std::vector<NodeId> visible_;
  bool faint_ = false;
};

}  // namespace

void draw_graph(Canvas& canvas, Rect frame, const GraphView& graph, const Focus& focus) {
  GraphDrawing(canvas, frame, graph, focus).draw();
}

}  // namespace cachewalk::graph_scene
