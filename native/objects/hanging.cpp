#include "objects/hanging.hpp"

#include <algorithm>
#include <tuple>

namespace cachewalk::picture {
namespace {

constexpr float scales[] = {1.6F, 1.35F, 1.15F, 1, 0.85F};
constexpr float smallest_scale = 0.85F;
constexpr float shelf_gap = 10;
constexpr float most_shelf_air = 26;
constexpr float neighbour_gap = 24;
constexpr float footnote_height = 16;
constexpr std::size_t most_hung = 20;
// With less of what they ask for, the exhibits do better without the least important one.
constexpr float least_share = 0.45F;

float heading_height_of(const Exhibit& exhibit) {
  return exhibit_heading_height + (exhibit.alert.empty() ? 0 : alert_height);
}

struct Shelf {
  std::vector<std::pair<Exhibit*, Extent>> exhibits;  // their extents include their headings
  float width = -neighbour_gap;
  float height = 0;
  float least_height = 0;
  bool is_folded = false;
};

struct Shelving {
  float scale = 1;
  std::vector<Shelf> shelves;
  float height = -shelf_gap;
  float least_height = -shelf_gap;
  std::size_t folded = 0;
  bool wraps = false;
  bool has_squares = false;
};

Shelving shelve(const std::vector<Exhibit*>& exhibits, float width, float scale, bool shares) {
  Shelving all{scale};
  for (Exhibit* const exhibit : exhibits) {
    Extent extent = exhibit->measure(width, scale);
    extent.least_height =
        std::min(extent.least_height, extent.height) + heading_height_of(*exhibit);
    extent.height += heading_height_of(*exhibit);
    // Its heading needs some room too, though it may lose its end.
    const float words =
        text_width(exhibit->name, 12.5F) + std::min(text_width(exhibit->detail, 11), 90.0F) + 10;
    if (!extent.is_square)
      extent.width = std::max({extent.width, words, text_width(exhibit->alert, 11)});
    extent.width = std::min(extent.width, width);
    if (all.shelves.empty() || !shares ||
        all.shelves.back().width + neighbour_gap + extent.width > width) {
      all.shelves.emplace_back();
    }
    Shelf& shelf = all.shelves.back();
    shelf.exhibits.emplace_back(exhibit, extent);
    shelf.width += neighbour_gap + extent.width;
    shelf.height = std::max(shelf.height, extent.height);
    shelf.least_height = std::max(shelf.least_height, extent.least_height);
    shelf.is_folded |= extent.is_folded;
    all.folded += extent.is_folded ? 1 : 0;
    all.wraps |= extent.wraps;
    all.has_squares |= extent.is_square;
  }
  for (const Shelf& shelf : all.shelves) {
    all.height += shelf.height + shelf_gap;
    all.least_height += shelf.least_height + shelf_gap;
  }
  return all;
}

// The largest scale at which all that can be whole is whole.
Shelving best_shelving(const std::vector<Exhibit*>& exhibits, Rect area) {
  Shelving tightest = shelve(exhibits, area.w, smallest_scale, true);
  for (const float scale : scales) {
    if (scale > 1 && (tightest.folded > 0 || area.w < 290 * scale)) continue;
    for (const bool shares : {false, true}) {
      // One under another they get straight arrows, which is worth more than a large scale.
      if (shares ? scale > 1 : tightest.has_squares) continue;
      Shelving each = shelve(exhibits, area.w, scale, shares);
      const bool is_whole = each.folded <= tightest.folded && (scale <= 1 || !each.wraps);
      if (is_whole && each.height <= area.h &&
          (scale == smallest_scale || tightest.folded == 0 || each.height * 1.6F < area.h))
        return each;
    }
  }
  return tightest;
}

// The greatest is left out first.
auto dispensability(const Exhibit* exhibit, std::size_t fresh_rank) {
  const bool is_subject = exhibit->rank == fresh_rank && fresh_rank != Exhibit::unranked;
  return std::tuple(!is_subject, exhibit->alert.empty(), exhibit->is_minor,
                    exhibit->rank == Exhibit::unranked && !exhibit->is_near, exhibit->rank,
                    ~exhibit->order);
}

void place_shelves(const Shelving& shelving, Rect area, bool is_from_top, Hanging& hanging) {
  const auto count = static_cast<float>(shelving.shelves.size());
  const auto hungry =
      static_cast<float>(std::ranges::count_if(shelving.shelves, &Shelf::is_folded));
  const float spare = std::max(0.0F, area.h - shelving.height);
  const bool is_spread = hungry == 0 && !is_from_top;
  const float air = is_spread ? std::min(most_shelf_air, spare / count) : 0;
  if (is_spread) area.cut_top(std::min((spare - air * (count - 1)) / 3, 70.0F));
  // What is short goes first to those that then show all, the smallest first.
  float left = area.h - shelving.least_height;
  std::vector<float> heights;
  std::vector<std::size_t> waiting;
  for (const Shelf& shelf : shelving.shelves) {
    waiting.push_back(heights.size());
    heights.push_back(shelf.least_height);
  }
  const auto wish = [&](std::size_t index) {
    return shelving.shelves[index].height - heights[index];
  };
  while (!waiting.empty()) {
    const auto next = std::ranges::min_element(waiting, {}, wish);
    const float fair = std::max(0.0F, left) / static_cast<float>(waiting.size());
    const float given = wish(*next) <= 1.5F * fair && wish(*next) <= left ? wish(*next) : fair;
    heights[*next] += given;
    left -= given;
    waiting.erase(next);
  }
  for (std::size_t index = 0; index < heights.size(); ++index) {
    const Shelf& shelf = shelving.shelves[index];
    Rect row = area.cut_top(heights[index] + (shelf.is_folded ? spare / hungry : 0));
    area.cut_top(shelf_gap + air);
    const float more = (row.w - shelf.width) / static_cast<float>(shelf.exhibits.size());
    for (const auto& [exhibit, extent] : shelf.exhibits) {
      Rect body = row.cut_left(extent.width + more);
      row.cut_left(neighbour_gap);
      const Rect heading = body.cut_top(heading_height_of(*exhibit));
      hanging.hung.push_back({exhibit, heading, body});
    }
  }
}

}  // namespace

Hanging hang(const std::vector<Exhibit*>& exhibits, Rect area, bool is_from_top) {
  Hanging hanging;
  std::vector<Exhibit*> kept = exhibits;
  const std::size_t subject = std::ranges::min(exhibits, {}, &Exhibit::rank)->rank;
  const auto drop_one = [&] {
    const auto worst = std::ranges::max_element(
        kept, {}, [&](const Exhibit* each) { return dispensability(each, subject); });
    if (!(*worst)->is_minor) hanging.left_out.insert(hanging.left_out.begin(), *worst);
    if (!hanging.left_out.empty() && hanging.footnote.empty() && area.h > 150)
      hanging.footnote = area.cut_bottom(footnote_height);
    kept.erase(worst);
  };
  while (kept.size() > most_hung) drop_one();
  std::vector<Exhibit*> major = kept;
  std::erase_if(major, [](const Exhibit* each) { return each->is_minor; });
  if (major.size() > 1 && shelve(major, area.w, smallest_scale, true).height > area.h) {
    for (Exhibit* const exhibit : kept) exhibit->is_crowded = true;
  }
  while (kept.size() > 1) {
    const Shelving tight = shelve(kept, area.w, smallest_scale, true);
    const bool has_minor = std::ranges::any_of(
        kept, [&](const Exhibit* each) { return each->is_minor && each->rank != subject; });
    const float share = has_minor ? 1 : least_share;
    if (tight.least_height + share * (tight.height - tight.least_height) <= area.h) break;
    drop_one();
  }
  const Shelving shelving = best_shelving(kept, area);
  hanging.scale = shelving.scale;
  place_shelves(shelving, area, is_from_top, hanging);
  return hanging;
}

}  // namespace cachewalk::picture
