// Each string as its object, with its heap buffer underneath if it has one.
#include <algorithm>

#include "draw/widgets.hpp"
#include "scenes/containers/strings.hpp"

namespace cachewalk::container_scene {
namespace {

enum Id : std::uint8_t { byte_id = 100, part_id, cursor_id, view_id };

constexpr Role size_role = Role::field1;
constexpr Role hash_role = Role::field5;

class StringDrawing {
 public:
  StringDrawing(Canvas& canvas, const Step& step, const StringView<Probe>* view, float cell)
      : canvas_(canvas), step_(step), view_(view), cell_(cell) {}

  static float height_of(const String& string, const StringView<Probe>* view, float cell) {
    const bool viewed = view != nullptr && view->owner == &string;
    return 28 + cell + (string.is_local() ? 0 : cell + 18) + (viewed ? 20.0F : 0.0F);
  }

  void draw(const NamedString& entry, Rect area) {
    const String& string = *entry.string;
    key_ = address_of(&string);
    draw_title(entry, area.cut_top(18));
    Rect row = area.cut_top(cell_);
    const float field = std::clamp(row.w * 0.1F, 32.0F, 64.0F);
    const Rect data = row.cut_left(field);
    part(data, link_role, &string.data, 0);
    Shape size = part(row.cut_left(field), size_role, &string.size, 1).label(string.size, 14);
    if (step_.is("compare-sizes") && involves(string)) size.stroke(verdict(), 2);
    const float pitch = std::min(36.0F, row.w / 16);
    row.w = pitch * 16;
    const bool viewed = view_ != nullptr && view_->owner == &string;
    const bool view_inside = viewed && slot_in(string.local, view_->data) < 16;
    canvas_.circle(data.centre(), 3).fill(link_role).id(part_id, key_ + 2);
    if (view_inside) draw_view(area.cut_top(20), row, pitch, string.local);
    Point target{row.x + pitch / 2, row.bottom()};
    if (string.is_local()) {
      draw_text(string, row, pitch, 0);
    } else {
      draw_spilled(string, row, pitch);
      area.cut_top(view_inside ? 4 : 16);
      area.cut_left(field);
      Rect heap = area.cut_top(cell_);
      const float step =
          std::clamp(heap.w / static_cast<float>(string.capacity() + 1), 9.0F, pitch);
      const std::uint32_t shown = fitting(heap.w + 0.5F, step);
      const std::uint32_t first = std::min(focus(string), string.capacity()) / shown * shown;
      draw_text(string, heap, step, first);
      target = {heap.x, heap.centre().y};
      if (viewed && !view_inside) draw_view(area.cut_top(20), heap, step, string.data + first);
    }
    canvas_.line(data.centre(), data.bottom_centre(), link_role, 1.5F).id(part_id, key_ + 6);
    canvas_.arrow(data.bottom_centre(), target, link_role).bend(-9).id(part_id, key_ + 3);
  }

 private:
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
    const float y = row.y + 8;
    const float hash_width = entry.hashed ? 112 : 0;
    const float name_width = std::min(text_width(entry.name, 13, true), row.w * 0.3F);
    canvas_.text({row.x, y}, entry.name, {13, Role::ink, Align::left, true, true, name_width + 1});
    std::string where = string.is_local() ? "text inside" : "text on the heap";
    Role role = Role::muted;
    if (involves(string) && (step_.is("answer") || step_.is("collision"))) {
      where = step_.value(2) != 0 ? "equal" : "not equal";
      role = step_.is("collision") ? Role::bad : Role::good;
      if (step_.is("collision")) where = "✗ \"equal\"";
    }
    canvas_.text({row.x + name_width + 10, y}, where,
                 {.size = 11, .ink = role, .most_width = row.w - name_width - hash_width - 14});
    if (!entry.hashed) return;
    row.w = std::min(row.w, 2 * 64 + 16 * 36.0F);
    const Rect box{row.right() - hash_width, row.y, hash_width, 16};
    Shape hash = canvas_.box(box).tile(hash_role).at(&string.hash).id(part_id, key_ + 4);
    hash.mono().label(cat("hash ", string.hash), 11);
    if (!involves(string)) return;
    if (step_.is("hash")) hash.current();
    if (step_.is("compare-hashes")) hash.stroke(verdict(), 2);
  }

  template <class T>
  Shape part(Rect rect, Role role, const T* field, std::uint32_t which) {
    rect.w -= 2;
    return canvas_.box(rect).tile(role).at(field).id(part_id, key_ + which).mono();
  }

  // The small buffer of a string that has spilled: the capacity, and what was there before.
  void draw_spilled(const String& string, Rect row, float pitch) {
    part(row.cut_left(4 * pitch), Role::field6, &string.heap_capacity, 5)
        .label(cat(pitch >= 26 ? "capacity " : "", string.capacity()), 12);
    for (const char& byte : std::span(string.local).subspan(4)) {
      Rect cell = row.cut_left(pitch);
      cell.w -= 1;
      canvas_.box(cell)
          .fill(Role::muted, 0.25F)
          .hatched()
          .at(&byte)
          .mono()
          .label(byte == '\0' ? "" : glyph(byte), 12, Role::muted);
    }
  }

  void draw_text(const String& string, Rect row, float pitch, std::uint32_t first) {
    const bool comparing = step_.is("compare-characters") && involves(string);
    for (std::uint32_t i = first; i <= string.capacity() && row.w + 0.5F >= pitch; ++i) {
      Rect cell = row.cut_left(pitch);
      cell.w -= 1;
      Shape shape = canvas_.box(cell).at(string.data + i).id(byte_id, key_ * 4096 + i).mono();
      if (i > string.size) {
        shape.stroke(Role::line);
        continue;
      }
      const bool fresh = step_.is("write") && involves(string) && i >= focus(string);
      const bool passed = comparing && i < focus(string);
      shape.fill(fresh ? Role::accent : text_role,
                 i == string.size ? 0.08F : (passed ? 0.5F : 0.25F));
      shape.label(glyph(string.data[i]), 15, i == string.size ? Role::muted : Role::ink);
      if (comparing && i == focus(string)) {
        canvas_.box(cell.inset(-2)).stroke(verdict(), 2).id(cursor_id, key_);
      }
    }
  }

  // A bracket under the bytes that the view covers, of a row that begins with `first`.
  void draw_view(Rect strip, Rect row, float pitch, const char* first) {
    const bool stale = view_->dangles();
    const Role role = view_->valid() ? Role::good : Role::bad;
    const float start = static_cast<float>(slot_in(first, view_->data)) * pitch;
    std::string text = view_->valid() ? "✓ view" : "✗ view: its text is gone";
    if (stale) text = "✗ view: dangling";
    float x = row.x;
    if (start < row.w && (!stale || first == view_->owner->local)) {
      x += start;
      const float width = std::min(static_cast<float>(view_->size) * pitch, row.w - start);
      canvas_.box({x, strip.y + 2, std::max(width - 1, 2.0F), 3}).fill(role).id(view_id);
      if (step_.is("read-view") || step_.is("stale-view")) {
        canvas_.box(Rect{x, row.y, width, row.h}.inset(-2)).stroke(role, 2).id(view_id, 2);
      }
    } else if (stale) {
      text = "✗ view: into a freed buffer";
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
  if (strings_.empty()) {
    canvas.box(area.inset(std::min(40.0F, area.h / 4)))
        .stroke(Role::line)
        .dashed()
        .label("no strings yet", 12, Role::muted);
    return;
  }
  const StringView<Probe>* const view = view_ ? &*view_ : nullptr;
  const auto total = [&](float cell) {
    float sum = 0;
    for (const NamedString& entry : strings_)
      sum += StringDrawing::height_of(*entry.string, view, cell);
    return sum;
  };
  if (total(20) + (area.w < 520 ? 44.0F : 24.0F) <= area.h) {
    draw_legend(canvas, area,
                {{"data pointer", link_role},
                 {"size", size_role},
                 {"characters", text_role},
                 {"unused", Role::line, LegendItem::Mark::outline}});
  }
  float cell = area.w >= 520 ? 42 : 28;
  while (cell > 16 && total(cell) > area.h) cell -= 2;
  canvas.need_height(area.y + total(cell) + 4);
  const float gap = std::max(0.0F, area.h - total(cell)) / static_cast<float>(strings_.size() + 1);
  area.cut_left(std::max(0.0F, area.w - 704) / 2);
  area.w = std::min(area.w, 704.0F);
  for (const NamedString& entry : strings_) {
    area.cut_top(gap);
    StringDrawing(canvas, step, view, cell)
        .draw(entry, area.cut_top(StringDrawing::height_of(*entry.string, view, cell)));
  }
}

}  // namespace cachewalk::container_scene
