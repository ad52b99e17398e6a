#include "objects/node_exhibit.hpp"

#include <algorithm>

#include "objects/strands.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

// A rotation has so many for a moment.
constexpr std::uint32_t most_extra_edges_of_tree = 2;

bool has_only_one_way(const NodeGraph& graph) {
  return std::ranges::all_of(graph.nodes, [](const Node& node) {
    return node.kind->only_link() != nullptr || !node.kind->is_node();
  });
}

// As in a skip list, the first link leads through all the nodes and the others only jump.
bool is_threaded(const NodeGraph& graph) {
  const Edge* const edge = onward_edge(graph.nodes[0]);
  if (edge == nullptr || lower_case(edge->link->leaf.name).find("next") == std::string::npos) {
    return edge != nullptr && edge->link->leaf.name.starts_with("forward");
  }
  return graph.extra_edges > 0 || graph.nodes.size() <= 2 || strands_of(graph).size() == 1;
}

bool is_named_as_graph(const NodeKind& kind) {
  return std::ranges::any_of(kind.links, [](const Link& link) {
    const std::string name = lower_case(link.leaf.name);
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    return link.is_many && (has("neighb") || has("adj") || has("edge") || has("friend"));
  });
}

// The last that was allocated by itself, if the step wrote to it. It is what an insert is about,
// though a tree's last writes go to the nodes that it rebalances.
std::uint32_t newcomer_in(const NodeGraph& graph, const World& world) {
  const auto newest = std::ranges::max_element(graph.nodes, {}, &Node::serial);
  const bool is_new = std::ranges::count(graph.nodes, newest->serial, &Node::serial) == 1 &&
                      world.was_written(newest->value.address, newest->value.type->size);
  return is_new ? static_cast<std::uint32_t>(newest - graph.nodes.begin()) : no_node;
}

}  // namespace

void NodeExhibit::settle() {
  graph.span();
  NodeScene scene{viewing_, graph, *this};
  const std::uint32_t newcomer = newcomer_in(graph, viewing_.world);
  if (newcomer != no_node && viewing_.options.fault_size == 0) scene.focus.push_back(newcomer);
  for (const std::uint64_t address : trail) {
    const std::uint32_t node = graph.node_holding(address);
    if (node != no_node) scene.focus.push_back(node);
  }
  const NodeKind& kind = *graph.nodes[0].kind;
  const bool has_many = std::ranges::any_of(kind.links, &Link::is_many);
  if (has_only_one_way(graph) || is_threaded(graph)) {
    layout_ = make_list_layout(scene);
  } else if (graph.extra_edges > (has_many ? 0 : most_extra_edges_of_tree) ||
             is_named_as_graph(kind)) {
    layout_ = make_ring_layout(scene);
  } else {
    layout_ = make_tree_layout(scene);
  }
  if (graph.fence().type != nullptr) return;
  const auto live = std::ranges::count(graph.nodes, false, &Node::is_freed);
  const auto lost = std::ranges::count_if(graph.nodes, &Node::is_lost);
  detail = cat(counted(live, "node"), graph.is_cut ? " and more" : "", " of ",
               byte_size(graph.nodes[0].value.type->size));
  if (lost > 0 && alert.empty()) {
    const std::uint32_t line = std::ranges::find_if(graph.nodes, &Node::is_lost)->line;
    alert = cat(grouped(lost), viewing_.options.leaked.empty() ? " lost" : " never freed",
                line != 0 ? cat(", allocated at line ", line) : "");
  }
}

std::string NodeExhibit::brief(std::uint64_t address) const {
  const std::uint32_t index = graph.node_holding(address);
  if (index == no_node) return name;
  const Node& node = graph.nodes[index];
  for (const Link& link : node.kind->links) {
    const bool is_inside = address != node.value.address;
    if (is_inside && leaf_in(node.value, link.leaf).address == address) return link.leaf.name;
  }
  for (const Leaf& leaf : node.kind->data) {
    const bool is_name =
        leaf.field.type->form != Type::Form::boolean && leaf.kind <= LeafKind::text;
    if (is_name || text_in(viewing_.world, leaf_in(node.value, leaf), 1)) {
      return leaf_text(viewing_.world, leaf_in(node.value, leaf), 14);
    }
  }
  return "node";
}

// Those of the node in use.
std::vector<NamedValue> NodeExhibit::insides() const {
  const std::uint32_t index = trail.empty() ? 0 : graph.node_holding(trail[0]);
  if (index == no_node || graph.nodes[index].is_freed) return {};
  const Node& node = graph.nodes[index];
  const std::string& own = whole != nullptr ? whole->name : name;
  std::vector<NamedValue> all;
  for (const Leaf& leaf : node.kind->data) {
    if (leaf.kind <= LeafKind::text) continue;
    const std::string field = leaf.name == "value" && graph.fence().type ? "" : "." + leaf.name;
    all.push_back(
        {cat(own, "[", brief(node.value.address), "]", field), leaf_in(node.value, leaf)});
  }
  return all;
}

}  // namespace cachewalk::picture
