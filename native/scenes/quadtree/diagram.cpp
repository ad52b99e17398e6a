// The tree as a diagram: a row for each depth, with siblings side by side in one strip. Where a row
// has no room for every strip, those on the way to the step's node come first and the rest fold.
#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"
#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

constexpr float strip_gap = 8;

struct Tile {
  std::uint32_t node;
  Rect rect;
  bool unfolded = false;
};

class Diagram {
 public:
  Diagram(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned)
      : canvas_(canvas), frame_(frame), tree_(tree), pinned_(pinned) {
    const std::uint32_t focus = pinned != no_index ? pinned : tree.current;
    for (std::uint32_t at = focus; at != no_index; at = tree.nodes[at].parent) {
      trail_.insert(trail_.begin(), at);
    }
    frame_.cut_top(4);
    std::uint32_t depth = tree.depth;
    if (folds_idle()) {
      depth = std::max(3U, pinned != no_index ? tree.nodes[pinned].depth + 1U : 0);
      for (const SeenNode& node : tree.nodes) {
        if (node.verdict < Verdict::untested) depth = std::max<std::uint32_t>(depth, node.depth);
      }
    }
    levels_ = std::min(depth, tree.depth) + 1;
    rows_ = std::min(levels_, std::max(2U, fitting(frame_.h, 27)));
    pitch_ = std::min(104.0F, frame_.h / static_cast<float>(std::max(rows_, 2U)));
    height_ = std::clamp(std::round(pitch_ * 0.4F), 14.0F, 28.0F);
    if (frame_.w >= 260) depths_ = frame_.cut_left(18);
  }

  void draw() {
    // A trail that is longer than the rows loses its upper end.
    const std::size_t skipped = trail_.size() >= rows_ ? trail_.size() + 1 - rows_ : 0;
    const std::uint32_t top =
        trail_.empty() ? 0 : trail_[std::min<std::size_t>(skipped, levels_ - rows_)];
    const float width = std::max(42.0F, least_width(tree_.nodes[top].count) + 6);
    std::vector<Tile> row{{top, {frame_.centre().x - width / 2, frame_.y, width, height_}}};
    for (std::uint32_t drawn = 1; !row.empty(); ++drawn) {
      std::vector<Tile> below = drawn < rows_ ? lay_out_below(row) : std::vector<Tile>();
      if (depths_.w > 0) {
        const std::string name = cat(drawn == 1 ? "depth " : "", tree_.nodes[row[0].node].depth);
        canvas_.text({depths_.x + 4, row[0].rect.centre().y}, name, {.size = 11});
      }
      for (const Tile& tile : row) draw_tile(tile, row.size() == 1);
      row = std::move(below);
    }
  }

 private:
  static float least_width(std::uint32_t count) {
    return std::max(13.0F, text_width(compact(count), 11, true) + (count > 99 ? 7.0F : 4.0F));
  }

  // In all but a small tree, what a query never entered stays folded.
  [[nodiscard]] bool folds_idle() const { return tree_.search->fresh && tree_.nodes.size() > 45; }

  [[nodiscard]] bool on_trail(std::uint32_t node) const {
    const std::size_t depth = tree_.nodes[node].depth;
    return depth < trail_.size() && trail_[depth] == node;
  }

  [[nodiscard]] std::uint64_t importance(std::uint32_t index) const {
    const SeenNode& node = tree_.nodes[index];
    const std::uint64_t rank = on_trail(index) ? 2 : std::uint64_t{node.verdict == Verdict::opened};
    return rank << 32 | node.count;
  }

  std::vector<Tile> lay_out_below(std::vector<Tile>& row) {
    const auto parts = static_cast<float>(tree_.parts());
    std::vector<Tile*> parents;
    std::uint32_t largest = 0;
    for (Tile& tile : row) {
      const std::uint32_t first = tree_.nodes[tile.node].children;
      const bool idle = folds_idle() && tree_.nodes[tile.node].verdict != Verdict::opened;
      if (first == 0 || (idle && (pinned_ == no_index || !on_trail(tile.node)))) continue;
      parents.push_back(&tile);
      for (std::uint32_t i = 0; i < tree_.parts(); ++i) {
        largest = std::max(largest, tree_.nodes[first + i].count);
      }
    }
    const float room = frame_.w + strip_gap;
    while (parents.size() > fitting(room, least_width(largest) * parts + strip_gap)) {
      parents.erase(std::ranges::min_element(
          parents, {}, [this](const Tile* tile) { return importance(tile->node); }));
    }
    const auto strips = static_cast<float>(std::max<std::size_t>(parents.size(), 1));
    const float roomiest = row.size() == 1 ? 76 : 40;
    const float width = std::floor(std::min(roomiest, (room / strips - strip_gap) / parts));
    const float stride = width * parts + strip_gap;

    // Each strip wants to be under its parent. Pushing right and pushing left both keep them apart,
    // and so does the mean of the two.
    std::vector<float> wanted;
    for (const Tile* parent : parents) {
      const auto before = static_cast<float>(wanted.size());
      const float at = parent->rect.centre().x - width * parts / 2 - before * stride;
      wanted.push_back(std::max(frame_.x, std::min(at, frame_.x + room - strips * stride)));
    }
    std::vector<Tile> below;
    for (auto at = wanted.begin(); at != wanted.end(); ++at) {
      const float packed =
          (*std::max_element(wanted.begin(), at + 1) + *std::min_element(at, wanted.end())) / 2;
      const auto index = static_cast<std::size_t>(at - wanted.begin());
      Tile& parent = *parents[index];
      const Rect strip{std::round(packed + static_cast<float>(index) * stride),
                       parent.rect.y + std::floor(pitch_), width * parts, height_};
      parent.unfolded = true;
      draw_branch(parent, strip);
      for (std::uint32_t part = 0; part < tree_.parts(); ++part) {
        const float gap = width >= 20 ? 1 : 0.5F;
        below.push_back({tree_.nodes[parent.node].children + part,
                         {strip.x + static_cast<float>(part) * width + gap, strip.y,
                          width - 2 * gap, height_}});
      }
    }
    return below;
  }

  // Under a node there is room for its items, and then for the branches to slant.
  [[nodiscard]] float item_room() const {
    return (pitch_ - height_) * (pitch_ > 48 ? 0.64F : 0.5F);
  }

  void draw_branch(const Tile& parent, Rect strip) {
    const SeenNode& node = tree_.nodes[parent.node];
    const bool taken = on_trail(parent.node) && trail_.back() != parent.node;
    const bool idle = tree_.search->fresh && node.verdict != Verdict::opened;
    const Role role = taken ? Role::accent : idle ? Role::line : Role::field3;
    const float weight = taken ? 1.8F : 1.1F;
    const Point start = parent.rect.bottom_centre();
    const Point knee{start.x, start.y + item_room()};
    const float y = strip.y - 3;
    const Point end{std::clamp(start.x, strip.x + strip.w / 8, strip.right() - strip.w / 8), y};
    canvas_.line(start, knee, role, weight).id(branch, node.path * 3);
    canvas_.line(knee, end, role, weight).id(branch, node.path * 3 + 1);
    canvas_.line({strip.x + 1, y}, {strip.right() - 1, y}, role, weight)
        .id(branch, node.path * 3 + 2);
  }

  void draw_tile(const Tile& tile, bool alone) {
    const SeenNode& node = tree_.nodes[tile.node];
    const Rect rect = tile.rect;
    Shape shape = canvas_.box(rect).id(node_tile, node.path);
    Role ink = node.count == 0 ? Role::muted : Role::ink;
    if (node.verdict == Verdict::rejected) {
      shape.fill(Role::muted, 0.35F).hatched().stroke(Role::muted);
    } else if (node.verdict == Verdict::accepted) {
      shape.fill(Role::good, 0.28F).stroke(Role::good, 1.5F);
    } else if (tree_.search->fresh && node.verdict != Verdict::opened) {
      shape.fill(Role::paper).stroke(Role::line);
      ink = Role::muted;
    } else if (node.children != 0 || node.verdict == Verdict::opened) {
      shape.tile(Role::field3);
    } else {
      shape.fill(Role::paper).stroke(Role::field7, 1, node.count == 0 ? 0.45F : 1);
    }
    if (tile.node == tree_.current) shape.current();
    if (tile.node == pinned_) shape.stroke(Role::ink, 2);
    const bool tight = node.count >= 1000 && rect.w + 2 < least_width(node.count);
    const std::string count = tight ? cat((node.count + 500) / 1000, "k") : compact(node.count);
    if (text_width(count, 11, true) < rect.w - (rect.w > 24 ? 4.0F : 1.0F))
      shape.mono().label(count, 13, ink);
    shape.at_bytes(node.place, tree_.node_bytes)
        .tip(node_tip(tree_, node))
        .picks(first_node + tile.node);
    if (node.depth > 0 && tree_.dimensions == 2 && rect.w >= text_width(count, 13, true) + 48) {
      const std::string corner =
          cat((node.part & 2) != 0 ? "N" : "S", (node.part & 1) != 0 ? "E" : "W");
      canvas_.text({rect.x + 4, rect.centre().y}, corner, {.size = 11}).id(node_tile, ~node.path);
    }
    if (node.children != 0 && !tile.unfolded) {
      const auto [x, y] = rect.bottom_centre();
      canvas_.polygon({{x, y + 1}, {x + 4.5F, y + 7}, {x - 4.5F, y + 7}})
          .fill(Role::muted, 0.5F)
          .tip("Folded. Click the node to see what is below it.");
    } else {
      draw_items(node, rect, alone);
    }
  }

  // A node's own list: under it, or beside it if it has the row to itself.
  void draw_items(const SeenNode& node, Rect tile, bool alone) {
    const Rect room =
        alone ? Rect{tile.right() + 6, tile.y, frame_.right() - tile.right() - 6, tile.h}
              : Rect{tile.x, tile.bottom() + 2, tile.w + 1, item_room()};
    const auto slots = [&room](float size) {
      return fitting(room.w, size) * fitting(room.h, size);
    };
    const std::uint32_t crowd = std::max(node.own, std::min(tree_.limits.capacity, 4U));
    const bool named =
        std::min(room.w, room.h) >= 18 && slots(18) >= crowd && tree_.items.size() < 100;
    const float size = named ? 18.0F : room.w >= 26 && room.h >= 8 ? 6.5F : 4.5F;
    const std::uint32_t shown = node.own > slots(size) ? slots(size) - 1 : node.own;
    const std::uint32_t columns = std::min(fitting(room.w, size), std::max(node.own, 1U));
    const float left = alone ? room.x : tile.centre().x - static_cast<float>(columns) * size / 2;
    const float top = alone && columns == node.own ? tile.centre().y - size / 2 : room.y;
    for (std::uint32_t i = 0; i < std::min(node.own, shown + 1); ++i) {
      const std::uint32_t line = i / columns;
      const Point at{left + (static_cast<float>(i % columns) + 0.5F) * size,
                     top + (static_cast<float>(line) + 0.5F) * size};
      if (i == shown) {
        canvas_.line({at.x - 2, at.y}, {at.x + 2, at.y})
            .tip(cat(grouped(node.own - shown), " more"));
        canvas_.line({at.x, at.y - 2}, {at.x, at.y + 2});
        break;
      }
      // The list has its newest item first.
      const SeenItem& item = tree_.items[node.first_item + (shown == node.own ? shown - 1 - i : i)];
      Shape chip = canvas_.circle(at, size / 2 - 0.6F).id(item_chip, item.id);
      if (!is_point(item.shape)) chip.radius(named ? 3 : 0.5F);
      if (named) {
        const Role role = item.fate == Fate::found      ? Role::good
                          : item.fate == Fate::untested ? Role::field7
                                                        : Role::field0;
        chip.fill(Role::paper)
            .stroke(role, item.fate == Fate::found ? 2 : 1)
            .mono()
            .label(item.id, 11, role);
      } else {
        paint_item(chip, item.fate);
      }
      if (item.id == tree_.subject.id) chip.current();
      chip.at_bytes(item.place, tree_.item_bytes)
          .tip(item_tip(tree_, item))
          .click(cat("remove ", item.id));
    }
  }

  Canvas& canvas_;
  Rect frame_;
  Rect depths_;
  const TreeView& tree_;
  std::uint32_t pinned_;
  std::vector<std::uint32_t> trail_;  // from the root to the node in focus
  std::uint32_t levels_ = 1;          // that are worth showing
  std::uint32_t rows_ = 1;            // that fit
  float pitch_ = 0;
  float height_ = 0;
};

}  // namespace

void draw_diagram(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned) {
  Diagram(canvas, frame, tree, pinned).draw();
}

}  // namespace cachewalk::tree_scene
