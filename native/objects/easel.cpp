#include "objects/easel.hpp"

#include <algorithm>
#include <cmath>

#include "engine/characters.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr float glyph_ems = 0.605F;
constexpr float leaf_gap = 2;
constexpr std::size_t longest_real = 6;  // where there are many
constexpr std::size_t longest_integer = 20;
constexpr std::size_t few_objects = 3;

float padding_at(float scale) { return std::round(11 * scale); }

}  // namespace

float cell_width(std::size_t characters, float scale) {
  return std::ceil(static_cast<float>(characters) * glyph_ems * font_at(scale)) + padding_at(scale);
}

std::size_t characters_in(float width) {
  // A label shrinks to the smallest font before it is cut.
  return static_cast<std::size_t>(std::max(1.0F, (width - 5) / (glyph_ems * 11)));
}

std::string cut_name(std::string text, float room) {
  if (text_width(text, 11, true) <= room) return text;
  while (!text.empty() && (text_width(text, 11, true) > room - 7 || is_continuation(text[0]))) {
    text.erase(0, 1);
  }
  return "…" + text;
}

Stroke stroke_for(const Mark& mark, Role usual) {
  if (mark.written) return {Role::accent, 2};
  return {mark.read ? Role::ink : usual, 1.5F};
}

void Easel::outline(Shape shape, Rect rect, const Mark& mark) {
  if (mark.faulted) {
    shape.stroke(Role::bad, 2.5F);
  } else if (mark.written) {
    shape.current();
  } else if (mark.read) {
    shape.stroke(Role::ink, 1.25F);
  }
  if (mark.missed) misses.push_back({rect.right() - 3, rect.y + 1});
}

Shape Easel::cell(Rect rect, const Value& value, const CellLook& look, std::string_view text) {
  Shape shape = canvas.box(rect).radius(std::min(4 * look.scale, rect.h / 4)).mono();
  shape.id(cell_id, look.identity);
  obstacles.push_back(rect);
  if (value.type == nullptr) return shape.stroke(Role::line).label(text, 11, Role::muted);
  const std::uint32_t size = size_of(value);
  if (look.is_freed) {
    shape.fill(Role::muted, 0.35F).hatched();
  } else if (look.shows_wear) {
    const Texel texel = wear_texel(viewing, value.address, size, look.role);
    shape.fill(texel.role, static_cast<float>(texel.alpha) / (texel.role == Role::bad ? 640 : 420));
    has_wear = true;
  } else {
    const bool is_cached = viewing.marks.is_cached(value.address);
    const bool is_grey = !is_cached && viewing.options.shows_footprints && !look.is_in_frame;
    shape.fill(is_grey ? Role::muted : look.role, is_cached ? 0.3F : 0.13F);
  }
  // Its own padding gives way before its text shrinks.
  shape.label(text, font_at(look.scale), look.is_freed ? Role::muted : Role::ink);
  // Among many flags, the pattern of those that are set has to stand out.
  const bool is_set = (text == "T" && value.type->form == Type::Form::boolean) ||
                      (text == "1" && value.bit_width == 1);
  const Wear footprint = look.shows_wear ? Wear{} : viewing.footprint(value.address, size);
  if ((is_set || footprint.touched) && !look.is_freed) {
    shape.fill(look.role).label(text, font_at(look.scale), Role::paper);
  }
  // The bits of a number are all written at once, which would hide their pattern.
  Mark mark = look.is_unmarked ? Mark{} : viewing.marks.of(value);
  mark.read &= !look.is_unread;
  mark.missed |= footprint.misses > 0;
  outline(shape, rect, mark);
  if (value.address == 0) return shape;
  if (!look.is_echo) place(value.address, size, rect);
  return shape.at(value.address, size);
}

void Easel::vacant_cell(Rect rect, const Value& value, const CellLook& look) {
  // Bytes that are shown as such mean something even so.
  const bool is_raw = value.notation == Notation::hex;
  Shape shape = cell(rect, {}, look, is_raw ? viewing.text_of(value, 16) : "");
  shape.dashed().tip("Not in use");
  if (value.type == nullptr) return;
  Mark mark = viewing.marks.of(value);
  mark.written = false;
  mark.read &= !look.is_unread;
  outline(shape.at(value.address, size_of(value)), rect, mark);
  if (!look.is_echo) place(value.address, size_of(value), rect);
}

void Easel::leaf(Rect rect, const Value& value, const CellLook& look, const Exhibit& within) {
  std::size_t room = characters_in(rect.w);
  const LeafKind kind = value.type != nullptr ? leaf_kind(*value.type) : LeafKind::plain;
  if (value.type != nullptr && value.type->kind == TypeKind::real) {
    // More digits are not worth a smaller font.
    const float glyph = glyph_ems * font_at(look.scale);
    room = static_cast<std::size_t>(std::max(3.0F, (rect.w - 6) / glyph));
  }
  const std::string text = viewing.text_of(value, room);
  Shape shape = cell(rect, value, look, text);
  if (text.starts_with('~') || text.find("…") != std::string::npos) {
    shape.tip(viewing.text_of(value, 80));
  }
  if (look.travels && kind == LeafKind::plain && value.type != nullptr) {
    travellers_.emplace(
        blend(blend(within.identity, hash_text(text)), static_cast<std::uint64_t>(look.role)),
        shape);
  }
  if (look.is_freed || look.is_echo || kind == LeafKind::plain) return;
  Pointer pointer{.kind = Pointer::Kind::field,
                  .from = rect,
                  .identity = look.identity,
                  .mark = viewing.marks.at(value.address, value.type->size),
                  .source = &within};
  if (kind == LeafKind::pointer) {
    pointer.target = target_of(viewing.world, value);
    if (pointer.target.address == 0) return;
  } else if (const auto shown = nested.find({value.address, value.type}); shown != nested.end()) {
    pointer.exhibit = shown->second;
    pointer.kind = Pointer::Kind::link;
    pointer.mark = {};
  } else {
    return;
  }
  pointers.push_back(std::move(pointer));
}

void Easel::leaves(Rect rect, const Value& object, std::span<const Leaf> all,
                   std::span<const std::size_t> characters, CellLook look, const Exhibit& within) {
  const float stretch = (rect.w + leaf_gap) / (width_of_leaves(characters, look.scale) + leaf_gap);
  const std::uint64_t identity = look.identity;
  const bool travels = look.travels;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Rect room = rect.cut_left((cell_width(characters[i], look.scale) + leaf_gap) * stretch);
    room.w -= leaf_gap;
    look.role = all[i].role;
    look.travels = travels || (all[i].lanes > 0 && all[i].drawing != nullptr);
    look.identity = blend(identity, all[i].field.offset * 8 + all[i].field.bit_offset);
    const Value value = leaf_in(object, all[i]);
    is_vacant(viewing.world, object, all[i]) ? vacant_cell(room, value, look)
                                             : leaf(room, value, look, within);
  }
}

void Easel::pointer_sign(Rect rect, bool is_null, std::uint64_t identity, Role role) {
  const auto [x, y] = rect.centre();
  if (!is_null) return (void)canvas.circle({x, y}, 2.6F).fill(role).id(dot_id, identity);
  const float across = std::min(rect.w / 2 - 2.5F, 5.0F);
  const float down = std::min(rect.h / 2 - 2, 8.0F);
  canvas.line({x - across, y + down}, {x + across, y - down}, Role::muted, 1.25F)
      .id(dot_id, ~identity);
}

Shape Easel::write(Point place, std::string_view text, const TextStyle& style) {
  float width = text_width(text, style.size, style.mono);
  if (style.most_width > 0) width = std::min(width, style.most_width);
  obstacles.push_back({place.x - width * static_cast<float>(style.align) / 2,
                       place.y - style.size / 2, width, style.size});
  return canvas.text(place, text, style);
}

Shape Easel::arrow(Point from, Point to, Stroke stroke, std::uint64_t identity, float bend) {
  const Point run{to.x - from.x, to.y - from.y};
  if (bend == 0) {
    lines.push_back({from.x, from.y, run.x, run.y});
  } else {
    const float bow = bend / std::max(1.0F, std::hypot(run.x, run.y));
    const Point apex{from.x + run.x / 2 + run.y * bow, from.y + run.y / 2 - run.x * bow};
    for (const Point end : {from, to})
      lines.push_back({apex.x, apex.y, end.x - apex.x, end.y - apex.y});
  }
  return canvas.arrow(from, to, stroke.role, stroke.width).bend(bend).id(arrow_id, identity);
}

void Easel::let_values_travel() {
  for (auto& [identity, shape] : travellers_) {
    if (travellers_.count(identity) == 1) shape.id(cell_id, identity);
  }
}

void Easel::place(std::uint64_t address, std::uint64_t size, Rect rect) {
  spots_.push_back({address, size, rect});
}

// The smallest box that holds all of the target; or else the largest that begins where it does.
std::optional<Rect> Easel::place_of(const Value& target) const {
  const std::uint64_t size = target.type != nullptr ? std::max(target.type->size, 1U) : ~0U;
  const Spot* around = nullptr;
  const Spot* start = nullptr;
  const Spot* inside = nullptr;
  for (const Spot& spot : spots_) {
    const std::uint64_t offset = target.address - spot.address;
    if (offset == 0 && (start == nullptr || spot.size >= start->size)) start = &spot;
    if (offset >= spot.size) continue;
    if (inside == nullptr || spot.size < inside->size) inside = &spot;
    if (size <= spot.size - offset && (around == nullptr || spot.size <= around->size)) {
      around = &spot;
    }
  }
  const Spot* const best = around != nullptr ? around : start != nullptr ? start : inside;
  return best != nullptr ? std::optional(best->rect) : std::nullopt;
}

std::vector<std::size_t> characters_for(const Viewing& viewing, std::span<const Value> objects,
                                        std::span<const Leaf> leaves, std::size_t most) {
  std::vector<std::size_t> all;
  for (const Leaf& leaf : leaves) {
    const Type& type = *leaf.field.type;
    const bool is_many = objects.size() > few_objects;
    std::size_t room = type.kind < TypeKind::real ? (most > 8 ? longest_integer : 11) : most;
    if (type.kind == TypeKind::real) room = is_many ? longest_real : 10;
    if (type.form == Type::Form::boolean && is_many) room = 1;
    std::size_t longest = leaf.kind == LeafKind::pointer    ? 4
                          : is_character(type) || room == 1 ? 1
                                                            : 2;
    for (const Value& object : objects) {
      if (is_vacant(viewing.world, object, leaf)) continue;
      const Value value = leaf_in(object, leaf);
      std::string text = viewing.text_of(value, value.notation != Notation::usual ? 32 : room);
      // Rounding a large real would drop digits before its point.
      const bool is_large =
          text.find('e') != std::string::npos && text.find("e-") == std::string::npos;
      if (type.kind == TypeKind::real && is_large && value.notation == Notation::usual)
        text = viewing.text_of(value, 11);
      longest = std::max(longest, character_count(text));
    }
    all.push_back(longest);
  }
  return all;
}

float width_of_leaves(std::span<const std::size_t> characters, float scale) {
  float width = 0;
  for (const std::size_t each : characters) width += cell_width(each, scale) + leaf_gap;
  return std::max(0.0F, width - leaf_gap);
}

Texel wear_texel(const Viewing& viewing, std::uint64_t address, std::uint64_t size, Role role) {
  const Wear wear = wear_of(viewing.world, address, size);
  const bool is_cached = viewing.marks.is_cached(address);
  if (wear.misses > 0) {
    const auto heat = static_cast<std::uint8_t>(100 + 25 * std::min(wear.misses, 3U));
    return {Role::bad, is_cached ? std::uint8_t{255} : heat};
  }
  if (!wear.touched) return {Role::muted, static_cast<std::uint8_t>(is_cached ? 65 : 28)};
  return {role, static_cast<std::uint8_t>(is_cached ? 130 : 55)};
}

}  // namespace cachewalk::picture
