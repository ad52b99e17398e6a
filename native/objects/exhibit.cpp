#include "objects/exhibit.hpp"

#include <iterator>

#include "engine/characters.hpp"
#include "objects/containers.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {

void Claims::add(std::uint64_t address, std::uint64_t size, Exhibit& exhibit) {
  if (address == 0 || size == 0) return;
  const std::uint64_t end = address + size;
  if (const auto next = claims_.upper_bound(address); next != claims_.begin()) {
    Claim& outer = std::prev(next)->second;
    if (outer.end > end) claims_.emplace(end, outer);
    outer.end = std::min(outer.end, address);
  }
  claims_[address] = {end, &exhibit};
}

Exhibit* Claims::at(std::uint64_t address) const {
  const auto next = claims_.upper_bound(address);
  if (next == claims_.begin()) return nullptr;
  const Claim& claim = std::prev(next)->second;
  return address < claim.end ? claim.exhibit : nullptr;
}

const NamedValue* Viewing::variable_at(std::uint64_t address) const {
  const auto next = variables.upper_bound(address);
  if (next == variables.begin()) return nullptr;
  const NamedValue& variable = std::prev(next)->second;
  return holds(variable.value, address) ? &variable : nullptr;
}

std::string Viewing::pointer_text(const Value& pointer, std::size_t room) const {
  if (pointer.bytes == nullptr) return "?";
  const LibraryKind kind = library_kind(*pointer.type);
  const Value target = target_of(world, pointer);
  if (target.address == 0) return kind == LibraryKind::iterator ? "end" : "null";
  if (kind == LibraryKind::weak_ptr && Container(world, pointer).size() == 0) return "expired";
  const std::optional<Block> block = world.block_at(target.address);
  if (block && block->is_freed) return "→ freed";
  if (kind == LibraryKind::span || text_in(world, pointer, 1)) {
    return value_text(world, pointer, room);
  }
  const std::size_t rest = std::max<std::size_t>(room, 4) - 2;
  const NamedValue* const variable = variable_at(target.address);
  const Exhibit* const exhibit = claims.at(target.address);
  const bool is_variable = variable != nullptr && variable->value.address == target.address &&
                           variable->value.type == target.type;
  if (exhibit != nullptr && !is_variable) {
    // Of "enemies[3]", the index matters most.
    const std::string brief = exhibit->brief(target.address);
    const std::size_t index = brief.ends_with(']') ? brief.rfind('[') : std::string::npos;
    const bool is_long = character_count(brief) > rest && index != std::string::npos;
    return "→ " + escaped(is_long ? brief.substr(index) : brief, rest);
  }
  if (variable != nullptr) {
    return cat(is_variable ? "→ " : "→ in ", escaped(variable->name, rest));
  }
  // It may be just past the end of an array.
  if (const Exhibit* const before = block ? nullptr : claims.at(target.address - 1)) {
    return rest >= 7 + character_count(before->name) ? "→ end of " + before->name : "→ end";
  }
  if (target.bytes == nullptr || target.type->size == 0) return escaped(hex(target.address), room);
  const Item item = is_library_node(library_kind(*target.type)) ? item_of(target) : Item{target};
  return "→ " + leaf_text(world, item.key.type != nullptr ? item.key : item.value, rest);
}

Wear Viewing::footprint(std::uint64_t address, std::uint64_t size) const {
  if (!options.shows_footprints || address == 0) return {};
  Wear wear = wear_of(world, address, size);
  if (size >= 4 || options.cache == nullptr) return wear;
  // Wear is kept by the word. While the line is cached, that knows which of its bytes were used.
  const CacheLevel& level = options.cache->first();
  const Way* const way = level.find(level.line_of(address));
  const auto was_used = [&](std::uint64_t byte) {
    return way == nullptr ||
           way->is_used(static_cast<std::uint32_t>(byte % options.cache->line_size()));
  };
  if (!was_used(address)) return {};
  for (std::uint64_t byte = address - address % 4; byte < address; ++byte) {
    if (was_used(byte)) wear.misses = 0;
  }
  return wear;
}

std::string Viewing::text_of(const Value& value, std::size_t room) const {
  const bool points = value.type != nullptr && leaf_kind(*value.type) == LeafKind::pointer;
  return points ? pointer_text(value, room) : leaf_text(world, value, room);
}

}  // namespace cachewalk::picture
