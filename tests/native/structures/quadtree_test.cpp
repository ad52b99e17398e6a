#include "structures/spatial/quadtree.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "structures/basics/random.hpp"
#include "structures/spatial/frustum.hpp"
#include "structures/spatial/quadtree_bulk.hpp"
#include "structures/spatial/quadtree_types.hpp"  // probe only
#include "traced.hpp"                             // probe only

namespace cachewalk {
namespace {

using Ids = std::vector<std::uint32_t>;
using Box = Bounds<double, 2>;

template <class Tree, class Region>
Ids found_in(const Tree& tree, const Region& region) {
  Ids ids;
  tree.query(region, [&](std::uint32_t id) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

// Checks both invariants below a node, and returns the number of nodes there.
template <class Tree>
int check_node(const Tree& tree, TreeLimits limits, typename Tree::NodeRef ref,
               const typename Tree::Cell& cell, std::uint32_t depth = 0) {
  const auto& store = tree.store;
  const bool leaf = store.is_leaf(ref);
  std::uint32_t count = 0;
  for (auto at = store.node(ref).first; at != store.no_item; at = store.item(at).next, ++count) {
    EXPECT_TRUE(cell.contains(store.item(at).shape));
    for (int part = 0; !leaf && part < Tree::parts; ++part) {
      EXPECT_FALSE(cell.part(part).contains(store.item(at).shape));
    }
  }
  int nodes = 1;
  for (int part = 0; !leaf && part < Tree::parts; ++part) {
    nodes += check_node(tree, limits, store.child(ref, part), cell.part(part), depth + 1);
    count += store.node(store.child(ref, part)).count;
  }
  EXPECT_EQ(store.node(ref).count, count);
  EXPECT_EQ(leaf, count <= limits.capacity || depth == limits.max_depth);
  return nodes;
}

template <class Tree>
int check(const Tree& tree, TreeLimits limits) {
  return check_node(tree, limits, tree.store.root(), tree.world());
}

// On a coarse lattice, so that many lie on dividing lines and on each other.
template <class Cell>
Cell random_box(Random& random, std::uint32_t spread, std::uint32_t largest) {
  Cell box{};
  for (int axis = 0; axis < Cell::dimensions; ++axis) {
    box.min[axis] = 16.0 + random.below(spread + 1) - spread / 2.0;
    box.max[axis] = box.min[axis] + random.below(largest + 1);
  }
  return box;
}

Camera random_camera(Random& random, int dimensions) {
  Camera camera;
  for (int axis = 0; axis < dimensions; ++axis) camera.eye[axis] = random.between(0, 32);
  camera.heading = random.between(-180, 180);
  camera.pitch = dimensions == 3 ? random.between(-90, 90) : 0;
  camera.fov = random.between(5, 170);
  camera.far = random.between(1, 40);
  return camera;
}

// Returns the items in the order in which they were stored.
template <class Tree, class Items>
std::vector<typename Tree::ItemRef> build_in_bulk(Tree& tree, const Items& items) {
  BulkBuild<Tree, NullProbe> bulk;
  for (const auto& [id, shape] : items) bulk.add(shape, id);
  bulk.start(tree);
  std::vector<typename Tree::ItemRef> stored;
  const auto note = [&](std::uint32_t id, auto item) {
    EXPECT_EQ(tree.store.item(item).id, id);
    stored.push_back(item);
  };
  while (bulk.advance(tree, note)) {
  }
  return stored;
}

template <class Tree>
void agrees_with_brute_force(std::uint64_t seed, bool with_bulk_builds = false) {
  using Cell = typename Tree::Cell;
  Random random(seed);
  const TreeLimits limits{1 + random.below(5), random.below(7)};
  Cell world{};
  std::ranges::fill(world.max, 32);
  Tree tree(world, limits);
  std::map<std::uint32_t, Cell> items;
  for (std::uint32_t id = 0; id < 240; ++id) {
    const std::uint32_t spread = id == 200 ? 400 : 24;
    items[id] = random_box<Cell>(random, spread, id % 3 == 0 ? 4 : 0);
    tree.insert(items[id], id);
    if (const auto victim = items.find(random.below(id + 1)); id % 2 && victim != items.end()) {
      ASSERT_TRUE(tree.remove(victim->second, victim->first));
      ASSERT_FALSE(tree.remove(victim->second, victim->first));
      items.erase(victim);
    }
    if (id % 8 != 0) continue;
    if (with_bulk_builds && id % 24 == 0) {
      const int nodes = check(tree, limits);
      ASSERT_EQ(build_in_bulk(tree, items).size(), items.size());
      ASSERT_EQ(check(tree, limits), nodes);
    }
    check(tree, limits);
    const Cell range = random_box<Cell>(random, 40, 24);
    const Frustum<Cell::dimensions> frustum(random_camera(random, Cell::dimensions));
    Ids in_range;
    Ids in_view;
    for (const auto& [each, box] : items) {
      bool meets = true;
      for (int axis = 0; axis < Cell::dimensions; ++axis) {
        meets &=
            std::max(box.min[axis], range.min[axis]) <= std::min(box.max[axis], range.max[axis]);
      }
      if (meets) in_range.push_back(each);
      if (frustum.touches(box)) in_view.push_back(each);
    }
    ASSERT_EQ(found_in(tree, range), in_range);
    ASSERT_EQ(found_in(tree, frustum), in_view);
  }
  for (const auto& [id, box] : items) ASSERT_TRUE(tree.remove(box, id));
  EXPECT_EQ(check(tree, limits), 1);
}

TEST(Quadtree, QueriesAndCullingEqualBruteForceThroughInsertsRemovalsAndGrowth) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    agrees_with_brute_force<Quadtree<Box, NullProbe>>(seed);
    agrees_with_brute_force<Quadtree<Box, NullProbe, HeapNodes>>(seed);
    agrees_with_brute_force<Quadtree<Bounds<double, 3>, NullProbe>>(seed);
  }
}

TEST(Quadtree, ABulkBuildEqualsBruteForceAndTakesLaterChanges) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    agrees_with_brute_force<Quadtree<Box, NullProbe>>(seed, true);
    agrees_with_brute_force<Quadtree<Box, NullProbe, HeapNodes>>(seed, true);
    agrees_with_brute_force<Quadtree<Bounds<double, 3>, NullProbe>>(seed, true);
  }
}

TEST(Quadtree, ABulkBuildLeavesEachNodesItemsSideBySide) {
  Random random(5);
  std::map<std::uint32_t, Box> items;
  for (std::uint32_t id = 0; id < 400; ++id) items[id] = random_box<Box>(random, 24, id % 3);
  Quadtree<Box, NullProbe> tree({{0, 0}, {32, 32}}, {});
  build_in_bulk(tree, items);
  std::size_t neighbours = 0;
  std::size_t lists = 0;
  for (const PoolNode& node : tree.store.nodes) lists += node.first != no_pool_item ? 1 : 0;
  for (std::uint32_t at = 0; at < 400; ++at)
    neighbours += tree.store.item(at).next == at + 1 ? 1 : 0;
  EXPECT_GT(lists, 50U);
  EXPECT_EQ(neighbours, 400 - lists);
}

TEST(Quadtree, ABulkBuildTakesNoItemsOrAWaitingSiblingAtEveryDepth) {
  using Cube = Bounds<double, 3>;
  const TreeLimits limits{1, 64};
  Cube cell{{0, 0, 0}, {1, 1, 1}};
  Quadtree<Cube, NullProbe> tree(cell, limits);
  std::map<std::uint32_t, Cube> items;
  for (int depth = 0; depth < 66; ++depth, cell = cell.part(0)) {
    for (int part = 1; part < 8; ++part) items.emplace(items.size(), cell.part(part).part(7));
  }
  build_in_bulk(tree, items);
  EXPECT_EQ(check(tree, limits), 1 + 8 * 64);
  items.clear();
  build_in_bulk(tree, items);
  EXPECT_EQ(check(tree, limits), 1);
}

TEST(Quadtree, ItemsOnOneSpotStopAtTheDepthLimit) {
  const TreeLimits limits{4, 6};
  Quadtree<Box, NullProbe> tree({{0, 0}, {8, 8}}, limits);
  for (std::uint32_t id = 0; id < 5; ++id) tree.insert({{1, 1}, {1, 1}}, id);
  EXPECT_EQ(check(tree, limits), 1 + 4 * 6);
  EXPECT_EQ(found_in(tree, Box{{1, 1}, {1, 1}}), (Ids{0, 1, 2, 3, 4}));
}

TEST(Quadtree, LargeBoxesAreStoredOnce) {
  Quadtree<Box, NullProbe> tree({{0, 0}, {800, 600}}, {});
  for (std::uint32_t id = 0; id < 100; ++id) tree.insert({{1.0 * id, 0}, {700.0 + id, 500}}, id);
  EXPECT_EQ(check(tree, {}), 5);
  EXPECT_EQ(tree.store.items.size(), 100U);
  EXPECT_EQ(found_in(tree, Box{{300, 200}, {500, 400}}).size(), 100U);
}

// probe only
TEST(Quadtree, APoolThatIsRebuiltTakesNoMoreMemory) {
  const Traced traced;
  Quadtree<Location<float, 2>, TracingProbe> tree({{0, 0}, {1, 1}}, {});
  std::vector<std::uint32_t> tops;
  for (int tick = 0; tick < 3; ++tick) {
    Random random(1);
    tree.clear();
    for (std::uint32_t id = 0; id < 500; ++id) {
      tree.insert({{random.between(0, 1), random.between(0, 1)}}, id);
    }
    EXPECT_EQ(found_in(tree, tree.world()).size(), 500U);
    tops.push_back(arena.shown.top());
  }
  EXPECT_EQ(tops.front(), tops.back());
}

TEST(Frustum, SeesThePointsWithinItsAnglesAndDistance) {
  Random random(3);
  int seen = 0;
  for (int round = 0; round < 3000; ++round) {
    const Camera camera = random_camera(random, 3);
    const auto point = random_box<Bounds<double, 3>>(random, 32, 0);
    const double x = point.min[0] - camera.eye[0];
    const double y = point.min[1] - camera.eye[1];
    const double z = point.min[2] - camera.eye[2];
    const double bearing = std::atan2(y, x) - camera.heading * pi / 180;
    const double level = std::hypot(x, y) * std::cos(bearing);
    const double rise = std::atan2(z, level) - camera.pitch * pi / 180;
    const double depth = std::hypot(level, z) * std::cos(rise);
    const double half = depth * std::tan(camera.fov * pi / 360);
    const bool in_view = depth <= camera.far &&
                         std::fabs(std::hypot(x, y) * std::sin(bearing)) <= half &&
                         std::fabs(std::hypot(level, z) * std::sin(rise)) <= half;
    ASSERT_EQ(Frustum<3>(camera).touches(point), in_view);
    seen += in_view ? 1 : 0;
  }
  EXPECT_GT(seen, 100);
}

TEST(Frustum, IncludesItsEdgesButNoBoxOffACorner) {
  const Frustum<2> frustum({.fov = 90, .far = 10});
  EXPECT_TRUE(frustum.touches({{10, 10}, {10, 10}}));
  EXPECT_TRUE(frustum.touches({{0, 0}, {0, 0}}));
  EXPECT_FALSE(frustum.touches({{10.001, 0}, {11, 0}}));
  EXPECT_FALSE(frustum.touches({{-3, -5}, {-1, 5}}));  // no one plane has all of it in front
}

}  // namespace
}  // namespace cachewalk
