// The part of containers.hpp that follows the links of lists, trees and hash tables.
#include <algorithm>

#include "objects/containers.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

constexpr int tallest_red_black_tree = 64;
constexpr std::uint64_t longest_chain_searched = 1000;

std::uint64_t link_of(const Value& node, std::string_view name) {
  return bits_of(member(node, name));
}

}  // namespace

std::uint64_t Container::sentinel() const {
  if (kind_ == LibraryKind::list) return member(value_, "last").address;
  return member(value_, kind_ == LibraryKind::tree ? "root" : "first").address;
}

Value Container::node_at(std::uint64_t address) const {
  if (holds(value_, address)) return {};
  const Value node = value_at(*world_, node_type_, address);
  return node.bytes != nullptr ? node : Value{};
}

Value Container::next_node(const Value& node) const {
  if (kind_ != LibraryKind::tree) return node_at(link_of(node, "next"));
  Value at = node_at(link_of(node, "right"));
  if (at.type != nullptr) {
    for (int level = 0; level < tallest_red_black_tree; ++level) {
      const Value left = node_at(link_of(at, "left"));
      if (left.type == nullptr) return at;
      at = left;
    }
    return {};
  }
  at = node;
  for (int level = 0; level < tallest_red_black_tree && at.type != nullptr; ++level) {
    const Value parent = node_at(link_of(at, "parent"));
    if (link_of(parent, "left") == at.address) return parent;
    at = parent;
  }
  return {};
}

bool Container::has_node(const Value& node) const {
  if (!is_sound_ || node.type == nullptr) return false;
  if (kind_ == LibraryKind::hash_table) {
    return std::ranges::any_of(bucket_items(bucket_of(node), longest_chain_searched),
                               [&](const Item& item) { return item.node.address == node.address; });
  }
  Value at = node;
  for (int level = 0; level < tallest_red_black_tree && at.type != nullptr; ++level) {
    if (at.address == number("root")) return true;
    const Value parent = node_at(link_of(at, "parent"));
    if (link_of(parent, "left") != at.address && link_of(parent, "right") != at.address) break;
    at = parent;
  }
  return false;
}

Value Container::root() const { return is_sound_ ? node_at(number("root")) : Value{}; }

std::uint64_t Container::bucket_count() const { return is_sound_ ? number("bucket_count") : 0; }

Value Container::bucket(std::uint64_t index) const {
  if (index >= bucket_count()) return {};
  return pointee(*world_, member(value_, "buckets"), static_cast<std::int64_t>(index));
}

std::uint64_t Container::bucket_of(const Value& node) const {
  const std::uint64_t count = bucket_count();
  return count == 0 ? 0 : link_of(node, "hash") % count;
}

std::vector<Item> Container::bucket_items(std::uint64_t index, std::uint64_t most) const {
  std::vector<Item> chain;
  const std::uint64_t before = bits_of(bucket(index));
  if (before == 0) return chain;
  Value node = before == sentinel() ? node_at(number("first")) : next_node(node_at(before));
  for (; node.type != nullptr && chain.size() < std::min(most, size_); node = next_node(node)) {
    if (bucket_of(node) != index) break;
    chain.push_back(item_of(node));
  }
  return chain;
}

Item item_of(const Value& node) {
  const Value key = member(node, "key");
  const Value value = member(node, "value");
  return value.type != nullptr ? Item{value, key, node} : Item{key, {}, node};
}

Item item_under(const World& world, const Value& iterator) {
  if (const Value pointer = member(iterator, "pointer"); pointer.type != nullptr) {
    return {pointee(world, pointer)};
  }
  // The end is null, or a sentinel inside its container, which is not a block of a node's size.
  const Value node = pointee(world, member(iterator, "node"));
  if (node.bytes == nullptr) return {};
  const std::optional<Block> block = world.block_at(node.address);
  if (!block || block->address != node.address || block->size != node.type->size) return {};
  const bool is_node =
      block->type == nullptr || library_kind(*block->type) == library_kind(*node.type);
  return is_node ? item_of(node) : Item{};
}

}  // namespace cachewalk
