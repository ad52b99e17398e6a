#include "objects/frame_column.hpp"

#include <algorithm>

#include "objects/containers.hpp"
#include "objects/frame_folding.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr float card_padding = 6;
constexpr float card_gap = 6;
constexpr float card_title_height = 24;
constexpr float fold_note_height = 17;
constexpr float field_indent = 10;
constexpr float chip_gap = 9;
// Of a larger container, the first few elements say less than its size.
constexpr std::uint64_t most_elements_hinted = 12;

bool is_on_show(const Row& row) { return row.exhibit != nullptr && row.exhibit->door.has_value(); }

std::string text_of_row(const Viewing& viewing, const Row& row, std::size_t room) {
  if (row.kind == Row::Kind::unset) return "?";
  if (row.kind == Row::Kind::absent) return room >= 13 ? "optimised out" : "gone";
  const LeafKind kind = leaf_kind(*row.value.type);
  if (kind == LeafKind::pointer) {
    const std::string text = viewing.pointer_text(row.value, room);
    const std::string counts = container_summary(viewing.world, row.value);
    const bool has_counts = counts.find("owner") != std::string::npos;
    const std::string both = cat(text, " · ", counts.substr(0, counts.find(" ·")));
    return has_counts && character_count(both) <= room ? both : text;
  }
  const Container container(viewing.world, row.value);
  if (kind == LeafKind::nested && container &&
      (is_on_show(row) || container.size() > most_elements_hinted))
    return cat("size ", grouped(container.size()));
  // A container that is destroyed has given its memory back.
  const std::vector<Item> first = row.exhibit == nullptr ? container.items(1) : std::vector<Item>{};
  const auto block =
      viewing.world.block_at(first.empty() ? container.buffer() : first[0].value.address);
  if (kind != LeafKind::plain && block && block->is_freed) return "freed";
  if (row.value.notation == Notation::hex && kind == LeafKind::plain && room > 3) {
    return "0x" + leaf_text(viewing.world, row.value, room - 2);
  }
  const bool is_letter = is_character(*row.value.type) && row.value.notation == Notation::usual;
  return is_letter ? value_text(viewing.world, row.value, room)
                   : leaf_text(viewing.world, row.value, room);
}

// The cell for a variable's value.
void draw_value(Easel& easel, Rect rect, const Row& row, std::string_view text, float scale) {
  const bool is_missing = row.kind == Row::Kind::unset || row.kind == Row::Kind::absent;
  // Bytes that an exhibit shows are marked there.
  const bool is_elsewhere = is_on_show(row) &&
                            easel.viewing.claims.at(row.value.address) != nullptr &&
                            library_kind(*row.value.type) != LibraryKind::string;
  if (!is_missing && !is_elsewhere) {
    Shape shape = easel.cell(
        rect, row.value,
        {.role = row.role, .identity = row.identity, .scale = scale, .is_in_frame = true}, text);
    shape.tip(cat(row.value.type->name, " ", row.path, " = ",
                  value_text(easel.viewing.world, row.value, 100)));
    if (row.kind == Row::Kind::owner && is_on_show(row)) {
      // The step may have used its elements, but that shows on them.
      shape.stroke(Role::none, 0, 0);
      easel.outline(shape, rect, {.written = row.mark.written, .faulted = row.mark.faulted});
    }
    return;
  }
  Shape shape = easel.cell(rect, {}, {.identity = row.identity}, text);
  if (is_elsewhere) return;
  shape.dashed().tip(row.kind == Row::Kind::unset ? "It has not been given a value yet"
                                                  : "The optimiser keeps it nowhere at this line");
  if (row.value.address == 0) return;
  shape.at(row.value.address, row.value.type->size);
  easel.place(row.value.address, row.value.type->size, rect);
}

// Pointers get their tags even where their rows are folded away.
void add_pointers(Easel& easel, std::span<const FrameRows> frames,
                  const std::map<const Row*, Rect>& cells) {
  std::vector<Pointer> pointers;
  for (const FrameRows& frame : frames) {
    for (const Row& row : frame.rows) {
      Pointer pointer{.kind = Pointer::Kind::variable,
                      .identity = row.identity,
                      .name = row.path,
                      .is_current = frame.depth == easel.viewing.world.depth() || frame.depth == 0};
      if (const auto cell = cells.find(&row); cell != cells.end()) pointer.from = cell->second;
      if (row.kind == Row::Kind::pointer) {
        pointer.target = target_of(easel.viewing.world, row.value);
        pointer.mark.written = row.mark.written;
      } else if (row.exhibit != nullptr && leaf_kind(*row.value.type) == LeafKind::record) {
        pointer.target = row.value;
      } else if (easel.viewing.claims.at(row.value.address) != row.exhibit) {
        // An array or a short string is its elements, and has no pointer to them.
        pointer.exhibit = row.exhibit;
      }
      if (pointer.exhibit != nullptr || pointer.target.address != 0)
        pointers.push_back(std::move(pointer));
    }
  }
  easel.pointers.insert(easel.pointers.begin(), pointers.begin(), pointers.end());
}

std::string name_of_call(const FrameRows& frame) {
  return frame.depth == 0 ? frame.title : frame.title + "()";
}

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

std::string calls_left_out(const ShownFrame& shown) {
  return cat(grouped(shown.calls_before), shown.calls_before == 1 ? " more call" : " more calls");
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
          .write({note.centre().x, note.y + 5}, calls_left_out(shown),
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

void draw_frame_column(Easel& easel, Rect area, std::span<const FrameRows> frames) {
  ColumnPainter(easel, area).draw(frames);
}

void draw_frame_strip(Easel& easel, Rect area, std::span<const FrameRows> frames) {
  StripPainter(easel, area).draw(frames);
}

}  // namespace cachewalk::picture
