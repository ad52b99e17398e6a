// Three rows, each reached through a pointer in the one above: the object; its class or its vtable;
// and what settles the question. A cell is filled once it has been loaded.
#include <algorithm>
#include <bit>
#include <cmath>

#include "draw/cells.hpp"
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
  std::string tip;  // if not the text
};

class TableDrawing {
 public:
  TableDrawing(Canvas& canvas, Rect area, const CastsView& view, const Step& step)
      : canvas_(canvas), area_(area), view_(view), step_(step), asked_(view.question()) {
    const Class* const edited = step.is("link") ? step.value<const Class*>(0) : nullptr;
    type_ = asked_ != nullptr ? asked_->subject : edited;
    if (type_ == nullptr) type_ = view.deepest();
  }

  void draw() {
    draw_question(area_.cut_top(22));
    pitch_ = std::min(140.0F, std::floor(area_.h / 3));
    if (asked_ == nullptr) return draw_overview();
    asked_->is_call() ? draw_call() : draw_cast();
  }

 private:
  void draw_question(Rect row) {
    if (asked_ != nullptr && asked_->answered && !asked_->is_call()) {
      const Role role = asked_->passed ? Role::good : Role::bad;
      Shape badge = canvas_.box(row.cut_right(42).inset(0, 1)).radius(10).tile(role).strong();
      badge.label(asked_->passed ? "yes" : "no", 12, role);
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

  void draw_cell(Rect rect, const Entry& entry, std::uint64_t which) {
    Shape shape = canvas_.box(rect).at_bytes(entry.place, entry.size).id(cell_id, which);
    shape.fill(entry.role, entry.loaded ? 0.3F : 0.05F)
        .stroke(entry.role, 1, entry.loaded ? 1 : 0.45F)
        .label(entry.text, 13, entry.loaded ? Role::ink : Role::muted)
        .tip(entry.tip.empty() ? entry.text : entry.tip);
    if (touched(entry.place) && asked_ != nullptr && entry.tip.empty()) shape.current();
    if (entry.wanted) draw_wanted(canvas_, rect);
  }

  // `leads` is the entry that points to the next row. If they do not all fit, those around `focus`.
  // The title stands at the right, clear of the arrow.
  void draw_row(const std::string& title, const std::vector<Entry>& entries,
                std::uint32_t leads = ~0U, std::uint32_t focus = 0) {
    Rect row = area_.cut_top(pitch_);
    const float height = std::clamp(std::round(pitch_ * 0.5F), 18.0F, 46.0F);
    row.cut_bottom(std::floor((pitch_ - height - 14) * 0.3F));
    const Rect strip = row.cut_bottom(height);
    canvas_.text({strip.right(), strip.y - 8}, title,
                 {.size = 11, .align = Align::right, .most_width = strip.w - 24});
    if (from_.x > 0)
      canvas_.arrow(from_, {strip.x + 12, strip.y - 1}, from_role_).id(link_id, rows_);
    from_ = {};
    ++rows_;
    float longest = 0;
    for (const Entry& entry : entries) longest = std::max(longest, text_width(entry.text, 11));
    const Cells cells(canvas_, strip.inset(-1.5F, 0),
                      {.count = static_cast<std::uint32_t>(entries.size()),
                       .focus = focus,
                       .narrowest = std::min(longest + 9, strip.w / 4),
                       .widest = unlimited,
                       .gap = 3,
                       .lowest = height,
                       .most_rows = 1,
                       .sliding = 1,
                       .numbered = false});
    for (const auto [i, rect] : cells) {
      draw_cell(rect, entries[i], rows_ * 1024 + i);
      if (i != leads || !entries[i].loaded) continue;
      from_ = {rect.x + 12, rect.bottom()};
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

  void draw_vtable(std::uint32_t loaded, const char* remark = "") {
    std::vector<Entry> slots;
    for (std::uint32_t i = 0; i < classes::method_count; ++i) {
      slots.push_back({view_.method(type_, i), vptr_role, &type_->vtable->slots[i], sizeof(void*),
                       i == loaded || asked_ == nullptr});
    }
    draw_row(cat(view_.name(type_), "'s vtable", remark), slots, loaded);
  }

  void draw_chain(std::uint32_t loaded, const std::string& title) {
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
        climbs ? 0 : 1);
    if (technique == Technique::flags) return draw_flags(beyond);
    if (technique == Technique::walk) return draw_walk(beyond);
    if (technique == Technique::chain) {
      return draw_chain(indexed ? wanted.depth : ~0U,
                        cat(view_.name(&wanted), " would be at [", wanted.depth, "]"));
    }
    const char* const sign = asked_->passed ? "=" : "≠";
    draw_row("the two addresses, compared",
             {{view_.name(type_), class_role, nullptr, 0, beyond},
              {beyond ? sign : "?", Role::line, nullptr, 0, true},
              {view_.name(&wanted), wanted_role, nullptr, 0, true, true}});
  }

  // One cell for each `parent` that the walk could load.
  void draw_walk(bool begun) {
    const Class* const unread =
        step_.is("climb") ? step_.value<const Class*>(0)->parent : asked_->wanted;
    std::vector<Entry> path;
    std::uint32_t focus = 0;
    for (const Class* type = type_; type != nullptr; type = type->parent) {
      begun &= type != unread;
      if (begun) focus = static_cast<std::uint32_t>(path.size());
      path.push_back({type->parent != nullptr ? view_.name(type->parent) : "null", class_role,
                      &type->parent, sizeof(void*), begun, type->parent == asked_->wanted});
    }
    draw_row("from parent to parent", path, ~0U, focus);
  }

  // One cell for each flag that is in use.
  void draw_flags(bool loaded) {
    std::vector<Entry> bits(8, {"0", flags_role, &type_->flags, 8, false, false, "not in use"});
    const Entry unused = bits[0];
    for (const Class* type : view_.classes) {
      if (type->flag == 0) continue;
      const std::size_t bit = std::countr_zero(type->flag);
      bits.resize(std::max(bits.size(), bit + 1), unused);
      const bool set = (type_->flags & type->flag) != 0;
      bits[bit] = {set ? "1" : "0",        flags_role,      &type_->flags, 8, loaded && set,
                   type == asked_->wanted, view_.name(type)};
    }
    for (std::size_t bit = 0; bit < bits.size(); ++bit)
      bits[bit].tip.insert(0, cat("bit ", bit, ": "));
    const int wanted = std::countr_zero(asked_->wanted->flag);
    draw_row(cat("its flags; bit ", wanted, " means ", view_.name(asked_->wanted)), bits, ~0U,
             wanted);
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
