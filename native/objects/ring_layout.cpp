// Nodes that are neither a list nor a tree, round a ring in the order of their allocation. Of too
// many, it shows the one in use and those nearest to it.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "objects/arrows.hpp"
#include "objects/node_look.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t most_ring_nodes = 16;
constexpr float ring_margin = 20;  // over and under it, for tags

// Where the line from the middle of `box` towards `other` leaves it.
Point edge_of_box(Rect box, Point other) {
  const auto [x, y] = box.centre();
  const float reach =
      std::max(std::fabs(other.x - x) * 2 / (box.w + 3), std::fabs(other.y - y) * 2 / (box.h + 3));
  return {x + (other.x - x) / reach, y + (other.y - y) / reach};
}

class RingLayout final : public NodeLayout {
 public:
  explicit RingLayout(const NodeScene& scene)
      : scene_(scene),
        graph_(scene.graph),
        look_(scene.viewing, graph_, scene.exhibit, NodeLook::Links::hidden, scene.first_focus()) {}

  [[nodiscard]] const NodeLook& look() const override { return look_; }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point node = look_.size(scale);
    const std::size_t count = std::min(graph_.nodes.size(), most_ring_nodes);
    const float rows = count <= 2 ? 1 : std::ceil(static_cast<float>(count) / 4) + 1.5F;
    const float across = (node.x + 44) * std::min(static_cast<float>(count), rows + 1.5F);
    return {std::min(width, across), 2 * ring_margin + rows * (node.y + 16),
            2 * ring_margin + node.y, false, count < graph_.nodes.size()};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Point size = look_.size(scale);
    const Rect centres = area.inset(size.x / 2, ring_margin + size.y / 2);
    std::vector<Rect> rects;
    for (std::size_t count = std::min(graph_.nodes.size(), most_ring_nodes); rects.empty();
         --count) {
      rects = ring_of(count, centres, size);
    }
    const std::vector<std::uint32_t> shown = choose(rects.size());
    for (std::size_t i = 0; i < shown.size(); ++i)
      look_.draw(easel, graph_.nodes[shown[i]], rects[i], scale);
    scene_.exhibit.door = rects[0];
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Node& node = graph_.nodes[shown[i]];
      std::uint32_t hidden = 0;
      for (const Edge& edge : node.edges) {
        const auto to = std::ranges::find(shown, edge.to);
        if (to != shown.end()) {
          draw_edge(easel, shown[i], edge, rects[i], rects[to - shown.begin()]);
        } else if (edge.target != 0) {
          ++hidden;
        }
      }
      if (hidden > 0)
        easel.remarks.push_back({rects[i], cat("+", hidden), Role::muted, ~node.identity()});
    }
  }

 private:
  // None, if they would touch.
  static std::vector<Rect> ring_of(std::size_t count, Rect centres, Point size) {
    std::vector<Rect> rects;
    for (std::size_t i = 0; i < count; ++i) {
      const float angle =
          2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
      const Rect rect{centres.centre().x - std::cos(angle) * centres.w / 2 - size.x / 2,
                      centres.centre().y - std::sin(angle) * centres.h / 2 - size.y / 2, size.x,
                      size.y};
      const auto touches = [&](Rect other) {
        return std::fabs(other.x - rect.x) < size.x + 14 &&
               std::fabs(other.y - rect.y) < size.y + 12;
      };
      if (std::ranges::any_of(rects, touches)) return {};
      rects.push_back(rect);
    }
    return rects;
  }

  [[nodiscard]] std::vector<std::uint32_t> choose(std::size_t count) const {
    std::vector<std::uint32_t> shown;
    const auto add = [&](std::uint32_t node) {
      if (node != no_node && shown.size() < count && std::ranges::count(shown, node) == 0)
        shown.push_back(node);
    };
    add(scene_.first_focus());
    for (std::size_t next = 0, any = 0; shown.size() < count; ++next) {
      while (next == shown.size()) add(static_cast<std::uint32_t>(any++));
      for (const Edge& edge : graph_.nodes[shown[next]].edges) add(edge.to);
    }
    const auto age = [this](std::uint32_t node) {
      return std::pair(graph_.nodes[node].serial, graph_.nodes[node].value.address);
    };
    std::ranges::make_heap(shown, {}, age);
    std::ranges::sort_heap(shown, {}, age);
    return shown;
  }

  void draw_edge(Easel& easel, std::uint32_t from, const Edge& edge, Rect own, Rect to) const {
    const Node& node = graph_.nodes[from];
    const Mark mark = scene_.viewing.marks.at(edge.pointer.address, edge.pointer.type->size);
    const Stroke stroke = stroke_for(mark, Role::muted);
    const std::uint64_t identity = identity_of_edge(node, edge);
    if (edge.to == from) {
      easel.arrow({own.right() - 4, own.y}, {own.right(), own.centre().y}, stroke, identity, 13);
      return;
    }
    // Arrows in both directions bow away from each other.
    const bool is_mutual = std::ranges::count(graph_.nodes[edge.to].edges, from, &Edge::to) > 0;
    const Point run{to.x - own.x, to.y - own.y};
    const float length = std::hypot(run.x, run.y);
    const float bow = is_mutual ? 0.14F : 0;
    const Point middle{(own.centre().x + to.centre().x) / 2 + run.y * bow,
                       (own.centre().y + to.centre().y) / 2 - run.x * bow};
    const Point start = edge_of_box(own, middle);
    const Point end = edge_of_box(to, middle);
    if (!is_line_clear(easel, start, end)) return defer_edge(easel, scene_, node, edge, own);
    Shape arrow =
        easel.arrow(start, end, stroke, identity, is_mutual ? std::min(length / 30, 6.0F) : 0);
    if (edge.link->is_back) arrow.dashed();
  }

  NodeScene scene_;
  const NodeGraph& graph_;
  NodeLook look_;
};

}  // namespace

std::unique_ptr<NodeLayout> make_ring_layout(const NodeScene& scene) {
  return std::make_unique<RingLayout>(scene);
}

}  // namespace cachewalk::picture
