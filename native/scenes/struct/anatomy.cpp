#include "scenes/struct/anatomy.hpp"

#include <algorithm>

#include "draw/field_colours.hpp"
#include "engine/insertion_sort.hpp"
#include "engine/rounding.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t most_slots = 4000;
constexpr std::size_t most_siblings = 64;  // among more, nearly every colour is taken twice anyway

bool opens(const Described& part) {
  return part.declaration != nullptr && !part.declaration->opaque && !part.is_closed;
}

// False if there are more leaves than are worth showing.
bool gather_leaves(const Described& part, const std::string& path, Bits at, int& budget,
                   std::vector<Leaf>& leaves) {
  if (--budget < 0) return false;
  if (part.declaration != nullptr && part.declaration->empty && !part.declaration->opaque) {
    return true;
  }
  if (!opens(part)) {
    const Bits bits = bits_of(part.member);
    if (part.member.named && bits > 0) leaves.push_back({path, {at, bits}, &part});
    return true;
  }
  const Declaration& type = *part.declaration;
  for (Bytes offset = 0; offset < part.member.size; offset += type.extent.size) {
    const std::string stem =
        part.member.is_array ? cat(path, "[", offset / type.extent.size, "]") : path;
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      const Described& inner = type.parts[i];
      if (lies_elsewhere(inner.member, part.member)) continue;
      const bool adds = !inner.name.empty() && inner.member.kind != Member::Kind::base;
      if (!gather_leaves(inner, adds ? cat(stem, ".", inner.name) : stem,
                         at + offset * 8 + type.places[i], budget, leaves)) {
        return false;
      }
    }
  }
  return true;
}

// A vptr stays grey.
void colour_slots(std::vector<Slot>& slots) {
  std::vector<std::string_view> siblings;
  for (const Slot& slot : slots) {
    if (!slot.is_vptr() && slots.size() <= most_siblings) siblings.emplace_back(slot.name);
  }
  for (Slot& slot : slots) {
    if (!slot.is_vptr()) slot.role = role_of_field(slot.name, siblings);
  }
}

}  // namespace

BitRange BitRange::within(BitRange other) const {
  const Bits from = std::max(first, other.first);
  return {from, std::max(from, std::min(end(), other.end())) - from};
}

Anatomy::Anatomy(Target target, std::string target_name, const Verdict& verdict)
    : target(target),
      target_name(std::move(target_name)),
      declaration(verdict.declaration),
      fault(verdict.fault) {
  if (!works()) return;
  const abi::Extent& extent = declaration->extent;
  if (declaration->is_union) units.push_back({.size = extent.size, .align = extent.align});
  for (std::uint32_t i = 0; i < declaration->parts.size(); ++i) {
    open(declaration->parts[i], {.member = i}, declaration->is_union);
  }
  if (effort_ > most_slots) {
    fault = cat(declaration->name, " has more than 4,000 fields, counting those of its bases");
    return;
  }
  // A name that is there twice is told apart as C++ would.
  for (Slot& slot : slots) {
    const auto twin = [&slot](const Slot& other) {
      return &other != &slot && other.part->name == slot.part->name;
    };
    if (!slot.owner.empty() && std::ranges::any_of(slots, twin)) {
      slot.name = cat(slot.owner, "::", slot.name);
    }
  }
  colour_slots(slots);
  declared = arranged(abi::declared_order(*declaration));
  smallest = smallest_order(target, *declaration);
}

void Anatomy::open(const Described& part, Slot place, bool shares_unit) {
  const bool is_base = part.member.kind == Member::Kind::base;
  if (is_base && part.declaration->empty && part.declaration->opaque) return;
  if (!part.member.named || ++effort_ > most_slots) return;
  const bool inlined = opens(part) && (is_base || part.name.empty());
  const bool starts_unit = !shares_unit && (!inlined || part.declaration->is_union);
  if (starts_unit) {
    const Member& member = part.member;
    const Member::Kind kind = member.is_data() ? member.kind : Member::Kind::field;
    const Bytes align = std::max(member.align, member.align_as);
    units.push_back({.kind = kind, .size = member.size, .align = align, .width = member.width});
    place.in_unit = 0;
  }
  if (inlined) {
    if (is_base) place.owner = part.name;
    for (std::size_t i = 0; i < part.declaration->parts.size(); ++i) {
      if (lies_elsewhere(part.declaration->members[i], part.member)) continue;
      Slot inner = place;
      inner.range.first += part.declaration->places[i];
      inner.in_unit += part.declaration->places[i];
      open(part.declaration->parts[i], inner, shares_unit || starts_unit);
    }
    return;
  }
  place.name = part.name;
  place.part = &part;
  place.range.count = bits_of(part.member);
  place.unit = static_cast<std::uint32_t>(units.size() - 1);
  int budget = 96;
  if (is_base || !gather_leaves(part, place.name, 0, budget, place.leaves)) {
    place.leaves = {{place.name, {0, place.range.count}, &part}};
  }
  slots.push_back(std::move(place));
}

Arrangement Anatomy::arranged(std::vector<std::uint32_t> order) const {
  Arrangement made{std::move(order), declaration->places};
  made.extent = abi::lay_out(target, *declaration, made.order, made.places);
  for (const Slot& slot : slots) {
    made.by_offset.push_back(static_cast<std::uint32_t>(made.ranges.size()));
    made.ranges.push_back(slot.range.moved(made.places[slot.member]));
  }
  insertion_sort(made.by_offset, [&made](std::uint32_t slot) { return made.ranges[slot].first; });
  for (const BitRange gap : gaps_between(made.ranges, {0, made.extent.size * 8})) {
    made.padding += gap.end() / 8 - std::min(gap.end() / 8, abi::bytes_for(gap.first));
  }
  return made;
}

Arrangement Anatomy::arranged_like(const Anatomy& other, const Order& order) const {
  if (&other == this) return arranged(order);
  return arranged(order_following(*declaration, *other.declaration, order));
}

void Arrangement::write_size(Json& json) const {
  json.field("size", extent.size).field("align", extent.align).field("padding", padding);
}

void Anatomy::write_fields(Json& json, const Arrangement& arranged) const {
  json.key("fields").array();
  for (const std::uint32_t index : arranged.by_offset) {
    const Slot& slot = slots[index];
    const BitRange range = arranged.ranges[index];
    json.object()
        .field("name", slot.name)
        .field("offset", range.offset())
        .field("size", range.bytes());
    if (slot.is_bit_field()) json.field("bits", range.count).field("bitOffset", range.first);
    if (!slot.owner.empty()) json.field("from", slot.owner);
    json.end();
  }
  json.end();
}

Bytes Arrangement::lines_under(std::span<const Reading> readings, Bytes line) const {
  std::vector<BitRange> lines;
  for (const Reading& reading : readings) {
    const BitRange range = reading.range.moved(ranges[reading.slot].first);
    lines.push_back({range.offset() / line, range.last_line(line) + 1 - range.offset() / line});
  }
  Bytes count = divided_up(extent.size, line);
  for (const BitRange gap : gaps_between(std::move(lines), {0, count})) count -= gap.count;
  return count;
}

Reading Anatomy::reading(std::string_view path) const {
  std::vector<std::string_view> names;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    BitRange range{0, slot.range.count};
    if (slot.name != path && slot.part->name != path) {
      Bits first = abi::unplaced;
      Bits end = 0;
      for (const Leaf& leaf : slot.leaves) {
        if (leaf.path != path && !leaf.path.starts_with(cat(path, "."))) continue;
        first = std::min(first, leaf.range.first);
        end = std::max(end, leaf.range.end());
      }
      names.emplace_back(slot.name);
      if (end == 0) continue;
      range = {first, end - first};
    } else if (slot.name != path) {
      names.emplace_back(slot.name);
      continue;
    }
    if (range.count == 0) fail(cat(quoted(path), " takes no bytes, so there is nothing to read"));
    return {std::string(path), i, range};
  }
  fail_unknown("field", path, names);
}

std::vector<BitRange> gaps_between(std::vector<BitRange> ranges, BitRange whole) {
  std::erase_if(ranges, [](BitRange range) { return range.count == 0; });
  insertion_sort(ranges, [](BitRange range) { return range.first; });
  ranges.push_back({whole.end(), 0});
  std::vector<BitRange> gaps;
  Bits at = whole.first;
  for (const BitRange range : ranges) {
    const Bits next = std::min(range.first, whole.end());
    if (next > at) gaps.push_back({at, next - at});
    at = std::max(at, range.end());
  }
  return gaps;
}

}  // namespace cachewalk::struct_scene
