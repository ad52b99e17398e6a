// An array as the tree that it stands for. Where a level is too crowded for values, its nodes are
// specks, and only those that matter keep their size. If the levels are too many, it says which
// show.
#include <algorithm>

#include "draw/split.hpp"
#include "objects/array_exhibit.hpp"

namespace cachewalk::picture {
namespace {

constexpr float narrowest_place = 3;
constexpr float key_gap = 1;
constexpr float least_edge = 4;
constexpr float lowest_node = 16;
constexpr float speck_height = 9;
constexpr std::uint32_t most_vacant_shown = 31;
constexpr std::uint32_t most_branches = 64;

class ImplicitTree final : public ArrayExhibit {
 public:
  using ArrayExhibit::ArrayExhibit;

  void settle() override {
    const Drawing& drawing = array_.drawing;
    const auto within = [this](const Formula& formula, std::uint32_t least, std::uint32_t usual) {
      return std::clamp(array_.number(formula).value_or(usual), least, most_branches);
    };
    keys_ = drawing.is_sorted ? 1 : within(drawing.keys, 1, 1);
    branches_ = drawing.is_sorted ? 2 : within(drawing.children, 2, keys_ + 1);
    // A small tree has its places from the start, so that it keeps still as it grows.
    const std::uint32_t room = series_.count - array_.first;
    size_ = room <= most_vacant_shown && !drawing.is_sorted ? room : array_.count;
    for (Place place = root(); exists(place); place = child(place, 0)) ++levels_;
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point node = node_size(scale);
    float across = node.x + 4;
    for (std::uint32_t level = 1; level < levels_; ++level) across *= static_cast<float>(spread());
    const auto edges = static_cast<float>(std::max(levels_, 1U) - 1);
    const float top = has_tags_ ? 4 : 0;
    const float least = std::max(node.y + std::min(edges, 4.0F) * (node.y + least_edge),
                                 lowest_node + std::min(edges, 7.0F) * (lowest_node + least_edge));
    return {std::min(width, std::max(across * 1.7F, 160.0F)),
            top + node.y + std::min(edges, 11.0F) * (node.y + (levels_ > 4 ? 11 : 22) * scale),
            top + least, across > width && scale > 1};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Extent wish = measure(area.w, scale);
    area = area.inset((area.w - wish.width) / 2, 0);
    area.cut_top(has_tags_ ? 4 : 0);
    Point size = node_size(scale);
    const float pitch = (area.h + least_edge) / static_cast<float>(std::max(levels_, 1U));
    size.y = std::clamp(std::floor(pitch - least_edge), lowest_node, size.y);
    door = Rect{area.centre().x - size.x / 2, area.y, size.x, size.y};
    if (levels_ == 0) return (void)easel.cell(*door, {}, {.identity = identity}, "").dashed();
    const std::uint32_t shown =
        std::min(levels_, fitting(area.h + least_edge + 0.5F, size.y + least_edge));
    const float step = std::min((area.h - size.y) / static_cast<float>(std::max(shown, 2U) - 1),
                                size.y + 44 * scale);
    const std::vector<Place> path = path_to_focus();
    const std::size_t above = path.size() - std::min<std::size_t>(path.size(), shown);
    if (shown < levels_) {
      easel
          .write({area.x, area.y + size.y / 2},
                 cat("levels ", above + 1, " to ", above + shown, " of ", levels_),
                 {.size = 11, .most_width = (area.w - size.x) / 2 - 4})
          .id(words_id, ~identity);
    }
    std::vector<Place> level{path[above]};
    level[0].left = area.x;
    level[0].width = area.w;
    for (std::uint32_t depth = 0; depth < shown; ++depth) {
      const Rect band{area.x, area.y + static_cast<float>(depth) * step, area.w, size.y};
      draw_level(easel, band, level, scale);
      level = children_of(level);
    }
  }

 private:
  // A node. In a sorted array, it is the middle of the elements from `number` to `end`.
  struct Place {
    std::uint64_t number = 0;
    std::uint64_t end = 0;
    float left = 0;
    float width = 0;
    std::optional<Point> above;  // where its edge begins
    bool follows_path = false;   // its parent matters
    Rect rect;
    bool matters = false;
  };

  [[nodiscard]] Place root() const { return {0, size_}; }
  // Under the root of two levels, only the children that exist take room.
  [[nodiscard]] std::uint32_t spread() const {
    return levels_ == 2 && keys_ > 1 ? (size_ - 1) / keys_ : branches_;
  }

  [[nodiscard]] std::uint64_t offset_of(const Place& place) const {
    return array_.drawing.is_sorted ? (place.number + place.end) / 2 : place.number * keys_;
  }
  [[nodiscard]] std::uint32_t index_of(const Place& place) const {
    return array_.first + static_cast<std::uint32_t>(offset_of(place));
  }
  [[nodiscard]] std::uint32_t keys_in(const Place& place) const {
    return std::min(keys_, size_ - static_cast<std::uint32_t>(offset_of(place)));
  }
  [[nodiscard]] bool exists(const Place& place) const {
    return array_.drawing.is_sorted ? place.number < place.end : offset_of(place) < size_;
  }

  [[nodiscard]] Place child(const Place& parent, std::uint32_t which) const {
    if (!array_.drawing.is_sorted) return {parent.number * branches_ + which + 1};
    const std::uint64_t middle = offset_of(parent);
    return which == 0 ? Place{parent.number, middle} : Place{middle + 1, parent.end};
  }

  [[nodiscard]] bool leads_to(const Place& place, std::uint32_t index) const {
    if (index - array_.first >= size_) return false;
    std::uint64_t number = index - array_.first;
    if (array_.drawing.is_sorted) return number >= place.number && number < place.end;
    for (number /= keys_; number > place.number;) number = (number - 1) / branches_;
    return number == place.number;
  }

  // From the root to the first focus.
  [[nodiscard]] std::vector<Place> path_to_focus() const {
    std::vector<Place> path{root()};
    for (std::uint32_t which = 0; which < branches_ && !foci_.empty(); ++which) {
      const Place next = child(path.back(), which);
      if (!exists(next) || !leads_to(next, foci_[0])) continue;
      path.push_back(next);
      which = ~0U;
    }
    return path;
  }

  [[nodiscard]] bool is_on_path(const Place& place) const {
    for (std::uint32_t key = 0; key < keys_in(place); ++key) {
      if (matters(index_of(place) + key)) return true;
    }
    return fresh_ > 0 && !viewing_.options.shows_footprints && leads_to(place, foci_[0]);
  }

  [[nodiscard]] Point node_size(float scale) const {
    const Point cell = cell_size(scale);
    return {(cell.x + key_gap) * static_cast<float>(keys_) - key_gap, cell.y};
  }

  [[nodiscard]] std::vector<Place> children_of(const std::vector<Place>& level) const {
    std::vector<Place> below;
    for (const Place& parent : level) {
      const float width = parent.width / static_cast<float>(spread());
      for (std::uint32_t which = 0; which < spread(); ++which) {
        Place place = child(parent, which);
        if (!exists(place)) continue;
        const bool is_sought = fresh_ > 0 && leads_to(place, foci_[0]);
        if (width < narrowest_place && !is_sought && !(parent.matters && is_on_path(place)))
          continue;
        place.left = parent.left + width * static_cast<float>(which);
        place.width = width;
        // Between two keys, where the child's own keys belong.
        const float share = branches_ > 2 && keys_ > 1
                                ? static_cast<float>(which) / static_cast<float>(keys_)
                                : 0.5F;
        if (!parent.rect.empty()) {
          place.above = {parent.rect.x + parent.rect.w * std::min(share, 1.0F),
                         parent.rect.bottom()};
        }
        place.follows_path = parent.matters;
        below.push_back(place);
      }
    }
    return below;
  }

  // Those that matter come first, and may take their neighbours' room.
  std::vector<Rect> place_large(Rect band, std::vector<Place>& level, float scale) const {
    const float whole = std::min(node_size(scale).x, band.w);
    const float least = std::min(node_size(0.85F).x - 4 * static_cast<float>(keys_), whole);
    std::vector<Rect> large;
    for (Place& place : level) {
      place.matters = is_on_path(place);
      const bool has_room = place.width - 2 >= least;
      if (!has_room && !place.matters) continue;
      const float width = (has_room ? std::min(whole, place.width - 2) : whole) *
                          static_cast<float>(keys_in(place)) / static_cast<float>(keys_);
      const float x = place.left + (place.width - width) / 2;
      const Rect rect{std::clamp(x, band.x, band.right() - width), band.y, width, band.h};
      if (!large.empty() && rect.x < large.back().right()) continue;
      large.push_back(place.rect = rect);
    }
    return large;
  }

  void draw_level(Easel& easel, Rect band, std::vector<Place>& level, float scale) const {
    const std::vector<Rect> large = place_large(band, level, scale);
    const Rect specks = band.inset(0, (band.h - speck_height) / 2);
    if (level.empty() || level[0].width < narrowest_place) {
      easel.canvas.box(specks).fill(Role::muted, 0.12F);
    }
    for (Place& place : level) {
      const bool is_large = !place.rect.empty();
      if (!is_large) {
        const float width = std::min(place.width - std::min(3.0F, place.width / 4),
                                     speck_height * static_cast<float>(keys_in(place)));
        place.rect = {place.left + (place.width - width) / 2, specks.y, width, specks.h};
        const auto covers = [&](Rect each) {
          return each.x - 1 < place.rect.right() && place.rect.x < each.right() + 1;
        };
        if (std::ranges::any_of(large, covers)) {
          place.rect = {};
          continue;
        }
        draw_speck(easel, place.rect, index_of(place), keys_in(place));
      }
      draw_edge(easel, place);
      Rect row = place.rect;
      const float pitch = (row.w + key_gap) / static_cast<float>(keys_in(place));
      for (std::uint32_t key = 0; is_large && key < keys_in(place); ++key) {
        Rect cell = row.cut_left(pitch);
        cell.w -= key_gap;
        draw_element(easel, cell, index_of(place) + key, scale);
      }
    }
  }

  void draw_edge(Easel& easel, const Place& place) const {
    if (!place.above) return;
    const Point from = *place.above;
    const Point to = place.rect.top_centre();
    Shape edge = easel.canvas.line(from, to).id(arrow_id, blend(identity, index_of(place)));
    if (place.matters && place.follows_path) {
      edge.stroke(Role::ink, 2);
      easel.lines.push_back({from.x, from.y, to.x - from.x, to.y - from.y});
    } else {
      edge.stroke(Role::muted, 1, array_.is_used(index_of(place)) ? 0.45F : 0.18F);
    }
  }

  std::uint32_t keys_ = 1;  // in a node
  std::uint32_t branches_ = 2;
  std::uint32_t size_ = 0;  // the elements that have a place
  std::uint32_t levels_ = 0;
};

}  // namespace

std::unique_ptr<Exhibit> make_implicit_tree(Viewing& viewing, const DirectedArray& array,
                                            std::string_view colour_name, bool is_echo) {
  return std::make_unique<ImplicitTree>(viewing, array, colour_name, is_echo);
}

}  // namespace cachewalk::picture
