// The part of collection.hpp that takes the standard containers apart.
#include <algorithm>

#include "objects/array_exhibit.hpp"
#include "objects/collection.hpp"
#include "objects/stacked_exhibit.hpp"
#include "objects/table_exhibit.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::uint32_t most_values_listed = 2000;
constexpr std::size_t most_addresses_tried = 48;

}  // namespace

Exhibit* Collection::show_container(const Container& container, const std::string& name,
                                    const Origin& origin, Notation notation) {
  const LibraryKind kind = container.kind();
  const bool internals = viewing_.options.internals;
  // One that has been destroyed still has its pointers.
  const std::vector<Item> first = container.items(1);
  if (is_freed(container.buffer()) || (!first.empty() && is_freed(first[0].value.address)))
    return nullptr;
  if (kind == LibraryKind::string && !internals) return nullptr;
  if (kind == LibraryKind::deque && is_freed(container.deque_map().address)) return nullptr;
  if (container.node_type() != nullptr || kind == LibraryKind::deque) {
    if (internals && kind == LibraryKind::hash_table && container.bucket_count() > 0)
      return show_hash_table(container, name, origin);
    if (internals && kind == LibraryKind::deque && container.deque_map().used > 0)
      return show_deque(container, name, origin);
    return internals && !first.empty() ? show_nodes(container, name, origin)
                                       : show_values(container, name, origin);
  }
  Series series = Series::of(container, 0);
  series.notation = notation;
  if (!internals) series.spare = 0;
  Exhibit* const array = show(series, name, origin);
  if (!container.is_heap() || !internals || series.count == 0) return array;
  static const Drawing plain;
  series.spare = 0;
  const DirectedArray& heap = viewing_.directed.emplace_back(viewing_.world, plain, 0, series);
  Exhibit* const tree =
      adopt(make_implicit_tree(viewing_, heap, colour_name_at(series.address, name), true),
            name + " tree", origin);
  return adopt(make_stack_of({array, tree}), name, origin);
}

std::uint64_t Collection::index_in_use(const Container& deque) const {
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  for (const std::uint64_t address : trail.first(std::min(trail.size(), most_addresses_tried))) {
    const std::optional<Block> block = viewing_.world.block_at(address);
    if (!block || block->size != deque.deque_map().block_size * deque.element_type()->size)
      continue;
    if (const std::optional<std::uint64_t> index = deque.index_at(address)) return *index;
  }
  return 0;
}

Exhibit* Collection::show_values(const Container& container, const std::string& name,
                                 const Origin& origin) {
  const bool is_deque = container.kind() == LibraryKind::deque;
  const std::uint64_t used = is_deque ? index_in_use(container) : 0;
  Series series = Series::of(container, most_values_listed, used - used % most_values_listed);
  const bool is_cut = series.count == most_values_listed && container.size() > series.count;
  const bool is_keyed =
      container.kind() == LibraryKind::tree || container.kind() == LibraryKind::hash_table;
  // The entries that were used last follow the first ones.
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  for (std::size_t i = 0; is_cut && is_keyed && i < std::min<std::size_t>(trail.size(), 4); ++i) {
    const std::optional<Block> block = viewing_.world.block_at(trail[i]);
    if (!block || series.index_of(trail[i]) ||
        !container.has_node(container.node_at(block->address)))
      continue;
    series.listed.push_back(block->address);
    ++series.count;
  }
  const std::string colour = colour_name_at(series.address_of(0), name);
  Exhibit* const exhibit = adopt(make_table(viewing_, {series, colour, !is_keyed}), name, origin);
  if (is_cut) exhibit->detail = cat(grouped(series.count), " listed");
  open_insides(*exhibit, origin);
  return exhibit;
}

Exhibit* Collection::show_nodes(const Container& container, const std::string& name,
                                const Origin& origin) {
  const std::vector<Item> first = container.items(1);
  const Value entry = container.kind() == LibraryKind::tree ? container.root() : first[0].node;
  auto made = std::make_unique<NodeExhibit>(viewing_, kinds_, container.value());
  if (made->graph.enter(entry, 0) == no_node) return nullptr;
  if (container.kind() == LibraryKind::tree) made->detail = "red-black tree";
  graphs_.push_back(made.get());
  return adopt(std::move(made), name, origin);
}

Exhibit* Collection::show_hash_table(const Container& table, const std::string& name,
                                     const Origin& origin) {
  const Series buckets{member(table.value(), "buckets").type->element, table.buffer(),
                       static_cast<std::uint32_t>(table.bucket_count())};
  std::vector<Exhibit*> parts{
      adopt(make_table(viewing_, {buckets, colour_name_at(buckets.address, name)}),
            name + " buckets", origin)};
  parts[0]->detail = "buckets: each points to the node before its first";
  if (Exhibit* const nodes = table.items(1).empty() ? nullptr : show_nodes(table, name, origin))
    parts.push_back(nodes);
  return adopt(make_stack_of(parts), name, origin);
}

Exhibit* Collection::show_deque(const Container& deque, const std::string& name,
                                const Origin& origin) {
  const DequeMap map = deque.deque_map();
  const Type* const slot = member(deque.value(), "map").type->element;
  const Series slots{.type = slot,
                     .address = map.address + std::uint64_t{map.first} * slot->size,
                     .count = map.used,
                     .spare = map.slots - map.first - map.used,
                     .first_number = map.first};
  std::vector<Exhibit*> parts{adopt(
      make_table(viewing_, {slots, colour_name_at(map.address, name)}), name + " map", origin)};
  parts[0]->detail = "map of blocks";
  // The blocks of the first element, the one in use and the last.
  const std::uint64_t end = map.start + deque.size();
  std::uint64_t next = 0;
  for (const std::uint64_t place :
       {map.start, map.start + index_in_use(deque), std::max(end, map.start + 1) - 1}) {
    const std::uint64_t block = place / map.block_size;
    if (block < next || block >= map.used) continue;
    next = block + 1;
    const std::uint64_t from = std::max(map.start, block * map.block_size);
    const std::uint64_t to = std::min(end, next * map.block_size);
    const std::uint64_t address = deque.deque_block(map.first + static_cast<std::uint32_t>(block));
    const Type* const type = deque.element_type();
    const Series elements{.type = type,
                          .address = address + from % map.block_size * type->size,
                          .count = static_cast<std::uint32_t>(to - from),
                          .first_number = from - map.start};
    Exhibit* const part = adopt(make_table(viewing_, {.series = elements,
                                                      .colour_name = colour_name_at(address, name),
                                                      .block = address}),
                                name, origin);
    part->detail = cat("block ", map.first + block, ": from slot ", grouped(from % map.block_size),
                       " of ", grouped(map.block_size));
    parts.push_back(part);
  }
  Exhibit* const whole = adopt(make_stack_of(parts), name, origin);
  for (Exhibit* const part : std::span(parts).subspan(1)) open_insides(*part, origin);
  return whole;
}

}  // namespace cachewalk::picture
