// What the nodes are called. An id is unique; a label is shown in its place and need not be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "memory/arena.hpp"
#include "structures/graphs/adjacency.hpp"

namespace cachewalk::graph_scene {

inline constexpr NodeId most_nodes = 100'000;
inline constexpr std::uint32_t most_edges = 500'000;

// Fails if `id` cannot name a node.
void check_id(std::string_view id);

class Names {
 public:
  // For the data, before anything runs: these stay out of the keyframes.
  void add_given(const std::string& id, const std::string& label);
  // The node that an op means: by its id, or else by its label. `no_node` if there is none.
  [[nodiscard]] NodeId find(std::string_view name) const;
  [[nodiscard]] NodeId known(std::string_view name) const;  // fails if there is none
  NodeId find_or_add(std::string_view name);

  [[nodiscard]] NodeId count() const { return given_.size() + added_ends_.size(); }
  [[nodiscard]] std::string_view id(NodeId node) const;
  [[nodiscard]] std::string_view label(NodeId node) const;
  // Changes whenever the set of names does.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] std::string unused_id() const;

 private:
  struct Given {
    std::string id;
    std::string label;
  };
  struct Entry {
    NodeId node : 29;
    std::uint32_t used : 1;
    std::uint32_t by_label : 1;
    std::uint32_t shared : 1;  // other nodes have this label too
  };

  [[nodiscard]] std::size_t place_of(std::string_view name, bool by_label) const;
  void enter(NodeId node);
  void index_last();

  std::uint64_t fingerprint_ = 1;
  std::vector<Given> given_;
  NoteString added_;  // ids, end to end
  NoteVector<std::uint32_t> added_ends_;
  NoteVector<Entry> index_ = NoteVector<Entry>(16);  // open addressing, over ids and labels
};

}  // namespace cachewalk::graph_scene
