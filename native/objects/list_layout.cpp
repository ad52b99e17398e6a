// Lists as rows of nodes, which wrap. Nodes that are not in a list yet, or no longer, lie under it.
#include <algorithm>
#include <cmath>

#include "draw/overview.hpp"
#include "draw/split.hpp"
#include "objects/containers.hpp"
#include "objects/node_look.hpp"
#include "objects/strands.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t longest_loose_strand = 2;
constexpr std::size_t most_loose_strands = 6;
constexpr std::uint32_t most_whole_lines = 5;
constexpr float list_overview_height = 24;
constexpr float bucket_label_room = 16;
// Stands in a strand for a standard container's sentinel.
constexpr std::uint32_t sentinel_slot = no_node - 1;

class ListLayout final : public NodeLayout {
 public:
  explicit ListLayout(const NodeScene& scene)
      : scene_(scene),
        graph_(scene.graph),
        container_(scene.viewing.world, graph_.fence()),
        look_(scene.viewing, graph_, scene.exhibit, NodeLook::Links::beside, scene.first_focus()) {
    for (Strand& strand : strands_of(graph_)) {
      const bool is_loose = !long_.empty() && strand.nodes.size() <= longest_loose_strand &&
                            loose_.size() < most_loose_strands;
      (is_loose ? loose_ : long_).push_back(std::move(strand));
    }
    std::vector<std::uint32_t>& first = long_[0].nodes;
    if (container_.kind() == LibraryKind::list && !graph_.is_cut) first.push_back(sentinel_slot);
    if (container_.kind() == LibraryKind::hash_table) first.insert(first.begin(), sentinel_slot);
  }

  [[nodiscard]] const NodeLook& look() const override { return look_; }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Metrics metrics = metrics_for(width, scale);
    const auto lines = static_cast<std::uint32_t>(lines_for(metrics).size());
    // A list of the user's own keeps a line free, so that a new node moves nothing else.
    const float loose = !container_ || !loose_.empty() ? metrics.pitch.y : 0;
    const bool is_folded = lines > most_whole_lines;
    const float height = static_cast<float>(is_folded ? 2 : lines) * metrics.pitch.y + loose;
    std::size_t longest = loose_.size() + 1;
    for (const Strand& strand : long_) longest = std::max(longest, strand.nodes.size());
    return {std::min(width, static_cast<float>(longest) * metrics.pitch.x + 8),
            height + (is_folded ? list_overview_height : 0),
            metrics.pitch.y + (loose_.empty() ? 0 : loose), lines > long_.size(), is_folded};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Metrics metrics = metrics_for(area.w, scale);
    const std::vector<Line> lines = lines_for(metrics);
    area.h += 0.5F - (loose_.empty() ? 0 : metrics.pitch.y);
    const auto count = static_cast<std::uint32_t>(lines.size());
    if (count > fitting(area.h, metrics.pitch.y) &&
        area.h >= metrics.pitch.y + list_overview_height) {
      draw_overview(easel, area);
    }
    const Range shown =
        Range::page(count, std::min(fitting(area.h, metrics.pitch.y), 8U), focus_line(lines));
    places_.clear();
    for (std::uint32_t each = shown.first; each < shown.end; ++each) {
      const Rect row = area.cut_top(metrics.pitch.y);
      for (std::size_t i = 0; i < lines[each].size(); ++i) {
        places_[lines[each][i]] = {row.x + static_cast<float>(i) * metrics.pitch.x,
                                   row.y + metrics.above, metrics.node.x, metrics.node.y};
      }
    }
    if (!scene_.exhibit.door && shown.first == 0) scene_.exhibit.door = places_[lines[0][0]];
    place_loose(area, metrics);
    std::map<std::uint32_t, std::vector<NodeLook::Socket>> sockets;
    for (auto& [node, rect] : places_) {
      if (node == sentinel_slot) {
        draw_sentinel(easel, rect);
      } else {
        sockets[node] = look_.draw(easel, graph_.nodes[node], rect, scale);
      }
    }
    for (const auto& [node, own] : sockets) {
      for (const Edge& edge : graph_.nodes[node].edges) {
        draw_edge(easel, node, edge, socket_of(own, edge).value_or(places_[node]), metrics);
      }
    }
    if (container_.kind() == LibraryKind::hash_table) {
      for (std::uint32_t each = shown.first; each < shown.end; ++each)
        name_buckets(easel, lines[each]);
    }
  }

 private:
  using Line = std::span<const std::uint32_t>;
  struct Metrics {
    Point node;
    Point pitch;
    float above;  // a line's nodes
    std::uint32_t columns;
  };

  [[nodiscard]] Metrics metrics_for(float width, float scale) const {
    Metrics metrics{look_.size(scale)};
    const bool is_hashed = container_.kind() == LibraryKind::hash_table;
    const bool has_tags = !container_ || scene_.exhibit.is_tagged;
    const float gap = std::round(std::max(18.0F, (container_ ? 20.0F : 26.0F) * scale));
    metrics.above = has_tags ? tag_room : is_hashed ? 14 : 6;
    metrics.pitch = {metrics.node.x + gap,
                     metrics.above + metrics.node.y + (is_hashed ? bucket_label_room + 8 : 14)};
    metrics.columns = fitting(width - 7.5F, metrics.pitch.x);
    return metrics;
  }

  [[nodiscard]] std::vector<Line> lines_for(const Metrics& metrics) const {
    std::vector<Line> lines;
    for (const Strand& strand : long_) {
      for (Line rest = strand.nodes; !rest.empty(); rest = rest.subspan(lines.back().size())) {
        lines.push_back(rest.first(std::min<std::size_t>(rest.size(), metrics.columns)));
      }
    }
    return lines;
  }

  [[nodiscard]] std::uint32_t focus_line(const std::vector<Line>& lines) const {
    for (const std::uint32_t node : scene_.focus) {
      for (std::uint32_t line = 0; line < lines.size(); ++line) {
        if (std::ranges::count(lines[line], node) > 0) return line;
      }
    }
    return 0;
  }

  void draw_overview(Easel& easel, Rect& area) const {
    std::vector<std::uint32_t> all;
    for (const Strand& strand : long_)
      all.insert(all.end(), strand.nodes.begin(), strand.nodes.end());
    std::erase(all, sentinel_slot);
    const std::vector<Leaf> key = look_.key();
    const auto dot = [&](std::uint32_t first, std::uint32_t /*end*/) {
      const Value& node = graph_.nodes[all[first]].value;
      return wear_texel(scene_.viewing, node.address, node.type->size,
                        key.empty() ? pointer_role : key[0].role);
    };
    const Rect room = area.cut_top(list_overview_height);
    const Overview overview(easel.canvas, {room.x, room.y, room.w, room.h - 4},
                            static_cast<std::uint32_t>(all.size()), {.dot = dot});
    if (const auto at = std::ranges::find(all, scene_.first_focus()); at != all.end()) {
      easel.canvas.circle(overview.at(static_cast<std::uint32_t>(at - all.begin())).centre(), 6)
          .stroke(Role::ink, 1.5F)
          .id(dot_id, scene_.exhibit.identity);
    }
    easel.obstacles.push_back(overview.bounds());
    easel.has_wear = true;
    scene_.exhibit.door = overview.bounds();
    // The pointer to the first node leads here while that is out of sight.
    const Value& head = graph_.nodes[all[0]].value;
    easel.place(head.address, head.type->size + 1ULL, overview.at(0));
  }

  // One that points into a list lies just before the node that it points to.
  void place_loose(Rect row, const Metrics& metrics) {
    std::vector<Rect> taken;
    for (const Strand& strand : loose_) {
      const float width = static_cast<float>(strand.nodes.size()) * metrics.pitch.x;
      const auto joined = places_.find(strand.joins);
      const float last = row.right() - width;
      const auto is_free = [&](float x) {
        return std::ranges::none_of(
            taken, [&](Rect each) { return x < each.right() - 1 && each.x < x + width - 1; });
      };
      float x = joined == places_.end() ? row.x : joined->second.x + metrics.pitch.x / 2 - width;
      x = std::max(row.x, std::min(x, last));
      if (!is_free(x)) {
        for (x = row.x; !is_free(x);) x += metrics.pitch.x / 2;
      }
      if (x > std::max(last, row.x)) continue;
      taken.push_back({x, 0, width, 1});
      for (const std::uint32_t node : strand.nodes) {
        if (x + metrics.node.x > row.right()) break;
        places_[node] = {x, row.y + metrics.above, metrics.node.x, metrics.node.y};
        x += metrics.pitch.x;
      }
    }
  }

  void draw_sentinel(Easel& easel, Rect& rect) const {
    const bool is_list = container_.kind() == LibraryKind::list;
    const Value first = member(container_.value(), "first");
    const std::uint64_t size = first.type->size * (is_list ? 2ULL : 1);
    const std::uint64_t identity = blend(scene_.exhibit.identity, sentinel_slot);
    const float width = std::min(rect.w, 46.0F);
    rect = {is_list ? rect.x : rect.right() - width, rect.y, width, rect.h};
    Shape shape = easel.cell(rect, {}, {.identity = identity}, is_list ? "end" : "first");
    shape.dashed()
        .stroke(Role::muted, 1, 0.6F)
        .at(container_.sentinel(), size)
        .tip(is_list ? "The sentinel, inside the list itself. It closes the ring."
                     : "The link to the first node, inside the table itself");
    easel.outline(shape, rect, scene_.viewing.marks.at(container_.sentinel(), size));
    easel.place(container_.sentinel(), graph_.nodes[0].value.type->size, rect);
    const auto head = places_.find(graph_.node_holding(bits_of(first)));
    if (is_list || head == places_.end() || head->second.y != rect.y) return;
    easel.arrow({rect.right(), rect.centre().y}, {head->second.x - 1, rect.centre().y},
                stroke_for(scene_.viewing.marks.of(first), Role::muted), identity);
  }

  void draw_edge(Easel& easel, std::uint32_t from, const Edge& edge, Rect socket,
                 const Metrics& metrics) const {
    const Node& node = graph_.nodes[from];
    const Rect own = places_.at(from);
    const bool is_back = edge.link->is_back;
    const bool is_sentinel = edge.target != 0 && holds(graph_.fence(), edge.target);
    if (edge.target == 0 || (is_sentinel && is_back)) return;
    const Mark mark = scene_.viewing.marks.at(edge.pointer.address, edge.pointer.type->size);
    const Stroke stroke = stroke_for(mark, Role::muted);
    const std::uint64_t identity = identity_of_edge(node, edge);
    // Links in both directions run side by side.
    const bool is_double = std::ranges::any_of(node.kind->links, &Link::is_back);
    const float y = socket.centre().y + (!is_double ? 0 : is_back ? socket.h / 4 : -socket.h / 4);
    const auto found = places_.find(is_sentinel ? sentinel_slot : edge.to);
    if (found == places_.end()) {
      if (edge.to == no_node && !is_sentinel && !graph_.is_cut)
        return defer_edge(easel, scene_, node, edge, socket);
      if (is_back) return;
      easel.arrow({socket.centre().x, y}, {own.right() + 16, y}, stroke, identity).dashed();
      return;
    }
    const Rect to = found->second;
    const float columns = (to.x - own.x) / metrics.pitch.x;
    const bool is_next_door = to.y == own.y && std::fabs(std::fabs(columns) - 1) < 0.1F;
    if (is_next_door && (columns < 0) == is_back) {
      easel.arrow({socket.centre().x, y}, {is_back ? to.right() + 1 : to.x - 1, y}, stroke,
                  identity);
    } else if (is_next_door) {
      // It has been turned round, and passes under its own node; a back link passes over it.
      const Point end{is_back ? to.x + 8 : to.right() - 8, is_back ? to.y - 1 : to.bottom() + 1};
      easel.arrow(is_back ? socket.top_centre() : socket.bottom_centre(), end, stroke, identity,
                  is_back ? 12 : 13);
    } else if (!is_back || mark.written || !graph_.is_mirrored(from, edge)) {
      defer_edge(easel, scene_, node, edge, socket);
    }
  }

  // The nodes of one bucket lie together in the chain.
  void name_buckets(Easel& easel, Line line) const {
    if (line[0] == sentinel_slot) line = line.subspan(1);
    const auto bucket = [this](std::uint32_t node) {
      return container_.bucket_of(graph_.nodes[node].value);
    };
    for (std::size_t first = 0, end = 0; first < line.size(); first = end) {
      while (end < line.size() && bucket(line[end]) == bucket(line[first])) ++end;
      const Rect left = places_.at(line[first]);
      const float right = places_.at(line[end - 1]).right();
      const std::string number = cat(bucket(line[first]));
      const bool is_roomy = text_width("bucket " + number, 11) < right - left.x + 12;
      const std::uint64_t identity = graph_.nodes[line[first]].identity();
      const float y = left.bottom() + 4;
      if (end > first + 1)
        easel.canvas.line({left.x, y}, {right, y}, Role::muted).id(words_id, blend(identity, 1));
      easel
          .write({(left.x + right) / 2, y + 8}, is_roomy ? "bucket " + number : number,
                 {11, Role::muted, Align::centre})
          .id(words_id, blend(identity, 2));
    }
  }

  NodeScene scene_;
  const NodeGraph& graph_;
  Container container_;
  NodeLook look_;
  std::vector<Strand> long_;
  std::vector<Strand> loose_;
  std::map<std::uint32_t, Rect> places_;
};

}  // namespace

std::unique_ptr<NodeLayout> make_list_layout(const NodeScene& scene) {
  return std::make_unique<ListLayout>(scene);
}

}  // namespace cachewalk::picture
