// The pool as a row of slots, with the registry's table above it and the game's references below.
#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"
#include "scenes/slot_map/world.hpp"

namespace cachewalk::slot_scene {
namespace {

enum Id : std::uint8_t {
  slot_id = 1,
  object_id,
  version_id,
  page_id,
  link_id,
  bucket_id,
  entry_id,
  entry_arrow_id,
  reference_id,
  reference_arrow_id,
  cursor_id,
};

// As many cells of a row as fit, around `focus`.
struct Window {
  Rect rect;
  float pitch = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  Window() = default;
  Window(Rect row, std::uint32_t count, std::uint32_t focus, float widest) : rect(row) {
    std::uint32_t shown = std::min(count, fitting(row.w, 36));
    if (shown < count && shown > 4) shown -= shown % 4;
    if (shown == 0) return;
    first = std::min(focus - focus % shown, count - shown);
    end = first + shown;
    pitch = std::min(widest, row.w / static_cast<float>(shown));
  }

  [[nodiscard]] bool shows(std::uint32_t i) const { return i >= first && i < end; }
  [[nodiscard]] Rect at(std::uint32_t i) const {
    return {rect.x + static_cast<float>(i - first) * pitch + 1.5F, rect.y, pitch - 3, rect.h};
  }
};

class WorldDrawing {
 public:
  WorldDrawing(Canvas& canvas, const World& world, const Step& step)
      : canvas_(canvas), world_(world), pool_(world.pool), step_(step), area_(canvas.area()) {
    const bool ours = *step.event.file != '\0';
    if (ours && is_pool_step(step)) {
      slot_ = step.value<std::uint32_t>(0);
    } else if (ours) {
      key_ = step.value<const char*>(0);
      if (!step_.is_any({"hash-word", "grow", "grown"})) bucket_ = step.value<std::uint32_t>(1);
    }
  }

  void draw() {
    canvas_.note(cat(counted(pool_.size(), "object"), " · ", counted(pool_.capacity(), "slot")));
    const std::vector<const Reference*> kept = chosen_references();
    bool table = world_.registry.has_value();
    bool references = !kept.empty() || !table;
    if (table && references && area_.h < 250) (world_.on_registry() ? references : table) = false;
    if (area_.h >= (table && references ? 300.0F : 220.0F)) draw_key(table);
    if (pool_.capacity() > fitting(area_.w, 36) && area_.h >= 190) draw_map(area_.cut_bottom(36));

    // What the rows do not need goes to the arrows between them.
    const bool roomy = area_.h >= (table && references ? 270.0F : 190.0F);
    const float table_height = table ? (roomy ? 86.0F : 54.0F) : 0;
    const float slot_height = roomy ? 56 : 38;
    const float chip_height = references ? (roomy ? 38.0F : 31.0F) : 0;
    const float above = table ? 0 : (roomy ? 44.0F : 26.0F);
    const float below = references ? 0 : (roomy ? 40.0F : 24.0F);
    const float spare = area_.h - table_height - slot_height - chip_height - above - below;
    const float gaps = table && references ? 2 : 1;
    const float gap = std::clamp(spare / gaps, 14.0F, 84.0F);
    area_.cut_top(std::max(0.0F, spare - gap * gaps) / 2);
    const Rect table_rect = area_.cut_top(table_height);
    area_.cut_top(table ? gap : above);
    draw_pool(area_.cut_top(slot_height), !table);
    area_.cut_top(gap);
    if (table) draw_table(table_rect);
    if (references) draw_references(area_.cut_top(chip_height), kept);
  }

 private:
  void draw_key(bool table) {
    std::vector<LegendItem> items{{"object", object_role},
                                  {"v: version", version_role, LegendItem::Mark::solid},
                                  {"free list", free_role, LegendItem::Mark::line}};
    if (table) items.push_back({"name and handle", key_role});
    draw_legend(canvas_, area_, items);
  }

  void draw_map(Rect rect) {
    canvas_.text({rect.x, rect.y + 12}, "all slots: blue in use, violet free", {.size = 11});
    rect.cut_top(21);
    const std::uint32_t count = std::min(pool_.capacity(), fitting(rect.w, 1));
    const std::span<Texel> texels = canvas_.raster(rect, count, 1);
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto index = static_cast<std::uint32_t>(std::uint64_t{i} * pool_.capacity() / count);
      texels[i] = pool_.peek(index).live() ? Texel{object_role, 170} : Texel{free_role, 50};
    }
    if (!slot_) return;
    const float x =
        rect.w * (static_cast<float>(*slot_) + 0.5F) / static_cast<float>(pool_.capacity());
    canvas_.box({rect.x + x - 3, rect.y - 2, 6, rect.h + 4}).current().id(cursor_id, 2);
  }

  // The slot that the step is about; or else that of the name which it is about.
  [[nodiscard]] std::uint32_t pool_focus() const {
    if (slot_) return *slot_;
    const char* const name = key_ != nullptr ? key_ : world_.subject.data();
    for (std::uint32_t i = 0; i < pool_.capacity(); ++i) {
      const Pool::Slot& slot = pool_.peek(i);
      if (slot.live() && std::string_view(slot.object.name) == name) return i;
    }
    return static_cast<std::uint32_t>(std::max(0, pool_.first_free()));
  }

  [[nodiscard]] Role verdict() const {
    if (!step_.is_any({"resolve", "bare-index"})) return Role::accent;
    const Pool::Slot& slot = pool_.peek(*slot_);
    const bool right = slot.live() && std::string_view(slot.object.name) == world_.subject.data();
    return right ? Role::good : Role::bad;
  }

  void draw_pool(Rect row, bool list_above) {
    if (pool_.capacity() == 0) {
      row.w = std::min(row.w, 400.0F);
      canvas_.box(row).stroke(Role::line).dashed().label("the pool: no pages yet", 12, Role::muted);
      return;
    }
    slots_ = Window(row, pool_.capacity(), pool_focus(), 104);
    for (std::uint32_t i = slots_.first; i < slots_.end; ++i) {
      if (i == slots_.first || i % pool_.page_size() == 0) {
        const std::uint32_t page = i / pool_.page_size();
        const Rect last = slots_.at(std::min(slots_.end, (page + 1) * pool_.page_size()) - 1);
        const Rect first = slots_.at(i);
        canvas_.box({first.x, row.y - 3, last.right() - first.x, row.h + 6})
            .fill(Role::surface)
            .stroke(Role::muted, 1, 0.6F)
            .id(page_id, page)
            .tip(cat("page ", page));
      }
      draw_slot(i);
    }
    draw_free_list(list_above);
    if (slot_ && !step_.is("add-page")) {
      canvas_.box(inner(*slot_).inset(-2)).radius(7).stroke(verdict(), 2).id(cursor_id);
    }
  }

  // Leaves room for the page's frame.
  [[nodiscard]] Rect inner(std::uint32_t index) const {
    Rect rect = slots_.at(index);
    const float margin = rect.w >= 50 ? 3 : 0;
    if (index % pool_.page_size() == 0) rect.cut_left(margin);
    if ((index + 1) % pool_.page_size() == 0) rect.cut_right(margin);
    return rect;
  }

  void draw_slot(std::uint32_t index) {
    const Pool::Slot& slot = pool_.peek(index);
    Rect rect = inner(index);
    Rect head = rect.cut_top(rect.h >= 50 ? 18 : 15);
    const bool wide = head.w >= 76;
    const std::string version = cat("v", slot.version);
    const float badge =
        std::min(head.w * 0.62F, text_width(version, 11, true) + (wide ? 12.0F : 3.0F));
    canvas_.box(head.cut_right(badge).moved(0, -1))
        .fill(version_role, 0.3F)
        .at(&slot.version)
        .id(version_id, index)
        .mono()
        .label(version, 11);
    const std::string number = cat(wide ? "slot " : "", index);
    if (text_width(number, 11) <= head.w) {
      canvas_.text({head.x + (wide ? 4.0F : 1.0F), head.centre().y - 1}, number, {.size = 11});
    }
    Shape shape = canvas_.box(rect).at(&slot).id(slot_id, index);
    if (slot.next_free == Pool::Slot::retired) {
      shape.fill(Role::muted, 0.35F).hatched().label(rect.w >= 46 ? "retired" : "✗", 11);
    } else if (!slot.live()) {
      shape.stroke(free_role, 1, 0.7F).dashed().label("free", 11, Role::muted);
    } else {
      const Resource& object = slot.object;
      const std::string users = object.users > 1 ? cat(" ×", object.users) : "";
      canvas_.box(rect)
          .tile(object_role)
          .at(&slot)
          .id(object_id, hash_text(object.name) + index)
          .label(cat(object.name, users), 15)
          .tip(cat(object.name, " at ", hex(address_of(&object)),
                   object.users > 0 ? ", " + counted(object.users, "user") : ""))
          .click(cat(object.users > 0 ? "release " : "erase ", op_word(object.name)));
    }
  }

  // On the side that the other arrows leave free, or else below.
  void draw_free_list(bool above) {
    const float sign = above ? -1 : 1;
    const float y = above ? slots_.rect.y - 4 : slots_.rect.bottom() + 4;
    const float most = slots_.rect.h >= 50 ? 22 : 10;
    for (std::uint32_t i = slots_.first; i < slots_.end; ++i) {
      const auto next = static_cast<std::uint32_t>(pool_.peek(i).next_free);
      if (!slots_.shows(next)) continue;
      const float from = slots_.at(i).centre().x + 4;
      const float to = slots_.at(next).centre().x - 4;
      const float bow = std::min(most, 5 + std::fabs(to - from) * 0.07F);
      canvas_.arrow({from, y}, {to, y}, free_role, 1.25F)
          .bend(std::copysign(bow, from - to) * sign)
          .id(link_id, i + 1);
    }
    const auto head = static_cast<std::uint32_t>(pool_.first_free());
    if (!slots_.shows(head)) return;
    const float x = slots_.at(head).centre().x - 8;
    const float far = y + sign * (most + 1);
    canvas_.arrow({x, far}, {x, y}, free_role).id(link_id);
    canvas_
        .text({std::clamp(x, area_.x + 26, area_.right() - 26), far + sign * 6}, "first free",
              {.size = 11, .ink = free_role, .align = Align::centre})
        .id(link_id, ~0U);
  }

  Shape draw_entry(const char* key, Rect rect, Role role) {
    return canvas_.box(rect).tile(role).id(entry_id, hash_text(key)).tip(key);
  }

  void draw_table(Rect rect) {
    const Registry::Table& table = world_.registry->table();
    const auto count = static_cast<std::uint32_t>(table.buckets().size());
    const bool roomy = rect.h >= 80;
    const Window buckets(rect.cut_bottom(roomy ? 36 : 30), count, bucket_.value_or(0), 104);
    const Rect hand = rect.cut_bottom(23);
    const bool holding =
        key_ != nullptr && !step_.is_any({"place", "found", "remove", "shift", "shift-end"});
    if (roomy && !table.retiring.empty()) {
      draw_old(rect, buckets.pitch, table);
    } else if (roomy || !holding) {
      const Rect title = roomy && holding ? rect : hand;
      canvas_
          .text({title.x, title.bottom() - 10},
                cat("registry: name → handle, in ", counted(count, "bucket")), {.size = 11})
          .id(bucket_id, ~0U);
    }
    for (std::uint32_t i = buckets.first; i < buckets.end; ++i) {
      const Entry& entry = table.buckets()[i];
      Shape empty = canvas_.box(buckets.at(i)).at(&entry).id(bucket_id, address_of(&entry));
      if (!entry.occupied()) empty.stroke(Role::line).mono().label(i, 11, Role::muted);
    }
    for (std::uint32_t i = buckets.first; i < buckets.end; ++i) {
      const Entry& entry = table.buckets()[i];
      if (!entry.occupied()) continue;
      const Rect cell = buckets.at(i);
      draw_entry(entry.key, cell, key_role).at(&entry).click("find " + op_word(entry.key));
      draw_two_lines(cell, entry.key, handle_text(entry.value, cell.w, true), Role::muted,
                     hash_text(entry.key));
      if (!slots_.shows(entry.value.index)) continue;
      const bool current = bucket_ == i && !holding;
      const bool followed = slot_ == entry.value.index;
      const Rect target = slots_.at(entry.value.index);
      canvas_.arrow(cell.bottom_centre(), {target.centre().x, target.y - 4})
          .stroke(current || followed ? Role::accent : key_role, current || followed ? 2 : 1)
          .id(entry_arrow_id, hash_text(entry.key));
    }
    const Rect at = buckets.at(bucket_.value_or(buckets.first));
    if (bucket_) canvas_.box(at.inset(-2)).radius(7).current().id(cursor_id, 1);
    if (!holding) return;
    // A name that is only being looked for is not the entry of that name.
    const bool sought = key_ == world_.subject.data();
    Shape held = draw_entry(key_, {at.x, hand.y + 1, at.w, 18}, Role::accent).label(key_, 12);
    if (sought) held.id(cursor_id, 3);
  }

  void draw_old(Rect rect, float pitch, const Registry::Table& table) {
    const auto count = static_cast<std::uint32_t>(table.retiring.size());
    const Window old({rect.x, rect.y + 2, rect.w, 21}, count, std::max(table.rehashed, 1U) - 1,
                     pitch);
    for (std::uint32_t i = old.first; i < old.end; ++i) {
      const Entry& entry = table.retiring[i];
      canvas_.box(old.at(i))
          .stroke(Role::line)
          .dashed()
          .at(&entry)
          .id(bucket_id, address_of(&entry));
      if (i < table.rehashed || !entry.occupied()) continue;
      draw_entry(entry.key, old.at(i), key_role).at(&entry).label(entry.key, 12);
    }
    const Rect last = old.at(old.end - 1);
    canvas_.text({last.right() + 8, last.centre().y}, "the old table", {.size = 11});
  }

  static std::string handle_text(Handle handle, float room, bool versioned) {
    std::string text = cat("slot ", handle.index, versioned ? cat(" · v", handle.version) : "");
    if (text_width(text, 11) + 4 <= room) return text;
    return cat(handle.index, versioned ? cat(" v", handle.version) : "");
  }

  void draw_two_lines(Rect rect, Piece first, Piece second, Role ink, std::uint64_t which) {
    rect = {rect.x, rect.y + 1, rect.w, rect.h - 2};
    canvas_.box(rect.cut_top(rect.h / 2)).strong().label(first, 12).id(cursor_id, which * 2);
    canvas_.box(rect).label(second, 11, ink).id(cursor_id, which * 2 + 1);
  }

  // Those used last, as many as fit, in the order in which they were made.
  [[nodiscard]] std::vector<const Reference*> chosen_references() const {
    const std::size_t most = fitting(area_.w, 58);
    std::vector<const Reference*> chosen;
    for (const Reference& reference : world_.references) {
      if (reference.last_use > 0) chosen.push_back(&reference);
      if (chosen.size() <= most) continue;
      chosen.erase(std::ranges::min_element(chosen, {}, &Reference::last_use));
    }
    return chosen;
  }

  void draw_references(Rect row, const std::vector<const Reference*>& kept) {
    const float pitch = std::min(104.0F, row.w / std::max<float>(1, kept.size()));
    const std::string title = cat(world_.versioned ? "handles" : "indices", " that the game keeps");
    const float used = pitch * static_cast<float>(kept.size());
    if (used + 8 + text_width(title, 11) <= row.w) {
      canvas_.text({row.x + used + 8, row.centre().y}, title, {.size = 11});
    } else if (area_.h >= 16) {
      canvas_.text({row.x, row.bottom() + 10}, title, {.size = 11});
    }
    for (const Reference* reference : kept) {
      Rect chip = row.cut_left(pitch).inset(2);
      chip = {chip.x, row.y, chip.w, row.h};
      const Finding finding = world_.finding(*reference);
      const bool current =
          slot_ && !world_.on_registry() && reference->name == world_.subject.data();
      constexpr std::array roles{Role::good, Role::muted, Role::bad, Role::bad};
      constexpr std::array marks{"", "⊘ ", "✗ ", "✗ "};
      constexpr std::array tips{"valid", "stale, and would be caught", "finds another object",
                                "finds a free slot"};
      const auto which = static_cast<std::size_t>(finding);
      const std::uint64_t id = hash_text(reference->name);
      Shape shape =
          canvas_.box(chip).fill(roles[which], 0.1F).stroke(roles[which], current ? 2.5F : 1);
      shape.id(reference_id, id).tip(tips[which]).click("get " + op_word(reference->name));
      if (finding == Finding::caught) shape.dashed();
      draw_two_lines(chip, cat(marks[which], reference->name),
                     handle_text(reference->handle, chip.w, world_.versioned), roles[which],
                     id + 1);
      if (!slots_.shows(reference->handle.index)) continue;
      const Rect slot = slots_.at(reference->handle.index);
      const Point from = chip.top_centre();
      const float lean = std::clamp((from.x - slot.centre().x) * 0.2F, -slot.w / 3, slot.w / 3);
      Point to{slot.centre().x + lean, slot.bottom() + 4};
      const bool stopped = finding == Finding::caught;
      if (stopped) to = {to.x + (from.x - to.x) * 0.25F, to.y + (from.y - to.y) * 0.25F};
      Shape line = stopped ? canvas_.line(from, to).dashed() : canvas_.arrow(from, to);
      line.stroke(roles[which], current ? 2.5F : 1.25F).id(reference_arrow_id, id);
      if (stopped)
        canvas_.box({to.x - 9, to.y - 2, 18, 3}).fill(Role::muted).id(reference_arrow_id, id + 1);
    }
  }

  Canvas& canvas_;
  const World& world_;
  const Pool& pool_;
  const Step& step_;
  Rect area_;
  Window slots_;
  std::optional<std::uint32_t> slot_;
  std::optional<std::uint32_t> bucket_;
  const char* key_ = nullptr;
};

}  // namespace

void draw_world(Canvas& canvas, const World& world, const Step& step) {
  WorldDrawing(canvas, world, step).draw();
}

}  // namespace cachewalk::slot_scene
