#include "objects/stacked_exhibit.hpp"

#include <algorithm>
#include <bit>

#include "draw/tree.hpp"
#include "objects/easel.hpp"

namespace cachewalk::picture {
namespace {

constexpr float caption_height = 15;
constexpr float part_gap = 14;
constexpr std::uint32_t most_heap_levels = 5;

class StackedExhibit final : public Exhibit {
 public:
  explicit StackedExhibit(std::vector<Exhibit*> parts) : parts_(std::move(parts)) {
    for (Exhibit* const part : parts_) part->whole = this;
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    Extent all{.height = -part_gap};
    for (const Exhibit* const part : parts_) {
      const Extent extent = measure_part(*part, width, scale);
      all.width =
          std::max({all.width, extent.width, std::min(width, text_width(part->detail, 11))});
      all.height += extent.height + part_gap;
      all.least_height = std::max(all.least_height, extent.least_height);
      all.wraps |= extent.wraps;
      all.is_folded |= extent.is_folded;
    }
    return all;
  }

  void draw(Easel& easel, Rect area, float scale) override {
    std::vector<Exhibit*> shown = parts_;
    const auto total = [&](float Extent::* which) {
      float sum = -part_gap;
      for (const Exhibit* const part : shown)
        sum += measure_part(*part, area.w, scale).*which + part_gap;
      return sum;
    };
    while (shown.size() > 1 && total(&Extent::least_height) > area.h + 0.5F) {
      shown.erase(std::ranges::max_element(shown, {}, &Exhibit::rank));
    }
    const float least = total(&Extent::least_height);
    const float wanted = total(&Extent::height);
    const float share = std::clamp((area.h - least) / std::max(1.0F, wanted - least), 0.0F, 1.0F);
    float spare = std::max(0.0F, area.h - wanted);
    for (Exhibit* const part : shown) {
      const Extent extent = measure_part(*part, area.w, scale);
      float height = extent.least_height + share * (extent.height - extent.least_height);
      if (extent.is_folded) {
        height += part == shown.back() ? spare : spare / 3;
        spare -= spare / 3;
      }
      Rect room = area.cut_top(height);
      area.cut_top(part_gap);
      if (!part->detail.empty()) {
        const Rect caption = room.cut_top(caption_height);
        easel.write({caption.x, caption.y + 6}, part->detail, {.size = 11, .most_width = caption.w})
            .id(words_id, part->identity);
      }
      part->draw(easel, room, scale);
      if (!door) door = part->door;
    }
  }

  [[nodiscard]] std::vector<Leaf> key() const override { return parts_.back()->key(); }

 private:
  static Extent measure_part(const Exhibit& part, float width, float scale) {
    Extent extent = part.measure(width, scale);
    const float caption = part.detail.empty() ? 0 : caption_height;
    extent.height += caption;
    extent.least_height += caption;
    return extent;
  }

  std::vector<Exhibit*> parts_;
};

class ImplicitTree final : public Exhibit {
 public:
  ImplicitTree(const Viewing& viewing, const Exhibit& array, Series series,
               std::string_view colour_name)
      : viewing_(viewing),
        array_(array),
        series_(std::move(series)),
        leaves_(leaves_of(*series_.type, colour_name, viewing.options)) {
    leaves_.resize(std::min<std::size_t>(leaves_.size(), 2));
    std::vector<Value> sample;
    for (std::uint32_t i = 0; i < std::min(series_.count, 63U); ++i)
      sample.push_back(series_.at(viewing.world, i));
    characters_ = characters_for(viewing, sample, leaves_, 8);
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point node = size_at(scale);
    const auto levels = static_cast<std::uint32_t>(std::bit_width(series_.count));
    const float across = static_cast<float>(series_.count + 1) * (node.x + 4) / 2;
    return {std::min(width, across * 1.6F),
            static_cast<float>(std::min(levels, most_heap_levels)) * (node.y + 14 * scale + 2),
            static_cast<float>(std::min(levels, 2U)) * (node.y + 12), false,
            levels > most_heap_levels || across > width};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Point size = size_at(scale);
    const std::optional<std::uint32_t> used =
        array_.trail.empty() ? std::nullopt : series_.index_of(array_.trail[0]);
    TreeOptions options{.form = TreeForm::binary,
                        .focus = used && *used < series_.count ? *used : nil_handle,
                        .narrowest = size.x,
                        .widest = size.x,
                        .lowest = size.y,
                        .highest = size.y,
                        .longest_step = size.y + 22 * scale};
    options.parent_of = [](TreeHandle node) { return node == 0 ? nil_handle : (node - 1) / 2; };
    options.edge_of = [this](const TreePlace& place) {
      return LinkStyle{.role = Role::muted, .width = 1, .identity = blend(identity, place.node)};
    };
    const auto children_of = [this](TreeHandle node) {
      const auto child = [&](TreeHandle index) {
        return index < series_.count ? index : nil_handle;
      };
      return std::vector{child(2 * node + 1), child(2 * node + 2)};
    };
    for (const TreePlace& place : Tree(easel.canvas, area, 0, children_of, options)) {
      easel.leaves(place.rect, series_.at(viewing_.world, static_cast<std::uint32_t>(place.node)),
                   leaves_, characters_,
                   {.identity = blend(identity, place.node), .scale = scale, .is_echo = true},
                   *this);
    }
    easel.obstacles.push_back(area);
  }

 private:
  [[nodiscard]] Point size_at(float scale) const {
    return {std::max(width_of_leaves(characters_, scale), 24 * scale),
            std::round(std::max(18.0F, 22 * scale))};
  }

  const Viewing& viewing_;
  const Exhibit& array_;
  Series series_;
  std::vector<Leaf> leaves_;
  std::vector<std::size_t> characters_;
};

}  // namespace

std::unique_ptr<Exhibit> make_stack_of(std::vector<Exhibit*> parts) {
  return std::make_unique<StackedExhibit>(std::move(parts));
}

std::unique_ptr<Exhibit> make_implicit_tree(const Viewing& viewing, const Exhibit& array,
                                            Series series, std::string_view colour_name) {
  return std::make_unique<ImplicitTree>(viewing, array, std::move(series), colour_name);
}

}  // namespace cachewalk::picture
