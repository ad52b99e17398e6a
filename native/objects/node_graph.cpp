#include "objects/node_graph.hpp"

#include <algorithm>
#include <iterator>

#include "engine/insertion_sort.hpp"
#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t usual_most_nodes = 2000;
constexpr std::size_t most_nodes_of_late_entry = 120;
constexpr std::size_t most_nodes_in_all = 6000;
constexpr std::uint32_t most_links_of_node = 256;
constexpr int most_back_links_climbed = 48;
constexpr int most_entries_from_trail = 4;

bool is_storage(const Type* type) { return type == nullptr || type->innermost().size == 1; }

}  // namespace

Value NodeGraph::node_at(const Viewing& viewing, const Value& target) {
  if (target.bytes == nullptr || target.type->size == 0) return {};
  const Value whole = whole_object(viewing.world, target);
  const Value object = whole.bytes != nullptr ? whole : target;
  if (const std::optional<Block> block = viewing.world.block_at(object.address)) {
    // A node of a base class that has no vptr is still known by its block.
    const bool is_typed = block->type != nullptr && block->address == object.address &&
                          block->type->size == block->size && !block->type->fields.empty() &&
                          block->type->fields[0].type == object.type &&
                          *block->type->fields[0].name == '\0';
    if (is_typed) return {block->type, block->address, block->bytes};
    const bool is_shared = block->type && library_kind(*block->type) == LibraryKind::control;
    const bool is_alone = block->size < 2 * object.type->size || block->size == 0;
    return is_alone || is_shared || is_storage(block->type) ? object : Value{};
  }
  const NamedValue* const variable = viewing.variable_at(object.address);
  if (variable == nullptr) return {};
  return variable->value.type == object.type || is_storage(variable->value.type) ? object : Value{};
}

std::uint32_t NodeGraph::admit(const Value& target) {
  if (const auto known = by_address_.find(target.address); known != by_address_.end()) {
    return known->second;
  }
  if (target.bytes == nullptr || holds(fence_, target.address)) return no_node;
  if (nodes.size() >= most_nodes_in_all) {
    is_cut = true;
    return no_node;
  }
  const std::optional<Block> block = viewing_.world.block_at(target.address);
  const bool is_pooled = !block || is_storage(block->type);
  if (viewing_.claims.at(target.address) != nullptr && !is_pooled) return no_node;
  const auto index = static_cast<std::uint32_t>(nodes.size());
  nodes.push_back({.value = target,
                   .kind = &kinds_.of(*target.type),
                   .serial = block ? block->serial : 0,
                   .line = block ? block->line : 0,
                   .is_freed = block && block->is_freed});
  if (block && block->type != nullptr && library_kind(*block->type) == LibraryKind::control) {
    nodes.back().owners =
        integer_of(member({block->type, block->address, block->bytes}, "owners")) + 1;
  }
  by_address_[target.address] = index;
  viewing_.claims.add(target.address, target.type->size, exhibit_);
  return index;
}

void NodeGraph::add_edge(std::uint32_t from, Edge edge, const Value& target) {
  edge.target = target.address;
  const bool is_inline = edge.pointer.address == target.address && edge.pointer.type == target.type;
  const bool is_known = by_address_.contains(target.address);
  if (target.address != 0) {
    edge.to = admit(is_inline || is_known || fence_.type ? target : node_at(viewing_, target));
  }
  if (edge.to != no_node && library_kind(*edge.pointer.type) == LibraryKind::shared_ptr) {
    const auto counts = Container(viewing_.world, edge.pointer).counts();
    nodes[edge.to].owners = counts ? counts->owners : 0;
  }
  if (target.address != 0 || !edge.link->is_many) nodes[from].edges.push_back(edge);
}

void NodeGraph::expand(std::uint32_t index) {
  Node& node = nodes[index];
  if (node.is_expanded) return;
  node.is_expanded = true;
  if (node.is_freed) return;
  const World& world = viewing_.world;
  for (const Link& link : node.kind->links) {
    const Value field = leaf_in(node.value, link.leaf);
    if (is_vacant(world, node.value, link.leaf)) continue;
    if (!link.is_many) {
      add_edge(index, {.pointer = field, .link = &link}, target_of(world, field));
      continue;
    }
    const Container many(world, field);
    if (many.element_type() == nullptr) continue;
    const std::optional<Leaf> leaf = kinds_.link_in(*many.element_type(), *node.value.type);
    std::optional<DirectedArray> array;
    if (field.drawing != nullptr)
      array.emplace(world, *field.drawing, field.address, Series::of(many, 0));
    std::uint32_t slot = 0;
    many.each(0, leaf ? most_links_of_node : 0, [&](const Item& item) {
      if (array && !many.is_map() && !array->is_used(slot)) return ++slot, true;
      const Value pointer = leaf_in(item.value, *leaf);
      add_edge(index, {.pointer = pointer, .link = &link, .slot = slot++, .key = item.key},
               leaf->kind == LeafKind::record ? pointer : target_of(world, pointer));
      return true;
    });
  }
}

std::uint32_t NodeGraph::enter(const Value& target, std::uint32_t order) {
  std::size_t next = nodes.size();
  const std::size_t most = std::max(usual_most_nodes, next + most_nodes_of_late_entry);
  const std::uint32_t entry = admit(target);
  if (entry == no_node) return entry;
  entries.push_back({entry, order});
  nodes[entry].is_entry = true;
  // Back links come first: in a large tree they join the entry to the root.
  std::uint32_t at = entry;
  for (int climbed = 0; at != no_node && climbed < most_back_links_climbed; ++climbed) {
    if (nodes[at].is_expanded) break;
    expand(at);
    const std::vector<Edge>& edges = nodes[at].edges;
    const auto back =
        std::ranges::find_if(edges, [](const Edge& edge) { return edge.link->is_back; });
    at = back == edges.end() ? no_node : back->to;
  }
  for (; next < nodes.size() && nodes.size() < most; ++next)
    expand(static_cast<std::uint32_t>(next));
  is_cut |= next < nodes.size();
  return entry;
}

void NodeGraph::follow_trail() {
  if (!is_cut) return;
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  // From the oldest on, which is the way that the program went. Writes come after all reads.
  for (auto address = trail.rbegin(); address != trail.rend(); ++address) {
    if (const std::uint32_t node = node_holding(*address); node != no_node) expand(node);
  }
  const Container container(viewing_.world, fence_);
  int entered = 0;
  for (const std::uint64_t address : trail.first(std::min<std::size_t>(trail.size(), 16))) {
    if (viewing_.claims.at(address) != nullptr || entered == most_entries_from_trail) continue;
    const std::optional<Block> block = viewing_.world.block_at(address);
    if (!block || block->is_freed || block->type != nodes[0].value.type) continue;
    const Value node{block->type, block->address, block->bytes};
    const bool can_tell =
        container.kind() == LibraryKind::tree || container.kind() == LibraryKind::hash_table;
    if (block->size >= 2 * block->type->size || (can_tell && !container.has_node(node))) continue;
    enter(node, ~0U);
    ++entered;
  }
}

std::uint32_t NodeGraph::node_holding(std::uint64_t address) const {
  const auto next = by_address_.upper_bound(address);
  if (next == by_address_.begin()) return no_node;
  const std::uint32_t node = std::prev(next)->second;
  return holds(nodes[node].value, address) ? node : no_node;
}

bool NodeGraph::is_mirrored(std::uint32_t from, const Edge& edge) const {
  return edge.to != no_node && std::ranges::any_of(nodes[edge.to].edges, [&](const Edge& other) {
           return other.to == from && other.link != edge.link && !other.link->is_back;
         });
}

// Whatever it is called, a link that nearly always mirrors an earlier one is a back link.
void NodeGraph::find_back_links() {
  std::vector<Link>& links = kinds_.of(*nodes[0].value.type).links;
  for (std::size_t which = links.size(); which-- > 1;) {
    if (links[which].is_back || links[which].is_many) continue;
    std::uint32_t all = 0;
    std::uint32_t mirrored = 0;
    for (std::uint32_t node = 0; node < std::min<std::size_t>(nodes.size(), 200); ++node) {
      for (const Edge& edge : nodes[node].edges) {
        if (edge.link != &links[which] || edge.to == no_node) continue;
        ++all;
        mirrored += is_mirrored(node, edge) ? 1 : 0;
      }
    }
    // A rotation makes one such pair for a moment.
    links[which].is_back = mirrored >= 2 && 3 * mirrored >= 2 * all;
  }
}

void NodeGraph::span() {
  if (nodes.empty()) return;
  find_back_links();
  insertion_sort(entries, &Entry::order);
  std::vector<std::uint32_t> above(nodes.size(), no_node);
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    for (const Edge& edge : nodes[node].edges) {
      if (edge.to != no_node && !edge.link->is_back && above[edge.to] == no_node)
        above[edge.to] = node;
    }
  }
  std::vector<bool> seen(nodes.size());
  const auto grow_from = [&](std::uint32_t start) {
    if (seen[start]) return;
    std::uint32_t top = start;
    std::size_t climbed = 0;
    while (above[top] != no_node && ++climbed <= nodes.size()) top = above[top];
    roots.push_back(climbed > nodes.size() ? start : top);
    std::vector<std::uint32_t> queue{roots.back()};
    seen[roots.back()] = true;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const Edge& edge : nodes[queue[next]].edges) {
        if (edge.to == no_node || edge.link->is_back) continue;
        extra_edges += seen[edge.to] ? 1 : 0;
        if (seen[edge.to]) continue;
        seen[edge.to] = true;
        nodes[edge.to].parent = queue[next];
        queue.push_back(edge.to);
      }
    }
  };
  for (const Entry& entry : entries) grow_from(entry.node);
  for (std::uint32_t node = 0; node < nodes.size(); ++node) grow_from(node);
}

}  // namespace cachewalk::picture
