#include "objects/frame_strip.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "objects/frame_folding.hpp"
#include "objects/frame_rows.hpp"
#include "objects/utf8.hpp"

namespace cachewalk::picture {
namespace {

constexpr float chip_gap = 9;

class StripPainter {
 public:
  StripPainter(Easel& easel, Rect area) : easel_(easel), area_(area) {}

  void draw(std::span<const FrameRows> frames) {
    ShownFrames shown = unfolded(frames, [](const Row& row) {
      return row.kind != Row::Kind::title &&
             (!is_on_show(row) || leaf_kind(*row.value.type) == LeafKind::text);
    });
    if (easel_.viewing.options.is_selective()) {
      flow_listed(shown);
    } else {
      fold_frames(shown, [this](const ShownFrames& some) { return flow(some, false); });
      flow(shown, true);
    }
    add_pointers(easel_, frames, {});
  }

 private:
  // The author's values without their calls: the innermost of each name, and no pointer whose
  // target shows.
  void flow_listed(const ShownFrames& frames) {
    std::vector<const Row*> rows;
    for (const ShownFrame& shown : frames) {
      for (const Row* const row : shown.rows) {
        const bool points_at_exhibit =
            row->kind == Row::Kind::pointer &&
            easel_.viewing.claims.at(target_of(easel_.viewing.world, row->value).address) !=
                nullptr;
        if (points_at_exhibit || row->kind == Row::Kind::unset) continue;
        const auto same = std::ranges::find(rows, row->path, &Row::path);
        same != rows.end() ? (void)(*same = row) : rows.push_back(row);
      }
    }
    at_ = {area_.x, area_.y};
    for (const Row* const row : rows) {
      Row steady = *row;
      steady.identity = hash_text(row->path);
      texts_.clear();
      flow_row(steady, true, true);
    }
  }

  // The next place of that width, which may be under the area.
  Rect take(float width) {
    if (at_.x > area_.x && at_.x + width > area_.right())
      at_ = {area_.x, at_.y + strip_line_height};
    const Rect rect{at_.x, at_.y, width, strip_line_height - 4};
    at_.x += width + chip_gap;
    return rect;
  }

  [[nodiscard]] bool is_within(Rect rect) const { return rect.bottom() <= area_.bottom(); }

  // Returns whether all fit.
  bool flow(const ShownFrames& frames, bool draws) {
    at_ = {area_.x, area_.y};
    const auto write = [&](const std::string& text, TextStyle style, std::uint64_t identity) {
      style.most_width = std::min(text_width(text, style.size, style.mono) + 1, area_.w * 0.45F);
      const Rect rect = take(style.most_width);
      if (draws && is_within(rect))
        easel_.write({rect.x, rect.centre().y}, text, style).id(words_id, identity);
    };
    for (const ShownFrame& shown : frames) {
      const FrameRows& frame = *shown.frame;
      const std::uint64_t identity = blend(frame.depth, hash_text(frame.title));
      const bool is_current = frame.depth > 0 && frame.depth == easel_.viewing.world.depth();
      if (shown.calls_before > 0)
        write(cat("+", compact(shown.calls_before), " ›"), {.size = 11}, ~identity);
      const bool calls_next =
          !is_current && frame.depth > 0 && (shown.is_shut || shown.rows.empty());
      write(name_of_call(frame) + (calls_next ? " ›" : ""),
            {11, is_current ? Role::ink : Role::muted, Align::left, true, true}, identity);
      if (shown.is_shut) continue;
      for (const Row* const row : shown.rows) flow_row(*row, is_current, draws);
      if (shown.rows_left_out > 0) write("…", {.size = 11}, blend(identity, 1));
    }
    return is_within({0, at_.y, 0, strip_line_height - 4});
  }

  void flow_row(const Row& row, bool is_current, bool draws) {
    const auto [known, is_new] = texts_.try_emplace(&row);
    if (is_new)
      known->second = text_of_row(easel_.viewing, row,
                                  row.value.notation != Notation::usual    ? 32
                                  : row.value.type->kind == TypeKind::real ? 8
                                                                           : 14);
    const std::string name = escaped(row.path, 16);
    const float name_width = text_width(name, 11, true) + 4;
    Rect rect =
        take(name_width + std::max(22.0F, cell_width(character_count(known->second), 0.9F)));
    if (!draws || !is_within(rect)) return;
    easel_
        .write({rect.x, rect.centre().y}, name,
               {11, is_current ? Role::ink : Role::muted, Align::left, true})
        .id(words_id, row.identity);
    rect.cut_left(name_width);
    draw_value(easel_, rect, row, known->second, 0.9F);
  }

  Easel& easel_;
  Rect area_;
  Point at_;
  std::map<const Row*, std::string> texts_;
};

}  // namespace

void draw_frame_strip(Easel& easel, Rect area, std::span<const FrameRows> frames) {
  StripPainter(easel, area).draw(frames);
}

}  // namespace cachewalk::picture
