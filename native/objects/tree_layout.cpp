// Nodes as a tree that grows downwards. A binary tree keeps its order from left to right.
#include <algorithm>

#include "draw/tree.hpp"
#include "engine/characters.hpp"
#include "objects/level_layout.hpp"
#include "objects/library.hpp"
#include "objects/node_look.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::uint32_t most_whole_levels = 9;
constexpr std::uint32_t letters = 26;
constexpr float least_edge_room = 6;  // beyond the gap that Tree keeps between levels
constexpr std::size_t most_grafts = 8;
constexpr float stagger_gap = 8;

bool is_binary(const NodeGraph& graph) {
  std::size_t most = 0;
  for (const Node& node : graph.nodes) {
    if (std::ranges::any_of(node.kind->links, &Link::is_many)) return false;
    most = std::max(
        most, node.kind->links.size() - std::ranges::count_if(node.kind->links, &Link::is_back));
  }
  return most == 2;
}

// What a child is called among its parent's many: its key in a map, or its place in an array.
std::string label_of(const World& world, const Edge& edge) {
  if (edge.key.type != nullptr) return leaf_text(world, edge.key, 6);
  const Type& type = *edge.link->leaf.field.type;
  if (!edge.link->is_many ||
      (type.kind != TypeKind::array && library_kind(type) != LibraryKind::array))
    return {};
  const std::uint32_t slots = type.size / edge.pointer.type->size;
  if (slots == letters) return std::string(1, static_cast<char>('a' + edge.slot));
  return slots >= 10 ? cat(edge.slot) : "";
}

std::size_t longest_label(const NodeScene& scene) {
  std::size_t longest = 0;
  for (std::size_t node = 0; node < std::min<std::size_t>(scene.graph.nodes.size(), 200); ++node) {
    for (const Edge& edge : scene.graph.nodes[node].edges) {
      longest = std::max(longest, character_count(label_of(scene.viewing.world, edge)));
    }
  }
  return longest;
}

class TreeLayout final : public NodeLayout {
 public:
  explicit TreeLayout(const NodeScene& scene)
      : scene_(scene),
        graph_(scene.graph),
        is_binary_(is_binary(graph_)),
        look_(scene.viewing, graph_, scene.exhibit, NodeLook::Links::beneath, scene.first_focus(),
              longest_label(scene)) {
    roots_.push_back(graph_.roots[0]);
    const bool is_ordered =
        is_binary_ && graph_.roots.size() > 1 && keys_under(graph_.roots[0]).has_value();
    for (const std::uint32_t root : std::span(graph_.roots).subspan(1)) {
      if (!is_ordered || grafts_.size() == most_grafts || !graft(root)) roots_.push_back(root);
    }
    for (std::vector<TreeHandle> level = roots_; !level.empty() && levels_ <= most_whole_levels;
         ++levels_) {
      count_ += level.size();
      if (level.size() > widest_.size()) widest_ = level;
      by_level_.push_back(level);
      if (count_ > 400) levels_ = most_whole_levels;
      std::vector<TreeHandle> below;
      for (const TreeHandle node : level) {
        std::ranges::copy(children_of(node), std::back_inserter(below));
      }
      std::erase(below, nil_handle);
      level = std::move(below);
    }
  }

  [[nodiscard]] const NodeLook& look() const override { return look_; }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point node = look_.size(scale);
    const float least_step = node.y + least_edge_room + 12;
    float across = is_binary_ ? static_cast<float>(count_ + roots_.size()) * (node.x + 4) / 2 : 0;
    for (std::size_t i = 0; i < widest_.size() && !is_binary_ && across <= width; ++i) {
      across += look_.width_of(graph_.nodes[widest_[i]], scale) + 10;
    }
    if (const Whole whole = pack(width, scale); !whole.levels.empty()) {
      const auto gaps = static_cast<float>(levels_ - 1);
      const float least = top_room() + std::min(static_cast<float>(levels_), 2.0F) * least_step;
      return {width, std::max(least, top_room() + whole.height + gaps * 30 * scale), least,
              whole.wraps};
    }
    const bool is_folded = across > width || levels_ > most_whole_levels;
    const auto levels = static_cast<float>(is_folded ? std::min(levels_, 5U) : levels_);
    const float step = std::max(least_step, node.y + 22 * scale);
    return {std::min(width, std::max(across * 1.7F, node.x + 90)), top_room() + levels * step,
            top_room() + std::min(levels, 2.0F) * least_step, false, is_folded};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    area.cut_top(top_room());
    Places places = place_whole(area, scale);
    if (places.empty()) places = place_folded(easel, area, scale);
    for (const auto& [index, rect] : places) {
      const Node& node = graph_.nodes[index];
      const auto sockets = look_.draw(easel, node, rect, scale, label_for(index));
      for (const Edge& edge : node.edges)
        draw_edge(easel, index, edge, socket_of(sockets, edge).value_or(rect), places);
    }
  }

 private:
  using Places = std::map<std::uint32_t, Rect>;

  struct Whole {
    std::vector<LevelLayout> levels;
    float height = 0;  // without the room between levels
    bool wraps = false;
  };

  // Tree gives all the nodes of a level one width. Where it would have to fold for that, they may
  // still fit at their own. There are no levels if they do not, or if there is no need.
  [[nodiscard]] Whole pack(float width, float scale) const {
    const Point size = look_.size(scale);
    const bool is_crowded = static_cast<float>(widest_.size()) * (size.x + 10) > width;
    if (is_binary_ || !is_crowded || levels_ > most_whole_levels) return {};
    Whole whole;
    for (const std::vector<TreeHandle>& level : by_level_) {
      std::vector<float> widths;
      widths.reserve(level.size());
      for (const TreeHandle node : level)
        widths.push_back(look_.width_of(graph_.nodes[node], scale));
      const LevelLayout& layout = whole.levels.emplace_back(widths, width);
      // The arrows from an upper node would have to cross the lower ones.
      if (layout.centres.empty() || (layout.is_staggered && &level != &by_level_.back())) return {};
      whole.height += size.y + (layout.is_staggered ? size.y + stagger_gap : 0);
      whole.wraps |= layout.is_staggered;
    }
    return whole;
  }

  Places place_whole(Rect area, float scale) {
    const Whole whole = pack(area.w, scale);
    const float gap = (area.h - whole.height) / static_cast<float>(std::max(levels_, 2U) - 1);
    if (whole.levels.empty() || gap < 2 * least_edge_room) return {};
    const float height = look_.size(scale).y;
    Places places;
    for (std::size_t depth = 0; depth < by_level_.size(); ++depth) {
      const LevelLayout& layout = whole.levels[depth];
      const float top = area.cut_top(height + std::min(gap, 44 * scale)).y;
      for (std::size_t i = 0; i < layout.centres.size(); ++i) {
        const auto node = static_cast<std::uint32_t>(by_level_[depth][i]);
        const float width = look_.width_of(graph_.nodes[node], scale);
        const bool is_lower = layout.is_staggered && i % 2 == 1;
        if (is_lower) {
          const float clear = places[by_level_[depth][i - 1]].right() + LevelLayout::passage / 2;
          passages_[node] = {std::max(area.x + layout.centres[i], clear), top - 3};
        }
        places[node] = {area.x + layout.centres[i] - width / 2,
                        top + (is_lower ? height + stagger_gap : 0), width, height};
      }
    }
    scene_.exhibit.door = places[static_cast<std::uint32_t>(roots_[0])];
    return places;
  }

  Places place_folded(Easel& easel, Rect area, float scale) {
    const Point size = look_.size(scale);
    TreeOptions options{.form = is_binary_ ? TreeForm::binary : TreeForm::rows,
                        .focus = scene_.focus.empty() ? nil_handle : scene_.focus[0],
                        .narrowest = size.x + (is_binary_ ? 0 : 4),
                        .widest = size.x + (is_binary_ ? 0 : 44),
                        .lowest = size.y + least_edge_room,
                        .highest = size.y + least_edge_room,
                        .longest_step = size.y + least_edge_room + 30 * scale};
    for (auto entry = graph_.entries.rbegin();
         entry != graph_.entries.rend() && options.also.size() < 3; ++entry) {
      options.also.push_back(entry->node);
    }
    const auto width_of = [&](TreeHandle node) {
      return look_.width_of(graph_.nodes[node], scale);
    };
    if (!is_binary_) {
      options.width_of = [&](TreeHandle node) { return width_of(node) + 4; };
      for (const TreeHandle node : widest_)
        options.narrowest = std::min(options.narrowest, width_of(node) + 4);
    }
    options.parent_of = [this](TreeHandle node) { return parent_of(node); };
    // Only an edge that passes over hidden nodes is left to Tree.
    options.edge_of = [this](const TreePlace& place) {
      return LinkStyle{.role = place.parent == parent_of(place.node) ? Role::none : Role::muted,
                       .width = 1};
    };
    const Tree tree(
        easel.canvas, area, roots_, [this](TreeHandle node) { return children_of(node); }, options);
    Places places;
    for (const TreePlace& place : tree) {
      const float width = std::min(width_of(place.node), place.rect.w);
      places[static_cast<std::uint32_t>(place.node)] = {place.rect.centre().x - width / 2,
                                                        place.rect.y, width, size.y};
      if (place.hidden > 0)
        easel.obstacles.push_back({place.rect.x, place.rect.bottom(), place.rect.w, 14});
    }
    if (tree.size() == 0) return places;
    if (tree.begin()->rect.y >= area.y + 20 && (tree.begin()->depth > 0 || roots_.size() > 1)) {
      easel.obstacles.push_back({area.x, area.y, area.w, 13});
    }
    scene_.exhibit.door = places[static_cast<std::uint32_t>(tree.begin()->node)];
    return places;
  }

  // A subtree that nothing in the main tree points to, in the place where its keys belong. So a
  // rotation's loose half keeps its place, and a new node waits where it will hang.
  struct Graft {
    std::uint32_t parent;
    std::size_t side;
    std::uint32_t root;
  };
  struct Keys {
    double least;
    double most;
  };

  [[nodiscard]] float top_room() const { return graph_.fence().type == nullptr ? 10 : 4; }

  [[nodiscard]] TreeHandle parent_of(TreeHandle node) const {
    const auto found = std::ranges::find(grafts_, node, &Graft::root);
    const std::uint32_t parent = found != grafts_.end() ? found->parent : graph_.nodes[node].parent;
    return parent == no_node ? nil_handle : parent;
  }

  std::vector<TreeHandle> children_of(TreeHandle handle) {
    const auto index = static_cast<std::uint32_t>(handle);
    const std::size_t known = graph_.nodes.size();
    graph_.expand(index);
    std::vector<TreeHandle> children;
    for (const Edge& edge : graph_.nodes[index].edges) {
      if (edge.link->is_back) continue;
      if (edge.to != no_node && edge.to >= known) graph_.nodes[edge.to].parent = index;
      const bool is_child = edge.to != no_node && graph_.nodes[edge.to].parent == index &&
                            std::ranges::count(children, edge.to) == 0;
      if (is_child || is_binary_) children.push_back(is_child ? edge.to : nil_handle);
    }
    if (is_binary_) children.resize(2, nil_handle);
    for (const Graft& each : grafts_) {
      if (each.parent == index) children[each.side] = each.root;
    }
    return children;
  }

  [[nodiscard]] std::optional<double> key_of(TreeHandle index) const {
    const Node& node = graph_.nodes[index];
    if (node.kind->data.empty()) return std::nullopt;
    const Value key = leaf_in(node.value, node.kind->data[0]);
    if (key.type->kind == TypeKind::real) return real_of(key);
    if (node.kind->data[0].kind != LeafKind::plain) return std::nullopt;
    return static_cast<double>(integer_of(key));
  }

  // Nothing, unless they are in the order of a search tree.
  std::optional<Keys> keys_under(TreeHandle node, int depth = 0) {
    const std::optional<double> key = key_of(node);
    if (!key || depth > 200 || !graph_.nodes[node].is_expanded) return std::nullopt;
    Keys keys{*key, *key};
    const std::vector<TreeHandle> children = children_of(node);
    for (const std::size_t side : {0, 1}) {
      if (children[side] == nil_handle) continue;
      const std::optional<Keys> below = keys_under(children[side], depth + 1);
      if (!below || (side == 0 ? below->most > *key : below->least < *key)) return std::nullopt;
      side == 0 ? keys.least = below->least : keys.most = below->most;
    }
    return keys;
  }

  bool graft(std::uint32_t root) {
    const std::optional<Keys> keys = keys_under(root);
    for (TreeHandle at = roots_[0]; keys;) {
      const double key = key_of(at).value_or(0);
      if (keys->least < key && keys->most > key) return false;
      const std::size_t side = keys->least < key ? 0 : 1;
      const TreeHandle child = children_of(at)[side];
      if (child == nil_handle) {
        grafts_.push_back({static_cast<std::uint32_t>(at), side, root});
        return true;
      }
      at = child;
    }
    return false;
  }

  [[nodiscard]] std::string label_for(std::uint32_t index) const {
    const std::uint32_t parent = graph_.nodes[index].parent;
    if (parent == no_node) return {};
    const std::vector<Edge>& edges = graph_.nodes[parent].edges;
    const auto edge = std::ranges::find(edges, index, &Edge::to);
    return edge == edges.end() ? "" : label_of(scene_.viewing.world, *edge);
  }

  void draw_edge(Easel& easel, std::uint32_t from, const Edge& edge, Rect socket,
                 const Places& places) const {
    const Node& node = graph_.nodes[from];
    if (edge.target == 0 || holds(graph_.fence(), edge.target)) return;
    const auto found = places.find(edge.to);
    if (found == places.end() && edge.to != no_node) return;
    if (edge.link->is_back && graph_.is_mirrored(from, edge)) return;
    if (edge.to == no_node || graph_.nodes[edge.to].parent != from) {
      return defer_edge(easel, scene_, node, edge, socket);
    }
    const Rect to = found->second;
    const Mark mark = scene_.viewing.marks.at(edge.pointer.address, edge.pointer.type->size);
    const Stroke stroke = stroke_for(mark, Role::muted);
    Point start = socket.centre();
    Point end{to.centre().x + std::clamp((start.x - to.centre().x) / 5, -to.w / 3, to.w / 3),
              to.y - 1};
    if (const auto passage = passages_.find(edge.to); passage != passages_.end()) {
      const Point knee = passage->second;
      easel.canvas.line(start, knee, stroke.role, stroke.width)
          .id(arrow_id, ~identity_of_edge(node, edge));
      easel.lines.push_back({start.x, start.y, knee.x - start.x, knee.y - start.y});
      start = knee;
      end.x = knee.x;
    }
    easel.arrow(start, end, stroke, identity_of_edge(node, edge));
  }

  NodeScene scene_;
  NodeGraph& graph_;
  bool is_binary_;
  NodeLook look_;
  std::vector<TreeHandle> roots_;
  std::vector<Graft> grafts_;
  std::uint32_t levels_ = 0;
  std::size_t count_ = 0;
  std::vector<std::vector<TreeHandle>> by_level_;
  std::map<std::uint32_t, Point>
      passages_;                    // of a node that has stepped down: where its arrow bends
  std::vector<TreeHandle> widest_;  // of the levels
};

}  // namespace

std::unique_ptr<NodeLayout> make_tree_layout(const NodeScene& scene) {
  return std::make_unique<TreeLayout>(scene);
}

}  // namespace cachewalk::picture
