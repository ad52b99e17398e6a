#include "scenes/kahn/names.hpp"

#include "engine/text.hpp"
#include "memory/breath.hpp"
#include "memory/failure.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::graph_scene {

void check_id(std::string_view id) {
  if (id.empty()) fail("a node's name cannot be empty");
  if (id.size() > 4000) fail(cat("the name ", quoted(id), " is longer than 4,000 bytes"));
}

std::size_t Names::place_of(std::string_view name, bool by_label) const {
  const std::size_t mask = index_.size() - 1;
  for (auto place = static_cast<std::size_t>(mix(hash_text(name)));; ++place) {
    const Entry entry = index_[place & mask];
    if (!entry.used) return place & mask;
    if (static_cast<bool>(entry.by_label) != by_label) continue;
    if (name == (by_label ? label(entry.node) : id(entry.node))) return place & mask;
  }
}

void Names::enter(NodeId node) {
  breathe(8);
  index_[place_of(id(node), false)] = {node, 1, 0, 0};
  if (label(node) == id(node)) return;
  Entry& entry = index_[place_of(label(node), true)];
  entry = {node, 1, 1, entry.used};
}

void Names::index_last() {
  if (count() > most_nodes) fail("a graph is limited to 100,000 nodes");
  fingerprint_ = mix(fingerprint_ + hash_text(label(count() - 1)));
  if (std::size_t{count()} * 3 <= index_.size()) return enter(count() - 1);
  index_.assign(index_.size() * 2, {});
  for (NodeId node = 0; node < count(); ++node) enter(node);
}

void Names::add_given(const std::string& id, const std::string& label) {
  if (!id.empty()) check_id(id);  // DOT allows a node called ""
  if (index_[place_of(id, false)].used) fail(cat("the node ", quoted(id), " is given twice"));
  given_.push_back({id, label});
  index_last();
}

NodeId Names::find(std::string_view name) const {
  Entry entry = index_[place_of(name, false)];
  if (!entry.used) entry = index_[place_of(name, true)];
  if (entry.shared) {
    fail(cat("several nodes have the label ", quoted(name), ". Give an id instead, such as ",
             quoted(id(entry.node))));
  }
  return entry.used ? entry.node : no_node;
}

NodeId Names::known(std::string_view name) const {
  if (const NodeId node = find(name); node != no_node) return node;
  if (count() > 40) fail(cat("unknown node ", quoted(name), ": no node has that id or label"));
  std::vector<std::string_view> all(count());
  for (NodeId node = 0; node < count(); ++node) all[node] = label(node);
  fail_unknown("node", name, all);
}

NodeId Names::find_or_add(std::string_view name) {
  if (const NodeId node = find(name); node != no_node) return node;
  added_ += name;
  added_ends_.push_back(added_.size());
  index_last();
  return count() - 1;
}

std::string_view Names::id(NodeId node) const {
  if (node < given_.size()) return given_[node].id;
  const std::size_t added = node - given_.size();
  const std::uint32_t begin = added == 0 ? 0 : added_ends_[added - 1];
  return {added_.data() + begin, added_ends_[added] - begin};
}

std::string_view Names::label(NodeId node) const {
  return node < given_.size() && !given_[node].label.empty() ? given_[node].label : id(node);
}

std::string Names::unused_id() const {
  // Should the obvious name be taken, stepping by one could pass over as many as there are nodes.
  for (std::uint64_t number = count();; number += mix(number) % (count() + 1) + 1) {
    std::string id = cat("n", number);
    if (!index_[place_of(id, false)].used && !index_[place_of(id, true)].used) return id;
  }
}

}  // namespace cachewalk::graph_scene
