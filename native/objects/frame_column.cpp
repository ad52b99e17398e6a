#include "objects/frame_column.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "objects/frame_folding.hpp"
#include "objects/frame_rows.hpp"
#include "objects/utf8.hpp"

namespace cachewalk::picture {
namespace {

constexpr float card_padding = 6;
constexpr float card_gap = 6;
constexpr float card_title_height = 24;
constexpr float fold_note_height = 17;
constexpr float field_indent = 10;

// "fib(4)": the values of its first variables, which are its parameters if it has any.
std::string summary_of_call(const Viewing& viewing, const FrameRows& frame, std::size_t room) {
  std::string text = name_of_call(frame);
  for (const Row& row : frame.rows) {
    if (row.is_field || (row.kind != Row::Kind::value && row.kind != Row::Kind::pointer)) continue;
    const std::string value = text_of_row(viewing, row, 8);
    const std::string more = cat(
        " ", row.name, row.kind == Row::Kind::pointer && value.starts_with("→") ? "" : "=", value);
    if (character_count(text + more) > room) break;
    text += more;
  }
  return text;
}

class ColumnPainter {
 public:
  ColumnPainter(Easel& easel, Rect area) : easel_(easel), area_(area) {}

  void draw(std::span<const FrameRows> frames) {
    ShownFrames shown = unfolded(frames, [](const Row&) { return true; });
    const auto fits = [this](const ShownFrames& some) {
      float height = -card_gap;
      for (const ShownFrame& each : some)
        height += height_of(each) + card_gap + (each.calls_before > 0 ? fold_note_height : 0);
      return height <= area_.h;
    };
    for (const float pitch : {36.0F, 30.0F, 25.0F, 21.0F}) {
      pitch_ = pitch;
      if (fits(shown) && pitch < area_.w / 5.5F) break;
    }
    fold_frames(shown, fits);
    for (const ShownFrame& each : shown) draw_card(each);
    add_pointers(easel_, frames, cells_);
  }

 private:
  [[nodiscard]] float scale() const { return pitch_ > 32 ? 1.15F : pitch_ > 24 ? 1 : 0.9F; }

  [[nodiscard]] float height_of(const ShownFrame& shown) const {
    if (shown.is_shut || (shown.rows.empty() && shown.rows_left_out == 0)) return card_title_height;
    return card_title_height + pitch_ * static_cast<float>(shown.rows.size()) + 3 +
           (shown.rows_left_out > 0 ? 14 : 0);
  }

  void draw_card(const ShownFrame& shown) {
    const FrameRows& frame = *shown.frame;
    const std::uint64_t identity = blend(frame.depth, hash_text(frame.title));
    if (shown.calls_before > 0) {
      const Rect note = area_.cut_top(fold_note_height);
      easel_
          .write({note.centre().x, note.y + 5}, counted(shown.calls_before, "more call"),
                 {11, Role::muted, Align::centre})
          .id(words_id, blend(frame_id, frame.depth));
    }
    Rect card = area_.cut_top(height_of(shown));
    area_.cut_top(card_gap);
    const bool is_current = frame.depth > 0 && frame.depth == easel_.viewing.world.depth();
    Shape box = easel_.canvas.box(card)
                    .radius(7)
                    .fill(Role::surface, is_current ? 1 : 0.5F)
                    .id(frame_id, identity);
    is_current ? box.stroke(Role::muted, 1.5F) : box.stroke(Role::line);
    easel_.obstacles.push_back(card);
    card = card.inset(card_padding, 0);
    Rect title = card.cut_top(card_title_height).inset(2, 0);
    const float y = title.centre().y + 0.5F;
    const std::string line = frame.line != 0 && title.w > 130 ? cat("line ", frame.line) : "";
    easel_.canvas.text({title.right(), y}, line, {11, Role::muted, Align::right})
        .id(words_id, ~identity);
    title.w -= text_width(line, 11) + 6;
    const std::string name = shown.is_shut
                                 ? summary_of_call(easel_.viewing, frame, characters_in(title.w))
                                 : name_of_call(frame);
    easel_.canvas
        .text({title.x, y}, name,
              {shown.is_shut ? 11.0F : 12.0F, is_current ? Role::ink : Role::muted, Align::left,
               true, is_current, title.w})
        .id(words_id, identity);
    if (shown.is_shut) return;
    for (const Row* const row : shown.rows) {
      const auto is_its_title = [&](const Row* other) {
        return other->kind == Row::Kind::title && row->path.starts_with(other->name + ".");
      };
      draw_row(card.cut_top(pitch_), *row,
               row->is_field && std::ranges::any_of(shown.rows, is_its_title), is_current);
    }
    if (shown.rows_left_out == 0) return;
    easel_.canvas
        .text({card.x + 2, card.y + 6}, cat("and ", shown.rows_left_out, " more"), {.size = 11})
        .id(words_id, blend(identity, 1));
  }

  void draw_row(Rect line, const Row& row, bool is_indented, bool is_current) {
    line.h -= pitch_ > 28 ? 5 : 3;
    line.cut_left(2 + (is_indented ? field_indent : 0));
    const float font = font_at(scale());
    const std::string& name = is_indented ? row.name : row.path;
    const float name_width = std::min(text_width(name, font, true) + 1, line.w * 0.58F);
    if (row.kind != Row::Kind::title) {
      const float most = line.w - name_width - 6;
      const bool is_real = row.value.type->kind == TypeKind::real;
      const std::string text = text_of_row(
          easel_.viewing, row, std::min<std::size_t>(characters_in(most), is_real ? 10 : 40));
      const Rect cell = line.cut_right(
          std::min(most, std::max(cell_width(character_count(text), scale()), 50 * scale())));
      draw_value(easel_, cell, row, text, scale());
      cells_[&row] = cell;
    } else if (row.value.address != 0) {
      easel_.place(row.value.address, row.value.type->size, line);
    }
    const float y = line.centre().y;
    const bool is_tight = text_width(name, font, true) > name_width;
    easel_.canvas
        .text({line.x, y},
              name.find_first_of(".:") != std::string::npos ? cut_name(name, name_width) : name,
              {is_tight ? 11 : font, is_current || row.mark.written ? Role::ink : Role::muted,
               Align::left, true, false, name_width})
        .id(words_id, row.identity);
    line.cut_left(name_width + 6);
    // A type that would be cut to a stump is left out.
    const float room = line.w - 4;
    const std::string type = escaped(row.value.type->name, 60);
    if (room < std::min(text_width(type, 11), 70.0F)) return;
    easel_.canvas.text({line.x, y + 0.5F}, type, {.size = 11, .most_width = room})
        .id(words_id, ~row.identity);
  }

  Easel& easel_;
  Rect area_;
  float pitch_ = 0;
  std::map<const Row*, Rect> cells_;
};

}  // namespace

void draw_frame_column(Easel& easel, Rect area, std::span<const FrameRows> frames) {
  ColumnPainter(easel, area).draw(frames);
}

}  // namespace cachewalk::picture
