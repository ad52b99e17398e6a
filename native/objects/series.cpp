#include "objects/series.hpp"

#include "objects/value.hpp"

namespace cachewalk::picture {

Series Series::of(const Container& container, std::uint32_t most, std::uint64_t first) {
  const LibraryKind kind = container.kind();
  const bool has_nodes = container.node_type() != nullptr;
  Series series{.type = has_nodes ? container.node_type() : container.element_type()};
  if (has_nodes || kind == LibraryKind::deque) {
    series.first_number = first;
    container.each(first, most, [&](const Item& item) {
      series.listed.push_back(has_nodes ? item.node.address : item.value.address);
      return true;
    });
    series.count = static_cast<std::uint32_t>(series.listed.size());
    return series;
  }
  series.address = container.buffer();
  series.count = static_cast<std::uint32_t>(container.size());
  series.spare = static_cast<std::uint32_t>(container.capacity() - container.size());
  series.is_bits = kind == LibraryKind::bit_vector || kind == LibraryKind::bitset;
  return series;
}

std::uint64_t Series::address_of(std::uint32_t index) const {
  if (!listed.empty()) return index < listed.size() ? listed[index] : 0;
  return address + (is_bits ? index / 8 : std::uint64_t{index} * type->size);
}

std::uint64_t Series::bytes() const {
  const std::uint64_t all = std::uint64_t{count} + spare;
  if (!listed.empty() || type == nullptr) return 0;
  return is_bits ? (all + 7) / 8 : all * type->size;
}

Value Series::at(const World& world, std::uint32_t index) const {
  Value value = value_at(world, type, address_of(index));
  value.notation = notation;
  if (is_bits) {
    value.bit_offset = static_cast<std::uint8_t>(index % 8);
    value.bit_width = 1;
  }
  return value;
}

std::optional<std::uint32_t> Series::index_of(std::uint64_t byte) const {
  for (std::uint32_t index = 0; index < listed.size(); ++index) {
    if (byte - listed[index] < type->size) return index;
  }
  if (byte - address >= bytes()) return std::nullopt;
  return static_cast<std::uint32_t>(is_bits ? (byte - address) * 8 : (byte - address) / type->size);
}

}  // namespace cachewalk::picture
