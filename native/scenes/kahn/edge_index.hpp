// Finds edges in the edge list behind the probe's back, for `cut`: a hash table of their places.
#pragma once

#include <bit>
#include <span>
#include <utility>

#include "memory/tracer.hpp"
#include "structures/basics/random.hpp"
#include "structures/graphs/adjacency.hpp"

namespace cachewalk::graph_scene {

class EdgeIndex {
 public:
  // The places that hold `wanted`, which are then forgotten. Since the last call or `clear`, edges
  // may have been appended, but none may have moved.
  std::span<const std::uint32_t> take(std::span<const Edge> edges, Edge wanted) {
    catch_up(edges);
    taken_.clear();
    for (std::uint32_t* link = &head_of(wanted); *link != none;) {
      if (edges[*link] == wanted) {
        taken_.push_back(std::exchange(*link, next_[*link]));
      } else {
        link = &next_[*link];
      }
    }
    return taken_;
  }

  void clear() {
    heads_.clear();
    next_.clear();
  }

 private:
  static constexpr std::uint32_t none = ~0U;

  void catch_up(std::span<const Edge> edges) {
    if (edges.size() >= heads_.size()) {
      heads_.assign(std::bit_ceil(edges.size() + 1), none);
      next_.clear();
    }
    ArenaProbe::worked(edges.size() - next_.size());
    for (const Edge edge : edges.subspan(next_.size())) {
      next_.push_back(edge.from == no_node ? none : std::exchange(head_of(edge), next_.size()));
    }
  }

  std::uint32_t& head_of(Edge edge) {
    return heads_[mix(std::uint64_t{edge.from} << 32 | edge.to) & (heads_.size() - 1)];
  }

  NoteVector<std::uint32_t> heads_;
  NoteVector<std::uint32_t> next_;  // by place: the next place in its chain
  NoteVector<std::uint32_t> taken_;
};

}  // namespace cachewalk::graph_scene
