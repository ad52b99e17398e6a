// One of the four real trees, behind the three-axis boxes of tree_view.hpp. It keeps a log of each
// query's tests, from which the drawing knows what became of every node and item.
#pragma once

#include <utility>

#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {

// An item's pointer or index.
using Ticket = std::uintptr_t;
inline constexpr Ticket no_ticket = ~Ticket{0};

class WatchedTree {
 public:
  // It lives among the arena's notes, as the scene does, and is never destroyed.
  static WatchedTree* make(int dimensions, bool on_heap, const Box& world, TreeLimits limits);

  // Spares a pool most of its doublings.
  virtual void expect(std::uint32_t more, std::uint32_t capacity) = 0;
  virtual Ticket insert(const Box& shape, std::uint32_t id, bool stepped) = 0;
  // A bulk build: `gather` takes the items of the tickets and makes room for more, `stage` adds
  // those, and `build` goes on until `goal` items, at least one, are stored under new tickets.
  virtual void gather(const NoteVector<Ticket>& tickets, std::uint32_t total) = 0;
  virtual void stage(const Box& shape, std::uint32_t id) = 0;
  virtual void build(NoteVector<Ticket>& tickets, std::uint32_t goal) = 0;
  virtual void remove(const Box& shape, std::uint32_t id) = 0;
  virtual void search(Search& log) const = 0;
  [[nodiscard]] virtual Box shape_of(Ticket ticket) const = 0;
  // Whether the element is a pool's spare room or a dropped node, or else an item's id.
  [[nodiscard]] virtual std::pair<bool, std::uint32_t> inspect(const Element& element) const = 0;
  virtual void show(TreeView& view, bool with_items) const = 0;

 protected:
  ~WatchedTree() = default;
};

}  // namespace cachewalk::tree_scene
