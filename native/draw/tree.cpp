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

class TreeDrawing {
 public:
  TreeDrawing(Canvas& canvas, Rect area, TreeFolding& folding, const TreeOptions& options)
      : canvas_(canvas), area_(area), folding_(folding), nodes_(folding.nodes), options_(options) {}

  // Returns the room under a node.
  float draw() {
    folding_.choose(area_);
    Rect note;
    if (nodes_[0].folded && area_.h >= note_height + options_.lowest + level_gap) {
      note = area_.cut_top(note_height);
      if (is_sideways(options_.form)) area_.cut_left(lead_in);
      folding_.choose(area_);
    }
    if (nodes_.size() == 1) return 0;
    place();
    if (!note.empty()) draw_note(note);
    // Heavy edges go over light ones.
    for (const bool heavy : {false, true}) {
      for (const Node& node : nodes_) draw_edge(node, heavy);
    }
    for (const Node& node : nodes_) {
      if (node.level > 0 && node.hidden > 0) draw_stub(node);
    }
    return under_;
  }

 private:
  void place() {
    std::uint32_t deepest =
        std::min<std::size_t>(options_.least_levels, folding_.levels.size() - 1);
    bool folds = false;
    for (const Node& node : nodes_) {
      deepest = std::max(deepest, node.level);
      folds |= node.level > 0 && node.hidden > 0;
    }
    const auto levels = static_cast<float>(deepest);
    if (is_sideways(options_.form)) return place_sideways(levels, folds);
    step_ = std::floor(std::min(options_.longest_step, area_.h / levels));
    const bool binary = options_.form == TreeForm::binary;
    const float wanted = std::round(step_ * (binary ? 0.6F : 0.4F));
    height_ = std::min(std::min(wanted, options_.highest), step_ - level_gap);
    height_ = std::min(std::max(height_, options_.lowest), area_.h);
    under_ = std::max(0.0F, step_ - height_);
    if (binary) return place_binary(levels, folds);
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
    const float pitch = std::min(std::max(options_.widest, needed), room / count);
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

  void place_binary(float levels, bool folds) {
    const auto lanes = static_cast<float>(folding_.lanes);
    const float fitted = std::max(2 * area_.w / lanes - sibling_gap, 1.0F);
    const float width = std::min(fitted, std::max(options_.widest, options_.narrowest));
    height_ = std::min(height_, std::max(width, options_.lowest));
    const float pitch = std::min(width * 1.5F, (area_.w - width) / std::max(lanes - 2, 1.0F));
    const float left = area_.centre().x - (pitch * (lanes - 2) + width) / 2;
    const float top =
        area_.centre().y - (step_ * (levels - 1) + height_ + (folds ? under_ : 0)) / 2;
    give_lanes(0);
    for (Node& node : nodes_) {
      node.rect = {left + node.rect.x * pitch, top + static_cast<float>(node.level - 1) * step_,
                   width, height_};
    }
  }

  void place_sideways(float levels, bool folds) {
    const bool listed = options_.form == TreeForm::list;
    const auto lanes = static_cast<float>(folding_.lanes);
    const float pitch = std::min(options_.highest + (listed ? 0 : 24), area_.h / lanes);
    height_ = std::min(pitch, std::max(options_.lowest, std::min(pitch - 12, options_.highest)));
    float gap = std::clamp(area_.w / levels * 0.14F, strip_gap, 34.0F);
    if (folds) gap = std::clamp(area_.w / levels - options_.narrowest, level_gap, 34.0F);
    const float room = area_.w + (folds ? 0 : gap);
    step_ = std::min(options_.longest_step, room / levels);
    if (listed) {
      gap = folds ? stub_width + 4 : 0;
      const float indents = std::max(area_.w - options_.widest - gap, area_.w / 4);
      step_ = std::min(options_.longest_step, indents / levels);
    }
    under_ = gap;
    give_lanes(0);
    for (Node& node : nodes_) {
      const float x = area_.x + step_ * static_cast<float>(node.level - 1);
      const float middle = area_.centre().y + (node.rect.x - (lanes - 1) / 2) * pitch;
      const float wanted = listed ? std::min(node.width, options_.widest) : step_ - gap;
      node.rect = {x, middle - height_ / 2, std::min(wanted, area_.right() - gap * folds - x),
                   height_};
    }
  }

  // Leaves each node's lane in its rect.x.
  void give_lanes(std::uint32_t index) {
    Node& node = nodes_[index];
    const TreeForm form = options_.form;
    std::uint32_t child = node.first;
    if (index > 0 && form == TreeForm::binary && child != 0 && nodes_[child].slot == 0) {
      give_lanes(child);
      child = nodes_[child].next;
    }
    const bool centred = form == TreeForm::columns && child != 0;
    if (index > 0 && !centred) node.rect.x = lane_++;
    for (; child != 0; child = nodes_[child].next) {
      give_lanes(child);
      if (centred) node.rect.x = (nodes_[node.first].rect.x + nodes_[child].rect.x) / 2;
      if (index == 0 && form == TreeForm::binary) ++lane_;
    }
  }

  void draw_edge(const Node& node, bool heavy) {
    if (node.above == 0) return;
    const Node& parent = nodes_[node.above];
    const bool has_strip = options_.form == TreeForm::rows;
    const Node* speaker = &nodes_[parent.first];
    Rect strip = speaker->rect;
    for (std::uint32_t each = parent.first; has_strip && each != 0; each = nodes_[each].next) {
      strip.w = nodes_[each].rect.right() - strip.x;
      if (nodes_[each].on_path) speaker = &nodes_[each];
    }
    if (has_strip && speaker != &node) return;
    LinkStyle style{.role = node.on_path ? Role::accent : Role::muted,
                    .width = node.on_path ? 2.0F : 1};
    if (options_.edge_of) style = options_.edge_of(node);
    if ((style.width > 1.5F) != heavy) return;
    if (style.identity == 0) style.identity = ~(has_strip ? node.parent : node.node);
    std::uint32_t piece = 0;
    const auto line = [&](Point from, Point to) {
      Shape shape = canvas_.line(from, to, style.role, style.width);
      shape.id(tree_kind, style.identity * 3 + piece++);
      if (node.skips) shape.dashed();
    };
    const Rect from = parent.rect;
    const Rect to = node.rect;
    if (options_.form == TreeForm::binary)
      return line(rim(from, to.centre()), rim(to, from.centre()));
    if (has_strip) {
      const Point knee{from.centre().x, from.bottom() + under_};
      const float y = strip.y - bar_lift;
      line(from.bottom_centre(), knee);
      line(knee, {std::clamp(knee.x, strip.x + strip.w / 8, strip.right() - strip.w / 8), y});
      return line({strip.x, y}, {strip.right(), y});
    }
    const bool listed = options_.form == TreeForm::list;
    const float bend = parent.hidden > 0 ? sibling_gap : under_ / 2;
    const Point corner{listed ? from.x + std::min(8.0F, step_ / 2) : to.x - bend, to.centre().y};
    const Point fork{corner.x, listed ? from.bottom() : from.centre().y};
    line({to.x, corner.y}, corner);
    line(corner, fork);
    if (!listed) line(fork, {from.right(), fork.y});
  }

  // Where its children would be, and beside the edge to any that show. It has its count if there is
  // room, and is a triangle otherwise.
  void draw_stub(const Node& node) {
    const bool sideways = is_sideways(options_.form);
    const bool beside = node.first != 0 && options_.form != TreeForm::list;
    const Rect rect = node.rect;
    Rect room{rect.x, rect.bottom() + 1, rect.w, std::min(under_, stub_height + 2)};
    if (sideways) {
      const float y = rect.centre().y + (beside ? 1 : -stub_height / 2);
      room = {rect.right() + 2, y, std::min(under_ - sibling_gap, stub_width), stub_height};
    } else if (beside) {
      room = nodes_[node.first].slot == 0 ? room.cut_right(rect.w / 2) : room.cut_left(rect.w / 2);
    }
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
    const bool sideways = is_sideways(options_.form);
    std::string text = cat("and ", count_of(nodes_[0].hidden), " more");
    for (std::uint32_t top = nodes_[0].first; top != 0; top = nodes_[top].next) {
      if (!nodes_[top].skips) continue;
      const Rect rect = nodes_[top].rect;
      const Point end = sideways ? Point{rect.x, rect.centre().y} : rect.top_centre();
      canvas_.line(sideways ? Point{note.x, end.y} : Point{end.x, end.y - lead_in}, end).dashed();
      if (has_one_top()) text = cat(counted(nodes_[top].depth, "level"), " above");
    }
    const float spare = std::max(0.0F, note.w - text_width(text, 11));
    const Rect first = nodes_[nodes_[0].first].rect;
    const float indent = sideways ? 0 : first.centre().x - note.centre().x + spare / 2;
    canvas_.text({note.x + std::clamp(indent, 0.0F, spare), note.y + 6}, text,
                 {.size = 11, .most_width = note.w});
  }

  [[nodiscard]] bool has_one_top() const { return nodes_[nodes_[0].first].next == 0; }

  Canvas& canvas_;
  Rect area_;
  TreeFolding& folding_;
  std::vector<Node>& nodes_;
  const TreeOptions& options_;
  float step_ = 0;  // from one level to the next
  float height_ = 0;
  float under_ = 0;  // the room for a stub: under a node, or to its right
  float lane_ = 0;   // the next to be given
};

}  // namespace

Tree::Tree(Canvas& canvas, Rect area, std::span<const TreeHandle> roots,
           const ChildrenOf& children_of, const TreeOptions& options)
    : canvas_(&canvas) {
  if (area.empty()) return;
  TreeFolding folding(roots, children_of, options);
  under_ = TreeDrawing(canvas, area, folding, options).draw();
  places_ = std::vector<TreePlace>(folding.nodes.begin() + 1, folding.nodes.end());
}

std::optional<Rect> Tree::at(TreeHandle node) const {
  const auto place = std::ranges::find(places_, node, &TreePlace::node);
  return place == places_.end() ? std::nullopt : std::optional(place->rect);
}

void Tree::cursor(TreeHandle node, Role role, std::uint32_t which) const {
  if (const std::optional<Rect> rect = at(node)) draw_cursor(*canvas_, *rect, role, which);
}

}  // namespace cachewalk
