// The pool as a row of slots, with the registry's table above it and the game's references below.
#include <algorithm>

#include "draw/cells.hpp"
#include "draw/legend.hpp"
#include "draw/links.hpp"
#include "draw/split.hpp"
#include "scenes/slot_map/world.hpp"

namespace cachewalk::slot_scene {
namespace {

enum Id : std::uint8_t {
  slot_id = 1,
  object_id,
  version_id,
  page_id,
  first_free_id,
  entry_id,
  sought_id,
  reference_id,
};

constexpr float strip_height = 23;  // of the name in hand, and of the old table
constexpr float narrowest_reference = 58;
constexpr float least_height_for_both = 250;  // the registry and the references

// All three rows have one pitch where they can, so that arrows between them run straight.
CellsOptions row_of(std::size_t count, std::uint32_t focus, float narrowest = 36) {
  return {.count = static_cast<std::uint32_t>(count),
          .focus = focus,
          .narrowest = narrowest,
          .widest = 104,
          .highest = 56,
          .most_rows = 1,
          .numbered = false,
          .align = Align::left};
}

std::string handle_text(Handle handle, float room, bool versioned) {
  std::string text = cat("slot ", handle.index, versioned ? cat(" · v", handle.version) : "");
  if (text_width(text, 11) + 4 <= room) return text;
  return cat(handle.index, versioned ? cat(" v", handle.version) : "");
}

// Those used last, in the order in which they were made.
std::vector<const Reference*> latest_references(const World& world, std::size_t most) {
  std::vector<const Reference*> chosen;
  for (const Reference& reference : world.references) {
    if (reference.last_use > 0) chosen.push_back(&reference);
    if (chosen.size() > most)
      chosen.erase(std::ranges::min_element(chosen, {}, &Reference::last_use));
  }
  return chosen;
}

class WorldDrawing {
 public:
  WorldDrawing(Canvas& canvas, const World& world, const Step& step)
      : canvas_(canvas), world_(world), pool_(world.pool), step_(step) {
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
    Rect area = canvas_.area();
    const auto kept = latest_references(world_, fitting(area.w, narrowest_reference));
    bool table = world_.registry.has_value();
    bool references = !kept.empty() || !table;
    if (table && references && area.h < least_height_for_both) {
      (world_.on_registry() ? references : table) = false;
    }
    if (table && references ? area.h >= least_height_for_both + 50 : !is_low(area)) {
      draw_key(area, table);
    }
    const bool mapped = pool_.capacity() > fitting(area.w, narrowest_slot());
    const Share margin = grow().weighted(0.01F);
    const auto [top, title, buckets, over, slots, under, cards, label, bottom, map] =
        split(area, {margin, optional(strip_height).when(table),
                     grow(strip_height + card_height, strip_height + 39).when(table),
                     grow(table ? 16 : 28, table ? 84 : 44), grow(38, 59).weighted(2),
                     grow(table || !references ? 28 : 16, references ? 84 : 44),
                     grow(card_height, 41).when(references), optional(16).when(references), margin,
                     optional(40, 90).when(mapped)});
    if (!map.empty()) draw_map(map.moved(0, 4));
    if (pool_.capacity() == 0) {
      draw_placeholder(canvas_, slots, "the pool: no slots yet");
    } else {
      draw_pool(slots);
      draw_free_list(table ? LinkStyle::Route::under : LinkStyle::Route::over,
                     table ? under.h : over.h);
    }
    if (table) draw_table(title, buckets);
    if (!kept.empty() && references) draw_references(cards, label, kept);
  }

 private:
  // The slots have them even when the game keeps bare indices.
  [[nodiscard]] bool shows_versions() const { return world_.versioned || canvas_.shows_details(); }

  void draw_key(Rect& area, bool table) {
    std::vector<LegendItem> items{{"object", object_role},
                                  {"free list", free_role, LegendItem::Mark::line}};
    if (shows_versions())
      items.insert(items.begin() + 1, {"v: version", version_role, LegendItem::Mark::solid});
    if (table) items.push_back({"name and handle", key_role});
    draw_legend(canvas_, area, items);
  }

  // Its number and its version stand side by side.
  [[nodiscard]] float narrowest_slot() const {
    return std::max(36.0F, text_width(cat(pool_.capacity(), " v0"), 11) + 10);
  }

  void draw_map(Rect area) {
    const auto dot = [this](std::uint32_t first, std::uint32_t /*end*/) {
      return pool_.peek(first).live() ? Texel{object_role, 170} : Texel{free_role, 50};
    };
    const Overview map(canvas_, area, pool_.capacity(), {dot, "slot", "blue in use, violet free"});
    if (slot_) map.ring(*slot_);
  }

  // The slot that the step is about; or else that of the name which it is about.
  [[nodiscard]] std::uint32_t pool_focus() const {
    if (slot_) return *slot_;
    for (std::uint32_t i = 0; !canvas_.sought().empty() && i < pool_.capacity(); ++i) {
      if (canvas_.sought_in(std::span(&pool_.peek(i), 1))) return i;
    }
    const std::string_view name = key_ != nullptr ? key_ : world_.subject.data();
    for (std::uint32_t i = 0; i < pool_.capacity(); ++i) {
      if (pool_.peek(i).live() && pool_.peek(i).object.name == name) return i;
    }
    return static_cast<std::uint32_t>(std::max(0, pool_.first_free()));
  }

  [[nodiscard]] std::optional<Rect> place_of(std::uint32_t slot) const {
    if (!slots_ || !slots_->shows(slot)) return std::nullopt;
    return slots_->at(slot).inset(0, -3);
  }

  void draw_pool(Rect area) {
    const std::uint32_t size = pool_.page_size();
    CellsOptions options = row_of(pool_.capacity(), pool_focus(), narrowest_slot());
    options.group = size;
    options.gap = is_narrow(area) ? 2 : 7;
    options.lowest = 38;
    const Cells& slots = slots_.emplace(canvas_, area, options);
    for (std::uint32_t page = slots.shown().first / size; page * size < slots.shown().end; ++page) {
      const Rect frame = slots.stretch(page * size, (page + 1) * size).front();
      canvas_.box(frame.inset(1 - options.gap / 2, -3))
          .fill(Role::surface)
          .stroke(Role::muted, 1, 0.6F)
          .id(page_id, page)
          .tip(cat("page ", page));
    }
    for (const auto [index, rect] : slots) draw_slot(index, rect);
    if (!slot_ || step_.is("add-page")) return;
    const Role verdict = world_.holds_subject(pool_.peek(*slot_)) ? Role::good : Role::bad;
    slots.cursor(*slot_, step_.is_any({"resolve", "bare-index"}) ? verdict : Role::accent);
  }

  void draw_slot(std::uint32_t index, Rect rect) {
    const Slot& slot = pool_.peek(index);
    Rect head = rect.cut_top(rect.h >= 50 ? 18 : 15).moved(0, -1);
    const bool wide = head.w >= 76;
    const std::string version = cat("v", slot.version);
    const float badge = text_width(version, 11, true) + (wide ? 12.0F : 3.0F);
    if (shows_versions())
      canvas_.box(head.cut_right(std::min(head.w * 0.62F, badge)))
          .fill(version_role, 0.3F)
          .at(&slot.version)
          .id(version_id, index)
          .mono()
          .label(version, 11);
    if (const std::string number = cat(wide ? "slot " : "", index);
        text_width(number, 11) <= head.w) {
      canvas_.text({head.x + (wide ? 4.0F : 1.0F), head.centre().y}, number, {.size = 11});
    }
    if (!slot.live()) {
      Shape shape = slot.next_free == Slot::retired
                        ? draw_spent(canvas_, rect).label(rect.w >= 46 ? "retired" : "✗", 11)
                        : draw_vacant(canvas_, rect)
                              .stroke(free_role, 1, 0.7F)
                              .label("free", 11, Role::muted);
      return void(shape.at(&slot).id(slot_id, index));
    }
    const auto& [name, users] = slot.object;
    canvas_.box(rect)
        .tile(object_role)
        .at(&slot)
        .id(object_id, hash_text(name) + index)
        .label(cat(name, users > 1 ? cat(" ×", users) : ""), 15)
        .tip(cat(name, " at ", hex(address_of(&slot.object)),
                 users > 0 ? ", " + counted(users, "user") : ""))
        .click(cat(users > 0 ? "release " : "erase ", op_word(name)));
  }

  void draw_free_list(LinkStyle::Route route, float room) {
    const float reach = std::min(room - 17, 22.0F);
    for (const auto [index, rect] : *slots_) {
      const std::int32_t next = pool_.peek(index).next_free;
      if (next < 0) continue;
      const auto target = static_cast<std::uint32_t>(next);
      draw_link_or_stub(canvas_, place_of(index), place_of(target),
                        {free_role, route, reach + 3, 1.25F, index + 1, target < index});
    }
    const std::optional<Rect> first = place_of(static_cast<std::uint32_t>(pool_.first_free()));
    if (!first) return;
    const float y =
        route == LinkStyle::Route::over ? first->y - reach - 9 : first->bottom() + reach + 9;
    const Rect tag{std::max(2.0F, first->centre().x - 30), y - 6, 60, 12};
    canvas_.box(tag).label("first free", 11, free_role).id(first_free_id);
    draw_link(canvas_, tag, *first, {.role = free_role}).id(first_free_id, 1);
  }

  Shape draw_name(const char* key, Rect rect, Role role) {
    return canvas_.box(rect).tile(role).label(key, 12).id(entry_id, hash_text(key)).tip(key);
  }

  // `title` is empty in a low pane.
  void draw_table(Rect title, Rect area) {
    const Registry::Table& table = world_.registry->table();
    const bool holding =
        key_ != nullptr && !step_.is_any({"place", "found", "remove", "shift", "shift-end"});
    Rect hand = area.cut_top(strip_height);
    if (!title.empty() && !table.retiring.empty()) {
      draw_old_table(title, table);
    } else if (!title.empty() || !holding) {
      Rect row = title.empty() ? hand : title;
      draw_heading(canvas_, row, "registry",
                   cat("name → handle, in ", counted(table.buckets().size(), "bucket")));
    }
    CellsOptions options = row_of(table.buckets().size(),
                                  canvas_.sought_in(table.buckets()).value_or(bucket_.value_or(0)));
    options.lowest = card_height;
    const Cells buckets(canvas_, area, options);
    for (const auto [i, rect] : buckets) {
      const Entry& entry = table.buckets()[i];
      if (!entry.occupied()) {
        draw_vacant(canvas_, rect)
            .mono()
            .label(i, 11, Role::muted)
            .at(&entry)
            .id(slot_id, address_of(&entry));
        continue;
      }
      const std::uint64_t identity = hash_text(entry.key);
      draw_card(canvas_, rect,
                {entry.key, handle_text(entry.value, rect.w, true), key_role, ~identity})
          .id(entry_id, identity)
          .at(&entry)
          .tip(entry.key)
          .click("find " + op_word(entry.key));
      const bool current = (bucket_ == i && !holding) || slot_ == entry.value.index;
      draw_link_or_stub(canvas_, rect, place_of(entry.value.index),
                        {.role = current ? Role::accent : key_role,
                         .width = current ? 2.0F : 1.0F,
                         .identity = identity});
    }
    if (bucket_) buckets.cursor(*bucket_, Role::accent, 1);
    if (!holding) return;
    const Rect under = buckets.at(bucket_.value_or(0));
    Shape held = draw_name(key_, {under.x, hand.y + 1, under.w, 18}, Role::accent);
    // A name that is only being looked for is not the entry of that name.
    if (key_ == world_.subject.data()) held.id(sought_id);
  }

  void draw_old_table(Rect area, const Registry::Table& table) {
    canvas_.text({area.x, area.centre().y}, "old table", {.size = 11});
    area.cut_left(56);
    for (const auto [i, rect] :
         Cells(canvas_, area, row_of(table.retiring.size(), std::max(table.rehashed, 1U) - 1))) {
      const Entry& entry = table.retiring[i];
      draw_vacant(canvas_, rect).dashed().at(&entry).id(slot_id, address_of(&entry));
      if (i >= table.rehashed && entry.occupied()) draw_name(entry.key, rect, key_role).at(&entry);
    }
  }

  void draw_references(Rect area, Rect label, const std::vector<const Reference*>& kept) {
    CellsOptions options = row_of(kept.size(), 0, narrowest_reference);
    options.lowest = card_height;
    for (const auto [i, rect] : Cells(canvas_, area, options)) draw_reference(*kept[i], rect);
    if (label.empty()) return;
    canvas_.text({label.x + 2, label.y + 9},
                 cat(world_.versioned ? "handles" : "indices", " that the game keeps"),
                 {.size = 11});
  }

  void draw_reference(const Reference& reference, Rect rect) {
    struct Look {
      Role role;
      const char* mark;
      const char* tip;
    };
    constexpr std::array<Look, 4> looks{{{Role::good, "", "valid"},
                                         {Role::muted, "⊘ ", "stale, and would be caught"},
                                         {Role::bad, "✗ ", "finds another object"},
                                         {Role::bad, "✗ ", "finds a free slot"}}};
    const Finding finding = world_.finding(reference);
    const auto [role, mark, tip] = looks[static_cast<std::size_t>(finding)];
    const bool current = slot_ && !world_.on_registry() && reference.name == world_.subject.data();
    const float width = current ? 2.5F : 1.25F;
    const std::uint64_t identity = hash_text(reference.name);
    Shape card =
        draw_card(canvas_, rect,
                  {cat(mark, reference.name),
                   handle_text(reference.handle, rect.w, world_.versioned), role, identity});
    card.stroke(role, width).tip(tip).click("get " + op_word(reference.name));
    if (finding == Finding::caught) card.dashed();
    const std::optional<Rect> slot = place_of(reference.handle.index);
    if (!slot) return;
    if (finding != Finding::caught) {
      return void(draw_link(canvas_, rect, *slot, {.role = role, .width = width})
                      .id(reference_id, identity));
    }
    // It stops short of the slot, at a bar.
    const Point from = rect.top_centre();
    const Point to{from.x + (slot->centre().x - from.x) * 0.75F,
                   from.y + (slot->bottom() - from.y) * 0.75F};
    canvas_.line(from, to, role, width).dashed().id(reference_id, identity);
    canvas_.box({to.x - 9, to.y - 2, 18, 3}).fill(role).id(reference_id, identity + 1);
  }

  Canvas& canvas_;
  const World& world_;
  const Pool& pool_;
  const Step& step_;
  std::optional<Cells> slots_;
  std::optional<std::uint32_t> slot_;
  std::optional<std::uint32_t> bucket_;
  const char* key_ = nullptr;
};

}  // namespace

void draw_world(Canvas& canvas, const World& world, const Step& step) {
  WorldDrawing(canvas, world, step).draw();
}

}  // namespace cachewalk::slot_scene
