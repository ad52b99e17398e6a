// Builds a quadtree from all of its items at once, from the root down.
//
// Inserting one by one stores items in the order of their arrival, so those
// of one leaf lie far apart. Here a counting sort first groups a cell's
// items by child, and an item is stored only when its own node is reached.
// The tree is the same, but each node's items lie side by side, and next
// to those of its siblings. No item is ever relinked by a split.
#pragma once

#include "structures/spatial/quadtree.hpp"

namespace cachewalk {

// Group 0 is the boxes that cross a dividing line, and group p + 1 is part
// p of the cell. Group g ends up from starts[g] to starts[g + 1].
template <class Probe, class Cell, class Entry>
void sort_by_part(const Cell cell, const Entry* from, Entry* to,
                  std::uint32_t count, std::uint32_t* starts) {
  Probe probe;
  for (std::uint32_t i = 0; i < count; ++i) {
    ++starts[cell.part_holding(probe.load(from[i].shape)) + 1];
  }
  for (int group = 0; group <= 1 << Cell::dimensions; ++group) {
    starts[group + 1] += starts[group];
  }
  // Each start is now its group's end. Filling backwards corrects it.
  for (std::uint32_t i = count; i-- > 0;) {
    const Entry& entry = probe.load(from[i]);
    const std::uint32_t place = --starts[cell.part_holding(entry.shape) + 1];
    probe.store(to[place], entry);
  }
}

template <class Tree, class Probe>
class BulkBuild {
 public:
  using Shape = typename Tree::ItemShape;
  using Entry = PoolItem<Shape>;
  static constexpr int parts = Tree::parts;
  static constexpr int deepest = 64;  // the most that max_depth may be

  // A node whose items have not been dealt with yet.
  struct Job {
    typename Tree::Place at;
    Entry* items;
    Entry* spare;  // as much room in the other array
    std::uint32_t count;
  };

  // The tree's world has to hold the shape.
  void add(const Shape& shape, std::uint32_t id) {
    batch.push_back({shape, id, no_pool_item});
  }

  // What was added replaces all that the tree held.
  void start(Tree& tree) {
    tree.clear();
    spare.resize(batch.size());
    schedule(tree, {tree.root(), batch.data(), spare.data(), batch.size()});
    probe.step("gather", &tree.node(tree.root()));
  }

  // Deals with one node, and calls stored(id, item) for each item that it
  // keeps. False once the tree is complete.
  template <class Stored>
  bool advance(Tree& tree, Stored stored) {
    if (waiting == 0) return false;
    const Job job = jobs[--waiting];
    // A leaf's are sorted too: a query's hits then come in runs, which the
    // processor predicts better.
    std::uint32_t starts[parts + 2] = {};
    sort_by_part<Probe>(job.at.cell, job.items, job.spare, job.count, starts);
    const TreeLimits limits = tree.limits_;
    if (job.count <= limits.capacity || job.at.depth == limits.max_depth) {
      keep(tree, job.at.ref, job.spare, job.count, stored);
      probe.step("pack", &tree.node(job.at));
      return true;
    }
    keep(tree, job.at.ref, job.spare, starts[1], stored);
    tree.store.add_children(job.at.ref);
    // The last to be scheduled is the first to be built.
    for (int part = parts; part-- > 0;) {
      const std::uint32_t from = starts[part + 1];
      schedule(tree, {tree.child(job.at, part), job.spare + from,
                      job.items + from, starts[part + 2] - from});
    }
    // mark: starts[1], stored ...
    probe.step("divide", &tree.node(job.at), starts[1]);
    return true;
  }

  // Frees both arrays.
  void finish() {
    batch = {};
    spare = {};
  }

  // Each level sorts from one of these into the other.
  Array<Entry, Probe> batch{"batch", 64};
  Array<Entry, Probe> spare{"spare", 64};
  Job jobs[deepest * (parts - 1) + 1];
  int waiting = 0;

 private:
  template <class Stored>
  static void keep(Tree& tree, typename Tree::NodeRef ref, const Entry* items,
                   std::uint32_t count, Stored stored) {
    auto& store = tree.store;
    auto last = Tree::Store::no_item;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Entry& entry = probe.load(items[i]);
      const auto item = store.add_item(entry.shape, entry.id);
      // The list runs up through memory, which suits a prefetcher best.
      auto& link = i == 0 ? store.node(ref).first : store.item(last).next;
      probe.store(link, item);
      stored(entry.id, item);
      last = item;
    }
  }

  void schedule(Tree& tree, const Job& job) {
    if (job.count == 0) return;
    probe.store(tree.node(job.at).count, job.count);
    jobs[waiting++] = job;
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
