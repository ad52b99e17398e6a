// Each string as its object, with its heap buffer underneath if it has one.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "scenes/containers/picture.hpp"
#include "scenes/containers/strings.hpp"

namespace cachewalk::container_scene {
namespace {

enum StringId : std::uint8_t { byte_id = 100, part_id, view_id };

constexpr float widest_row = 704;  // two fields and sixteen bytes

class StringDrawing {
 public:
  StringDrawing(Canvas& canvas, const Step& step, const StringView<Probe>* view, float cell)
      : canvas_(canvas), step_(step), view_(view), cell_(cell) {}

  static float height_of(const String& string, const StringView<Probe>* view, float cell) {
    const bool viewed = view != nullptr && view->owner == &string;
    return heading_height + 9 + cell + (string.is_local() ? 0 : cell + 18) +
           (viewed ? 20.0F : 0.0F);
  }

  void draw(const NamedString& entry, Rect area) {
    const String& string = *entry.string;
    key_ = address_of(&string);
    draw_title(entry, area.cut_top(heading_height));
    Rect row = area.cut_top(cell_);
    const float field = std::clamp(row.w * 0.1F, 32.0F, 64.0F);
    const Rect data = row.cut_left(field);
    part(data, link_role, &string.data, 0);
    Shape size = part(row.cut_left(field), size_role, &string.size, 1).label(string.size, 14);
    if (step_.is("compare-sizes") && involves(string)) size.stroke(verdict(), 2);
    const Cells inside = bytes_in(row, sizeof(string.local), 1, 0);
    const bool viewed = view_ != nullptr && view_->owner == &string;
    const bool view_inside = viewed && slot_in(string.local, view_->data) < sizeof(string.local);
    if (view_inside) draw_view(area.cut_top(20), inside, string.local);
    Point target = inside.at(0).bottom_centre();
    if (string.is_local()) {
      draw_text(string, inside);
    } else {
      draw_spilled(string, inside);
      area.cut_top(view_inside ? 4 : 16);
      area.cut_left(field);
      const Cells heap = bytes_in(area.cut_top(cell_), string.capacity() + 1, 9, focus(string));
      draw_text(string, heap);
      target = {area.x, area.y - cell_ / 2};
      if (viewed && !view_inside) draw_view(area.cut_top(20), heap, string.data);
    }
    canvas_.circle(data.centre(), 3).fill(link_role).id(part_id, key_ + 2);
    canvas_.line(data.centre(), data.bottom_centre(), link_role, 1.5F).id(part_id, key_ + 6);
    canvas_.arrow(data.bottom_centre(), target, link_role).bend(-9).id(part_id, key_ + 3);
  }

 private:
  [[nodiscard]] Cells bytes_in(Rect row, std::size_t count, float narrowest,
                               std::uint32_t focus) const {
    CellsOptions options = strip_of(count, narrowest, 36, row.h);
    options.gap = 1;
    options.focus = focus;
    return {canvas_, row, options};
  }

  [[nodiscard]] bool involves(const String& string) const {
    return step_.value<const String*>(0) == &string || step_.value<const String*>(1) == &string;
  }

  [[nodiscard]] std::uint32_t focus(const String& string) const {
    if (!involves(string)) return 0;
    if (step_.is("compare-characters")) return step_.value<std::uint32_t>(3);
    return step_.is("write") || step_.is("view") ? step_.value<std::uint32_t>(1) : 0;
  }

  [[nodiscard]] Role verdict() const { return step_.value(2) != 0 ? Role::accent : Role::bad; }

  void draw_title(const NamedString& entry, Rect row) {
    const String& string = *entry.string;
    const Rect box = row.cut_right(entry.hashed ? 112 : 0).cut_top(16);
    std::string where = string.is_local() ? "text inside" : "text on the heap";
    Role role = Role::muted;
    if (involves(string) && (step_.is("answer") || step_.is("collision"))) {
      where = step_.value(2) != 0 ? "equal" : "not equal";
      role = step_.is("collision") ? Role::bad : Role::good;
      if (step_.is("collision")) where = "✗ \"equal\"";
    }
    draw_heading(canvas_, row, entry.name, where, role);
    if (!entry.hashed) return;
    Shape hash = part(box, hash_role, &string.hash, 4).label(cat("hash ", string.hash), 11);
    if (!involves(string)) return;
    if (step_.is("hash")) hash.current();
    if (step_.is("compare-hashes")) hash.stroke(verdict(), 2);
  }

  template <class T>
  Shape part(Rect rect, Role role, const T* field, std::uint32_t which) {
    rect.w -= 2;
    return draw_tile(canvas_, rect, role).at(field).id(part_id, key_ + which);
  }

  // The small buffer of a string that has spilled: the capacity, and what was there before.
  void draw_spilled(const String& string, const Cells& cells) {
    constexpr std::uint32_t taken = sizeof(string.heap_capacity);
    part(cells.stretch(0, taken).front(), capacity_role, &string.heap_capacity, 5)
        .label(cat(cells.pitch() >= 26 ? "capacity " : "", string.capacity()), 12);
    for (const auto [i, rect] : cells) {
      const char& byte = string.local[i];
      if (i < taken) continue;
      draw_spent(canvas_, rect)
          .at(&byte)
          .mono()
          .label(byte == '\0' ? "" : glyph(byte), 12, Role::muted);
    }
  }

  void draw_text(const String& string, const Cells& cells) {
    const bool comparing = step_.is("compare-characters") && involves(string);
    for (const auto [i, rect] : cells) {
      Shape shape =
          draw_vacant(canvas_, rect).at(string.data + i).id(byte_id, key_ * 4096 + i).mono();
      if (i > string.size) continue;
      const bool fresh = step_.is("write") && involves(string) && i >= focus(string);
      const bool passed = comparing && i < focus(string);
      shape.stroke(Role::line, 1, 0)
          .fill(fresh ? Role::accent : text_role,
                i == string.size ? 0.08F : (passed ? 0.5F : 0.25F));
      shape.label(glyph(string.data[i]), 15, i == string.size ? Role::muted : Role::ink);
    }
    if (comparing) cells.cursor(focus(string), verdict(), static_cast<std::uint32_t>(key_));
  }

  // A bracket under the bytes that the view covers, of the buffer that `cells` shows.
  void draw_view(Rect strip, const Cells& cells, const char* buffer) {
    const Role role = view_->valid() ? Role::good : Role::bad;
    const bool freed = view_->dangles() && buffer != view_->owner->local;
    std::string text = view_->valid() ? "✓ view" : "✗ view: its text is gone";
    if (view_->dangles()) text = freed ? "✗ view: into a freed buffer" : "✗ view: dangling";
    const auto start = static_cast<std::uint32_t>(slot_in(buffer, view_->data));
    float x = cells.at(cells.shown().first).x;
    for (Rect bytes : cells.stretch(start, freed ? start : start + std::max(view_->size, 1U))) {
      if (view_->size == 0) bytes.w = 2;
      x = bytes.x;
      canvas_.box({x, strip.y + 2, bytes.w, 3}).fill(role).id(view_id);
      if (step_.is_any({"read-view", "stale-view"})) draw_cursor(canvas_, bytes, role);
    }
    x = std::min(x, strip.right() - text_width(text, 11));
    canvas_.text({x, strip.y + 13}, text, {.size = 11, .ink = role, .strong = true}).id(view_id, 1);
  }

  Canvas& canvas_;
  const Step& step_;
  const StringView<Probe>* view_;
  float cell_;
  std::uint64_t key_ = 0;
};

}  // namespace

void Strings::draw(Canvas& canvas, const Step& step) const {
  Rect area = canvas.area();
  canvas.note(cat(counted(tally(ContainerCounter::allocations), "allocation"), " · ",
                  counted(tally(ContainerCounter::comparisons), "comparison")));
  if (strings_.empty()) return void(draw_placeholder(canvas, area, "no strings yet"));
  const StringView<Probe>* const view = view_ ? &*view_ : nullptr;
  const auto total = [&](float cell) {
    float sum = 0;
    for (const NamedString& entry : strings_)
      sum += StringDrawing::height_of(*entry.string, view, cell);
    return sum;
  };
  if (total(20) + legend_height * (is_narrow(area) ? 2 : 1) <= area.h) {
    draw_legend(canvas, area,
                {{"data pointer", link_role},
                 {"size", size_role},
                 {"characters", text_role},
                 {"unused", Role::line, LegendItem::Mark::outline}});
  }
  float cell = is_narrow(area) ? 28 : 42;
  while (cell > 16 && total(cell) > area.h) cell -= 2;
  canvas.need_height(area.y + total(cell) + 4);
  const float gap = std::max(0.0F, area.h - total(cell)) / static_cast<float>(strings_.size() + 1);
  area = area.inset(std::max(0.0F, area.w - widest_row) / 2, 0);
  for (const NamedString& entry : strings_) {
    area.cut_top(gap);
    StringDrawing(canvas, step, view, cell)
        .draw(entry, area.cut_top(StringDrawing::height_of(*entry.string, view, cell)));
  }
}

}  // namespace cachewalk::container_scene
