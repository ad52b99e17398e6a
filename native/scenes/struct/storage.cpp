#include "scenes/struct/storage.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/text.hpp"
#include "memory/breath.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr Bytes filled_lanes = 256;  // the rest of a long array stays zero

// Pointers are left null, and so are the insides of a type that is known only by its size.
bool has_values(const Leaf& leaf) {
  const Described& part = *leaf.part;
  return part.declaration == nullptr && part.kind != TypeKind::raw &&
         part.kind != TypeKind::pointer && part.lane <= 8;
}

std::uint64_t value_for(const Described& part, std::uint64_t noise) {
  const auto small = static_cast<std::uint32_t>(noise % 99 + 1);
  if (part.is_bool) return small % 2;
  if (part.kind == TypeKind::text) return 'a' + small % 26;
  if (part.kind != TypeKind::real) return part.lane == 1 ? small % 10 : small;
  if (part.lane == 8) return std::bit_cast<std::uint64_t>(static_cast<double>(small));
  return std::bit_cast<std::uint32_t>(static_cast<float>(small));
}

Field field_for(const Leaf& leaf, BitRange range) {
  const Described& part = *leaf.part;
  Field field{leaf.path.c_str(), static_cast<std::uint32_t>(range.offset())};
  const auto bytes = static_cast<std::uint32_t>(range.bytes());
  const auto lane = static_cast<std::uint32_t>(std::min<Bytes>(part.lane, bytes));
  if (part.member.kind != Member::Kind::bit_field) {
    field.type = &array_type(scalar_type(part.kind, lane), bytes / lane);
  } else if (range.count > 64) {
    field.type = &scalar_type(TypeKind::raw, bytes);
  } else {
    const bool is_char = part.kind == TypeKind::text;
    field.type = &scalar_type(is_char ? TypeKind::unsigned_integer : part.kind, lane);
    field.bit_offset = static_cast<std::uint8_t>(range.first % 8);
    field.bit_width = static_cast<std::uint8_t>(range.count);
  }
  return field;
}

void write_bits(std::uint8_t* element, BitRange range, std::uint64_t value) {
  for (Bits bit = range.first; bit < range.end(); ++bit, value >>= 1) {
    const auto mask = static_cast<std::uint8_t>(1U << (bit % 8));
    element[bit / 8] = (element[bit / 8] & ~mask) | ((value & 1) != 0 ? mask : 0);
  }
}

}  // namespace

Storage::Storage(const Anatomy& anatomy, const Arrangement& arrangement, Layout layout,
                 std::vector<Reading> wanted)
    : readings(std::move(wanted)), homes(anatomy.slots.size()), anatomy_(&anatomy) {
  std::vector<std::uint32_t> hot;
  std::vector<std::uint32_t> cold;
  for (std::uint32_t unit = 0; unit < anatomy.units.size(); ++unit) {
    const auto reads = [&](const Reading& each) { return anatomy.slots[each.slot].unit == unit; };
    (std::ranges::any_of(readings, reads) ? hot : cold).push_back(unit);
  }
  if (layout == Layout::aos) {
    arrays.push_back(
        {anatomy.declaration->name, arrangement.extent.size, arrangement.extent.align});
    for (std::size_t i = 0; i < homes.size(); ++i) homes[i].range = arrangement.ranges[i];
  } else if (layout == Layout::split) {
    add_struct("hot", hot);
    add_struct("cold", cold);
  } else {
    hot.insert(hot.end(), cold.begin(), cold.end());
    for (const std::uint32_t unit : hot) {
      const auto slot = std::ranges::find(anatomy.slots, unit, &Slot::unit);
      if (slot != anatomy.slots.end()) add_struct(slot->name, {unit});
    }
  }
  for (std::uint32_t i = 0; i < homes.size(); ++i) {
    if (homes[i].range.count > 0) arrays[homes[i].array].slots.push_back(i);
  }
  for (const Reading& reading : readings) arrays[homes[reading.slot].array].hot = true;
  for (StoredArray& array : arrays) describe(array);
}

// A new struct of these parts, most aligned first, by the target's own rules.
void Storage::add_struct(std::string name, const std::vector<std::uint32_t>& units) {
  abi::Record record;
  std::vector<std::uint32_t> member_of(anatomy_->units.size(), ~0U);
  for (Bytes align = 65536; align > 0; align /= 2) {
    for (const std::uint32_t unit : units) {
      Member member = anatomy_->units[unit];
      if (member.align != align || member.size == 0) continue;
      member.plain_align = align;
      member_of[unit] = static_cast<std::uint32_t>(record.members.size());
      record.members.push_back(member);
    }
  }
  if (record.members.empty()) return;
  abi::complete(anatomy_->target, record);
  for (std::size_t i = 0; i < homes.size(); ++i) {
    const Slot& slot = anatomy_->slots[i];
    if (member_of[slot.unit] == ~0U) continue;
    homes[i] = {static_cast<std::uint32_t>(arrays.size()),
                {record.places[member_of[slot.unit]] + slot.in_unit, slot.range.count}};
  }
  arrays.push_back({std::move(name), record.extent.size, record.extent.align});
}

void Storage::describe(StoredArray& array) const {
  std::vector<BitRange> taken;
  array.type.size = static_cast<std::uint32_t>(array.stride);
  for (const std::uint32_t i : array.slots) {
    const Slot& slot = anatomy_->slots[i];
    taken.push_back(homes[i].range);
    for (const Leaf& leaf : slot.leaves) {
      if (leaf.part->lane == 0 || leaf.range.count == 0) continue;
      array.type.fields.push_back(field_for(leaf, leaf.range.moved(homes[i].range.first)));
      array.colours.push_back({leaf.path.c_str(), slot.role, slot.name.c_str()});
    }
  }
  array.gaps = gaps_between(std::move(taken), {0, array.stride * 8});
}

void Storage::fill(const StoredArray& array, std::uint8_t* bytes, std::uint32_t count,
                   std::uint64_t seed) const {
  std::memset(bytes, 0, array.stride * count);
  for (const std::uint32_t slot : array.slots) {
    for (const Leaf& leaf : anatomy_->slots[slot].leaves) {
      if (!has_values(leaf)) continue;
      const BitRange range = leaf.range.moved(homes[slot].range.first);
      const bool whole = leaf.part->member.kind != Member::Kind::bit_field;
      const Bytes lane = leaf.part->lane;
      const Bytes lanes = whole ? std::min(filled_lanes, range.bytes() / lane) : 1;
      Random random(seed, hash_text(leaf.path), 0);
      for (std::uint8_t* at = bytes; at < bytes + array.stride * count; at += array.stride) {
        breathe_and_go_on(static_cast<std::int32_t>(lanes));
        for (Bytes i = 0; i < lanes; ++i) {
          const std::uint64_t value = value_for(*leaf.part, random.next());
          if (whole) std::memcpy(at + range.offset() + i * lane, &value, lane);
          if (!whole) write_bits(at, range, value);
        }
      }
    }
  }
}

}  // namespace cachewalk::struct_scene
