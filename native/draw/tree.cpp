#include "draw/tree.hpp"

#include <algorithm>
#include <cmath>

#include "draw/tree_folding.hpp"

namespace cachewalk {
namespace {

using Node = TreeFolding::Node;

constexpr float stub_width = 26;  // for "99+"
constexpr float stub_height = 11;
constexpr float note_height = 20;  // over a tree whose top is left out
constexpr float lead_in = 7;       // the dashes that lead to such a top
constexpr float bar_lift = 3;      // of the line over a strip

// Where the line from the middle of `rect` towards `other` leaves it, be it round or square.
Point rim(Rect rect, Point other) {
  const auto [x, y] = rect.centre();
  const float across = (other.x - x) * 2 / rect.w;
  const float down = (other.y - y) * 2 / rect.h;
  const float norm =
      std::sqrt(std::sqrt(across * across * across * across + down * down * down * down));
  return {x + (other.x - x) / norm, y + (other.y - y) / norm};
}

std::string count_of(std::uint32_t hidden) {
  return hidden < Node::most_counted ? cat(hidden) : cat(hidden - 1, "+");
}

// What all forms share.
class Drawing {
 public:
  Drawing(Canvas& canvas, Rect area, TreeFolding& folding)
      : canvas_(canvas),
        area_(area),
        folding_(folding),
        nodes_(folding.nodes),
        options_(folding.options()) {}

  // Returns the room under a node.
  float draw() {
    folding_.choose(area_);
    Rect note;
    if (nodes_[0].folded && area_.h >= note_height + options_.lowest + level_gap) {
      note = area_.cut_top(note_height);
      if (options_.form.is_sideways()) area_.cut_left(lead_in);
      folding_.choose(area_);
    }
    if (nodes_.size() == 1) return 0;
    const std::span<const Node> shown = std::span(nodes_).subspan(1);
    std::size_t levels = std::min<std::size_t>(options_.least_levels, folding_.levels.size() - 1);
    bool folds = false;
    for (const Node& node : shown) {
      levels = std::max<std::size_t>(levels, node.level);
      folds |= node.hidden > 0;
    }
    place(static_cast<float>(levels), folds);
    if (!note.empty()) draw_note(note);
    // Heavy edges go over light ones.
    for (const bool heavy : {false, true}) {
      for (const Node& node : shown) {
        if (node.above != 0 && choose_style(node) == heavy) draw_edge(node, nodes_[node.above]);
      }
    }
    for (const Node& node : shown) {
      if (node.hidden > 0) draw_stub(node, stub_room(node));
    }
    return under_;
  }

 protected:
  ~Drawing() = default;

  virtual void place(float levels, bool folds) = 0;
  virtual void draw_edge(const Node& node, const Node& parent) = 0;
  // Where its children would be, and beside the edge to any that show.
  [[nodiscard]] virtual Rect stub_room(const Node& node) const {
    Rect room{node.rect.x, node.rect.bottom() + 1, node.rect.w, std::min(under_, stub_height + 2)};
    if (node.first == 0) return room;
    return nodes_[node.first].slot == 0 ? room.cut_right(room.w / 2) : room.cut_left(room.w / 2);
  }

  // For a tree that grows downwards. A node takes `share` of the step to the next level.
  void size_levels(float levels, float share) {
    step_ = std::floor(std::min(options_.longest_step, area_.h / levels));
    height_ = std::min(std::min(std::round(step_ * share), options_.highest), step_ - level_gap);
    height_ = std::min(std::max(height_, options_.lowest), area_.h);
    under_ = std::max(0.0F, step_ - height_);
  }

  // An edge has up to three pieces.
  void draw_piece(const Node& node, std::uint32_t piece, Point from, Point to) {
    if (style_.role == Role::none) return;
    Shape shape = canvas_.line(from, to, style_.role, style_.width);
    shape.id(tree_kind, style_.identity * 3 + piece);
    if (node.skips) shape.dashed();
  }

  Canvas& canvas_;
  Rect area_;
  TreeFolding& folding_;
  std::vector<Node>& nodes_;
  const TreeOptions& options_;
  float step_ = 0;  // from one level to the next
  float height_ = 0;
  float under_ = 0;  // the room for a stub: under a node, or to its right

 private:
  // Returns whether the edge is heavy.
  bool choose_style(const Node& node) {
    style_ = {.role = node.on_path ? Role::accent : Role::muted, .width = node.on_path ? 2.0F : 1};
    if (options_.edge_of) style_ = options_.edge_of(node);
    const bool has_strip = options_.form.kind == TreeForm::Kind::rows;
    if (style_.identity == 0) style_.identity = ~(has_strip ? node.parent : node.node);
    return style_.width > 1.5F;
  }

  // It has its count if there is room, and is a triangle otherwise.
  void draw_stub(const Node& node, Rect room) {
    const bool sideways = options_.form.is_sideways();
    const std::string count = count_of(node.hidden);
    const std::string label = cat(node.hidden < Node::most_counted ? "+" : "", count);
    const std::string tip = cat(count, node.hidden == 1 ? " more node" : " more nodes", " below");
    const float width = text_width(label, 11) + 2;
    const auto [x, y] = room.centre();
    if (width <= room.w && room.h >= stub_height) {
      canvas_.box({x - width / 2, y - stub_height / 2, width, stub_height})
          .label(label, 11, Role::muted)
          .tip(tip);
      return;
    }
    const Point apex = sideways ? Point{room.x, y} : Point{x, room.y};
    const Point one = sideways ? Point{apex.x + 6, y + 4} : Point{x + 4, apex.y + 6};
    const Point other = sideways ? Point{one.x, y - 4} : Point{x - 4, one.y};
    canvas_.polygon({apex, one, other}).fill(Role::muted, 0.5F).tip(tip);
  }

  void draw_note(Rect note) {
    const bool sideways = options_.form.is_sideways();
    std::string text = cat("and ", count_of(nodes_[0].hidden), " more");
    for (std::uint32_t top = nodes_[0].first; top != 0; top = nodes_[top].next) {
      if (!nodes_[top].skips) continue;
      const Rect rect = nodes_[top].rect;
      const Point end = sideways ? Point{rect.x, rect.centre().y} : rect.top_centre();
      canvas_.line(sideways ? Point{note.x, end.y} : Point{end.x, end.y - lead_in}, end).dashed();
      if (nodes_[nodes_[0].first].next == 0)
        text = cat(counted(nodes_[top].depth, "level"), " above");
    }
    const float spare = std::max(0.0F, note.w - text_width(text, 11));
    const Rect first = nodes_[nodes_[0].first].rect;
    const float indent = sideways ? 0 : first.centre().x - note.centre().x + spare / 2;
    canvas_.text({note.x + std::clamp(indent, 0.0F, spare), note.y + 6}, text,
                 {.size = 11, .most_width = note.w});
  }

  LinkStyle style_;  // of the edge in hand
};

class Rows final : public Drawing {
 public:
  using Drawing::Drawing;

 private:
  void place(float levels, bool /*folds*/) override {
    size_levels(levels, 0.4F);
    under_ *= under_ > 28 ? 0.64F : 0.5F;
    std::vector<std::uint32_t> row{0};
    nodes_[0].rect = {area_.x, area_.y - step_, area_.w, height_};
    while (!row.empty()) row = place_row_under(row);
  }

  // Each strip wants to be under its parent. Pushing right and pushing left both keep them apart,
  // and so does the mean of the two.
  std::vector<std::uint32_t> place_row_under(const std::vector<std::uint32_t>& parents) {
    const std::uint32_t level = nodes_[parents[0]].level + 1;
    if (level == folding_.levels.size() || folding_.levels[level].nodes == 0) return {};
    const auto [count, strips, needed] = folding_.levels[level];
    const float room = area_.w - (strips - 1) * strip_gap;
    // Lower rows gain and lose strips, which shows less if their nodes are never very wide.
    const float widest =
        parents.size() == 1 ? options_.widest : (options_.narrowest + options_.widest) / 2;
    const float pitch = std::min(std::max(widest, needed), room / count);
    const float gap = pitch >= 20 ? 2 : 1;
    std::vector<std::uint32_t> row;
    std::vector<float> shifts;  // for each node, from where it would be if all were packed left
    float x = area_.x;
    for (const std::uint32_t parent : parents) {
      const float start = x;
      for (std::uint32_t child = nodes_[parent].first; child != 0; child = nodes_[child].next) {
        nodes_[child].rect = {x + gap / 2, nodes_[parent].rect.y + step_, pitch - gap, height_};
        row.push_back(child);
        x += pitch;
      }
      const float shift = nodes_[parent].rect.centre().x - (start + x) / 2;
      while (shifts.size() < row.size()) {
        shifts.push_back(std::max(0.0F, std::min(shift, room - pitch * count)));
      }
      if (x > start) x += strip_gap;
    }
    for (auto at = shifts.begin(); at != shifts.end(); ++at) {
      nodes_[row[at - shifts.begin()]].rect.x +=
          (*std::max_element(shifts.begin(), at + 1) + *std::min_element(at, shifts.end())) / 2;
    }
    return row;
  }

  void draw_edge(const Node& node, const Node& parent) override {
    const Node* speaker = &nodes_[parent.first];
    Rect strip = speaker->rect;
    for (std::uint32_t each = parent.first; each != 0; each = nodes_[each].next) {
      strip.w = nodes_[each].rect.right() - strip.x;
      if (nodes_[each].on_path) speaker = &nodes_[each];
    }
    if (speaker != &node) return;
    const Point knee{parent.rect.centre().x, parent.rect.bottom() + under_};
    const float x = std::clamp(knee.x, strip.x + strip.w / 8, strip.right() - strip.w / 8);
    const float y = strip.y - bar_lift;
    draw_piece(node, 0, parent.rect.bottom_centre(), knee);
    draw_piece(node, 1, knee, {x, y});
    draw_piece(node, 2, {strip.x, y}, {strip.right(), y});
  }
};

class Binary final : public Drawing {
 public:
  using Drawing::Drawing;

 private:
  void place(float levels, bool folds) override {
    size_levels(levels, 0.6F);
    const auto lanes = static_cast<float>(folding_.lanes);
    const float fitted = std::max(2 * area_.w / lanes - sibling_gap, 1.0F);
    const float width = std::min(fitted, std::max(options_.widest, options_.narrowest));
    height_ = std::min(height_, std::max(width, options_.lowest));
    const float pitch = std::min(width * 1.5F, (area_.w - width) / std::max(lanes - 2, 1.0F));
    const float left = area_.centre().x - (pitch * (lanes - 2) + width) / 2;
    const float top =
        area_.centre().y - (step_ * (levels - 1) + height_ + (folds ? under_ : 0)) / 2;
    for (std::uint32_t root = nodes_[0].first; root != 0; root = nodes_[root].next, ++lane_) {
      give_lanes(nodes_[root]);
    }
    for (Node& node : nodes_) {
      node.rect = {left + node.rect.x * pitch, top + static_cast<float>(node.level - 1) * step_,
                   width, height_};
    }
  }

  // Leaves each node's lane in its rect.x.
  void give_lanes(Node& node) {
    std::uint32_t child = node.first;
    if (child != 0 && nodes_[child].slot == 0) {
      give_lanes(nodes_[child]);
      child = nodes_[child].next;
    }
    node.rect.x = static_cast<float>(lane_++);
    for (; child != 0; child = nodes_[child].next) give_lanes(nodes_[child]);
  }

  void draw_edge(const Node& node, const Node& parent) override {
    draw_piece(node, 0, rim(parent.rect, node.rect.centre()), rim(node.rect, parent.rect.centre()));
  }

  std::uint32_t lane_ = 0;  // the next to be given
};

class Sideways final : public Drawing {
 public:
  using Drawing::Drawing;

 private:
  void place(float levels, bool folds) override {
    const auto lanes = static_cast<float>(folding_.lanes);
    const float pitch = std::min(options_.highest + (listed_ ? 0 : 24), area_.h / lanes);
    height_ = std::min(pitch, std::max(options_.lowest, std::min(pitch - 12, options_.highest)));
    float gap = std::clamp(area_.w / levels * 0.14F, strip_gap, 34.0F);
    if (folds) gap = std::clamp(area_.w / levels - options_.narrowest, level_gap, 34.0F);
    const float room = area_.w + (folds ? 0 : gap);
    step_ = std::min(options_.longest_step, room / levels);
    if (listed_) {
      gap = folds ? stub_width + 4 : 0;
      const float indents = std::max(area_.w - options_.widest - gap, area_.w / 4);
      step_ = std::min(options_.longest_step, indents / levels);
    }
    under_ = gap;
    give_lanes(nodes_[0]);
    for (Node& node : nodes_) {
      const float x = area_.x + step_ * static_cast<float>(node.level - 1);
      const float middle = area_.centre().y + (node.rect.x - (lanes - 1) / 2) * pitch;
      const float wanted = listed_ ? std::min(node.width, options_.widest) : step_ - gap;
      node.rect = {x, middle - height_ / 2, std::min(wanted, area_.right() - (folds ? gap : 0) - x),
                   height_};
    }
  }

  // Leaves each node's lane in its rect.x.
  void give_lanes(Node& node) {
    if (node.level > 0 && (listed_ || node.first == 0)) node.rect.x = static_cast<float>(lane_++);
    for (std::uint32_t child = node.first; child != 0; child = nodes_[child].next) {
      give_lanes(nodes_[child]);
      if (!listed_) node.rect.x = (nodes_[node.first].rect.x + nodes_[child].rect.x) / 2;
    }
  }

  void draw_edge(const Node& node, const Node& parent) override {
    const Rect from = parent.rect;
    const float bend = parent.hidden > 0 ? sibling_gap : under_ / 2;
    const float x = listed_ ? from.x + std::min(8.0F, step_ / 2) : node.rect.x - bend;
    const Point corner{x, node.rect.centre().y};
    const Point fork{x, listed_ ? from.bottom() : from.centre().y};
    draw_piece(node, 0, {node.rect.x, corner.y}, corner);
    draw_piece(node, 1, corner, fork);
    if (!listed_) draw_piece(node, 2, fork, {from.right(), fork.y});
  }

  [[nodiscard]] Rect stub_room(const Node& node) const override {
    const float y = node.rect.centre().y + (node.first != 0 && !listed_ ? 1 : -stub_height / 2);
    return {node.rect.right() + 2, y, std::min(under_ - sibling_gap, stub_width), stub_height};
  }

  bool listed_ = options_.form.kind == TreeForm::Kind::list;
  std::uint32_t lane_ = 0;  // the next to be given
};

template <class Form>
float draw_as(Canvas& canvas, Rect area, TreeFolding& folding) {
  return Form(canvas, area, folding).draw();
}

}  // namespace

const TreeForm TreeForm::rows{Kind::rows, draw_as<Rows>};
const TreeForm TreeForm::binary{Kind::binary, draw_as<Binary>};
const TreeForm TreeForm::columns{Kind::columns, draw_as<Sideways>};
const TreeForm TreeForm::list{Kind::list, draw_as<Sideways>};

Tree::Tree(Canvas& canvas, Rect area, std::span<const TreeHandle> roots,
           const ChildrenOf& children_of, const TreeOptions& options) {
  if (area.empty()) return;
  TreeFolding folding(roots, children_of, options);
  under_ = options.form.draw(canvas, area, folding);
  places_ = std::vector<TreePlace>(folding.nodes.begin() + 1, folding.nodes.end());
}

std::optional<Rect> Tree::at(TreeHandle node) const {
  const auto place = std::ranges::find(places_, node, &TreePlace::node);
  return place == places_.end() ? std::nullopt : std::optional(place->rect);
}

}  // namespace cachewalk
