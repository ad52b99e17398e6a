// Three rows, each reached through a pointer in the one above: the object; its class or its vtable;
// and what settles the question. A cell is filled once it has been loaded.
#include <algorithm>
#include <bit>
#include <cmath>

#include "draw/widgets.hpp"
#include "scenes/casts/casts_view.hpp"

namespace cachewalk::casts_scene {
namespace {

struct Entry {
  std::string text;
  Role role = class_role;
  const void* place = nullptr;
  std::size_t size = sizeof(void*);
  bool loaded = false;
  bool wanted = false;
};

class TableDrawing {
 public:
  TableDrawing(Canvas& canvas, Rect area, const CastsView& view, const Step& step)
      : canvas_(canvas), area_(area), view_(view), step_(step), asked_(view.question()) {
    const Class* const edited = step.is("link") ? step.value<const Class*>(0) : nullptr;
    type_ = asked_ != nullptr ? asked_->subject : edited;
    if (type_ == nullptr) type_ = std::ranges::max(view.classes, {}, depth_of);
  }

  void draw() {
    draw_heading(area_.cut_top(22));
    pitch_ = std::min(140.0F, std::floor(area_.h / 3));
    if (asked_ == nullptr) return draw_overview();
    asked_->is_call() ? draw_call() : draw_cast();
  }

 private:
  void draw_heading(Rect row) {
    std::string verdict;
    if (asked_ != nullptr && asked_->answered && !asked_->is_call())
      verdict = asked_->passed ? "yes" : "no";
    if (!verdict.empty()) {
      const Role role = asked_->passed ? Role::good : Role::bad;
      const Rect badge = row.cut_right(text_width(verdict, 13) + 20);
      canvas_.box({badge.x, badge.y, badge.w, 20})
          .radius(10)
          .tile(role)
          .strong()
          .label(verdict, 12, role);
    }
    if (asked_ != nullptr) {
      const std::string loads = counted(view_.loads(*asked_), "load");
      canvas_.text({row.cut_right(text_width(loads, 12) + 6).x, row.y + 10}, loads);
    }
    const std::string text =
        asked_ != nullptr ? view_.code(*asked_) : cat("what stands behind one ", view_.name(type_));
    canvas_.text({row.x, row.y + 10}, text,
                 {.size = 13,
                  .ink = Role::ink,
                  .mono = asked_ != nullptr,
                  .strong = true,
                  .most_width = row.w - 6});
  }

  [[nodiscard]] bool touched(const void* place) const {
    return place != nullptr &&
           std::ranges::count(step_.accesses, address_of(place), &Access::address) > 0;
  }

  // The strip for a row's cells. Its title stands at the right, clear of the arrows.
  Rect start_row(const std::string& title) {
    Rect row = area_.cut_top(pitch_);
    const float height = std::clamp(std::round(pitch_ * 0.5F), 18.0F, 46.0F);
    row.cut_bottom(std::floor((pitch_ - height - 14) * 0.3F));
    const Rect strip = row.cut_bottom(height);
    canvas_.text({strip.right(), strip.y - 8}, title,
                 {.size = 11, .align = Align::right, .most_width = strip.w - 24});
    if (from_.x > 0) {
      const Point to{strip.x + 10, strip.y - 1};
      canvas_.arrow(from_, to, from_role_).id(link_id, rows_);
    }
    from_ = {};
    ++rows_;
    return strip;
  }

  void draw_cell(Rect rect, const Entry& entry, std::uint64_t which) {
    Shape shape = canvas_.box(rect)
                      .radius(4)
                      .at_bytes(entry.place, entry.size)
                      .id(cell_id, rows_ * 1024 + which)
                      .tip(entry.text);
    shape.fill(entry.role, entry.loaded ? 0.3F : 0.05F)
        .stroke(entry.role, 1, entry.loaded ? 1 : 0.45F);
    shape.label(entry.text, 13, entry.loaded ? Role::ink : Role::muted);
    if (touched(entry.place) && asked_ != nullptr) shape.current();
    if (entry.wanted) canvas_.box(rect.inset(-2.5F)).radius(6).stroke(wanted_role, 1.5F).dashed();
  }

  // `leads` is the entry that points to the next row. If they do not all fit, those around `focus`.
  void draw_row(const std::string& title, const std::vector<Entry>& entries,
                std::size_t leads = ~0U, std::size_t focus = 0) {
    Rect strip = start_row(title);
    const std::size_t count = std::min<std::size_t>(entries.size(), fitting(strip.w, 50));
    const std::size_t first = std::min(focus - std::min(focus, count / 2), entries.size() - count);
    const auto dots = [&](Rect rect) {
      canvas_.text(rect.centre(), "…", {.align = Align::centre});
    };
    if (first > 0) dots(strip.cut_left(16));
    if (first + count < entries.size()) dots(strip.cut_right(16));
    const auto need = [](const Entry& entry) {
      return std::min(150.0F, text_width(entry.text, 12) + 10);
    };
    float total = 0;
    for (std::size_t i = first; i < first + count; ++i) total += need(entries[i]);
    const float scale = (strip.w + 3) / total;
    for (std::size_t i = first; i < first + count; ++i) {
      Rect rect = strip.cut_left(need(entries[i]) * scale);
      rect.w -= 3;
      draw_cell(rect, entries[i], i);
      if (i != leads || !entries[i].loaded) continue;
      from_ = {rect.x + 10, rect.bottom()};
      from_role_ = entries[i].role;
    }
  }

  void draw_object(bool by_vptr, bool by_class, bool updated) {
    const classes::Object& object = *type_->instance;
    const Entry vptr{"vptr", vptr_role, &object.vptr, sizeof(void*), by_vptr};
    const Entry type{cat("class: ", view_.name(type_)), class_role, &object.type, sizeof(void*),
                     by_class};
    const Entry data{cat("updates: ", object.updates), data_role, &object.updates, 4, updated};
    draw_row(cat("the object, ", view_.object(type_)), {vptr, type, data}, by_vptr ? 0 : 1);
  }

  void draw_vtable(std::size_t loaded, const char* remark = "") {
    std::vector<Entry> slots;
    for (std::uint32_t i = 0; i < classes::method_count; ++i) {
      slots.push_back({view_.method(type_, i), vptr_role, &type_->vtable->slots[i], sizeof(void*),
                       i == loaded || asked_ == nullptr});
    }
    draw_row(cat(view_.name(type_), "'s vtable", remark), slots, loaded);
  }

  void draw_chain(std::size_t loaded, const std::string& title) {
    std::vector<Entry> chain;
    for (std::uint32_t i = 0; i <= type_->depth; ++i) {
      const bool all = asked_ == nullptr;
      chain.push_back({view_.name(type_->chain[i]), chain_role, &type_->chain[i], sizeof(void*),
                       all || i == loaded, !all && i == asked_->wanted->depth});
    }
    draw_row(title, chain, ~0U, asked_ != nullptr ? asked_->wanted->depth : type_->depth);
  }

  void draw_overview() {
    draw_object(true, true, true);
    draw_vtable(~0U);
    draw_chain(0, cat(view_.name(type_), "'s chain of bases"));
  }

  void draw_call() {
    const bool is_virtual = asked_->technique == Technique::virtual_call;
    const bool has_slot = is_virtual && !step_.is("vptr");
    draw_object(is_virtual, false, asked_->answered);
    draw_vtable(has_slot ? asked_->slot : ~0U, is_virtual ? "" : ", not needed");
    const bool known = has_slot || !is_virtual;
    const std::string code = known ? view_.method(type_, asked_->slot) + "()" : "not known yet";
    draw_row(is_virtual ? "the code to run" : "the code, chosen by the compiler",
             {{code, asked_->answered ? Role::good : data_role, nullptr, 0, known}});
  }

  void draw_cast() {
    const bool started = !step_.is("no-flag");
    const bool beyond = started && !step_.is("class");
    const Class& wanted = *asked_->wanted;
    Technique technique = asked_->technique;
    if (technique == Technique::flags && wanted.flag == 0) technique = Technique::walk;
    const bool indexed =
        technique == Technique::chain && asked_->answered && wanted.depth <= type_->depth;
    draw_object(false, started, false);
    const bool climbs = beyond && technique == Technique::walk && type_ != &wanted;
    draw_row(
        cat("the class ", view_.name(type_), technique == Technique::exact ? ", not read" : ""),
        {{"parent", class_role, &type_->parent, sizeof(void*), climbs},
         {"chain", chain_role, &type_->chain, sizeof(void*), indexed},
         {cat("depth: ", type_->depth), depth_role, &type_->depth, 4,
          beyond && technique == Technique::chain},
         {"flags", flags_role, &type_->flags, 8, beyond && technique == Technique::flags}},
        technique == Technique::chain  ? 1
        : technique == Technique::walk ? 0
                                       : ~0U);
    if (technique == Technique::flags) return draw_flags(beyond);
    if (technique == Technique::walk) return draw_walk(beyond);
    if (technique == Technique::chain) {
      return draw_chain(indexed ? wanted.depth : ~0U,
                        cat(view_.name(&wanted), " would be at [", wanted.depth, "]"));
    }
    draw_row("the two addresses, compared",
             {{view_.name(type_), class_role, nullptr, 0, beyond},
              {!beyond          ? "?"
               : asked_->passed ? "="
                                : "≠",
               Role::line, nullptr, 0, true},
              {view_.name(&wanted), wanted_role, nullptr, 0, true, true}});
  }

  void draw_walk(bool begun) {
    const Class* const here = step_.is("climb") ? step_.value<const Class*>(0) : asked_->wanted;
    std::vector<Entry> path;
    std::size_t focus = 0;
    for (const Class* type = type_; type != nullptr; type = type->parent) {
      if (begun) focus = path.size();
      const bool is_wanted = type == asked_->wanted;
      path.push_back(
          {view_.name(type), class_role, &type->parent, sizeof(void*), begun, is_wanted});
      begun &= type != here;
    }
    draw_row("from parent to parent", path, ~0U, focus);
  }

  // One box for each flag that is in use, or for those around the wanted one.
  void draw_flags(bool loaded) {
    const int wanted = std::countr_zero(asked_->wanted->flag);
    Rect strip = start_row(cat("its flags; bit ", wanted, " means ", view_.name(asked_->wanted)));
    int used = 8;
    for (const Class* type : view_.classes)
      used = std::max(used, static_cast<int>(std::bit_width(type->flag)));
    const int count = std::min(used, static_cast<int>(fitting(strip.w, 16)));
    const int first = std::clamp(wanted - count / 2, 0, used - count);
    const float width = (strip.w + 3) / static_cast<float>(count);
    for (int bit = first; bit < first + count; ++bit) {
      const std::uint64_t mask = std::uint64_t{1} << bit;
      const bool set = (type_->flags & mask) != 0;
      const auto owner = std::ranges::find(view_.classes, mask, &Class::flag);
      Rect rect = strip.cut_left(width);
      rect.w -= 3;
      canvas_.box(rect)
          .radius(3)
          .fill(flags_role, loaded && set ? 0.3F : 0.05F)
          .stroke(flags_role, 1, loaded && set ? 1 : 0.45F)
          .mono()
          .label(set ? "1" : "0", 13, loaded && set ? Role::ink : Role::muted)
          .at(&type_->flags)
          .tip(cat("bit ", bit, ": ",
                   owner != view_.classes.end() ? view_.name(*owner) : "not in use"));
      if (bit == wanted)
        canvas_.box(rect.inset(-2.5F)).radius(5).stroke(wanted_role, 1.5F).dashed();
    }
  }

  Canvas& canvas_;
  Rect area_;
  const CastsView& view_;
  const Step& step_;
  const Question* asked_;
  const Class* type_ = nullptr;
  float pitch_ = 0;
  std::uint32_t rows_ = 0;
  Point from_;  // where the arrow to the next row starts
  Role from_role_ = Role::muted;
};

}  // namespace

void draw_tables(Canvas& canvas, Rect area, const CastsView& view, const Step& step) {
  TableDrawing(canvas, area, view, step).draw();
}

}  // namespace cachewalk::casts_scene
