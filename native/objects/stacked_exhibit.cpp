#include "objects/stacked_exhibit.hpp"

#include <algorithm>

#include "objects/easel.hpp"

namespace cachewalk::picture {
namespace {

constexpr float caption_height = 15;
constexpr float part_gap = 14;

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
    bool is_tight = false;  // the parts go without their captions
    const auto measured = [&](const Exhibit* part) {
      return is_tight ? part->measure(area.w, scale) : measure_part(*part, area.w, scale);
    };
    const auto gap = [&] { return is_tight ? part_gap / 2 : part_gap; };
    const auto total = [&](float Extent::* which) {
      float sum = -gap();
      for (const Exhibit* const part : shown) sum += measured(part).*which + gap();
      return sum;
    };
    is_tight = is_directed && total(&Extent::least_height) > area.h + 0.5F;
    while (shown.size() > 1 && total(&Extent::least_height) > area.h + 0.5F) {
      shown.erase(std::ranges::max_element(shown, {}, &Exhibit::rank));
    }
    const float least = total(&Extent::least_height);
    const float wanted = total(&Extent::height);
    const float share = std::clamp((area.h - least) / std::max(1.0F, wanted - least), 0.0F, 1.0F);
    float spare = std::max(0.0F, area.h - wanted);
    for (Exhibit* const part : shown) {
      const Extent extent = measured(part);
      float height = extent.least_height + share * (extent.height - extent.least_height);
      if (extent.is_folded) {
        height += part == shown.back() ? spare : spare / 3;
        spare -= spare / 3;
      }
      Rect room = area.cut_top(height);
      area.cut_top(gap());
      if (!part->detail.empty() && !is_tight) {
        const Rect caption = room.cut_top(caption_height);
        easel.write({caption.x, caption.y + 6}, part->detail, {.size = 11, .most_width = caption.w})
            .id(words_id, part->identity);
      }
      if (is_directed && !extent.wraps)
        room = room.inset(std::max(0.0F, room.w - extent.width - 2) / 2, 0);
      part->draw(easel, room, scale);
      if (!door) door = part->door;
      role = part->role;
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

}  // namespace

std::unique_ptr<Exhibit> make_stack_of(std::vector<Exhibit*> parts) {
  return std::make_unique<StackedExhibit>(std::move(parts));
}

}  // namespace cachewalk::picture
