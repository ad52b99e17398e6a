#include "draw/tree.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

const TreeForm forms[] = {TreeForm::rows, TreeForm::binary, TreeForm::columns, TreeForm::list};
constexpr View pane{.width = 1200, .height = 700};

// A node's handle is its index.
struct Forest {
  std::vector<TreeHandle> roots;
  std::vector<TreeHandle> parents;
  std::vector<std::vector<TreeHandle>> children;

  // Bushy, wide or deep, by the seed.
  Forest(Random& random, std::uint32_t size, bool binary) : children(size) {
    const std::uint32_t shape = random.below(3);
    const std::uint32_t root_count = random.below(4) == 0 ? 1 + random.below(12) : 1;
    for (std::uint32_t node = 0; node < size; ++node) {
      if (binary) children[node] = {nil_handle, nil_handle};
      if (node < root_count) {
        roots.push_back(node);
        parents.push_back(nil_handle);
        continue;
      }
      std::uint32_t parent = random.below(shape == 0 ? node : std::min(node, 4U));
      if (shape == 2) parent = node - 1 - parent;
      if (!binary) children[parent].push_back(node);
      while (binary) {
        TreeHandle& child = children[parent][random.below(2)];
        if (child == nil_handle) child = node;
        if (child == node) break;
        parent = static_cast<std::uint32_t>(child);
      }
      parents.push_back(parent);
    }
  }

  Tree draw(Canvas& canvas, Rect area, TreeOptions options) const {
    options.parent_of = [this](TreeHandle node) { return parents[node]; };
    return {canvas, area, roots, [this](TreeHandle node) { return children[node]; }, options};
  }
};

ChildrenOf heap_of(TreeHandle size) {
  return [size](TreeHandle node) {
    const auto within = [size](TreeHandle child) { return child < size ? child : nil_handle; };
    return std::vector{within(2 * node + 1), within(2 * node + 2)};
  };
}

TreeHandle heap_parent(TreeHandle node) { return node == 0 ? nil_handle : (node - 1) / 2; }

bool collide(Rect a, Rect b) {
  constexpr float rounding = 0.01F;
  return std::min(a.right(), b.right()) - std::max(a.x, b.x) > rounding &&
         std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > rounding;
}

bool inside(Rect rect, Rect area) {
  area = area.inset(-0.01F);
  return area.contains({rect.x, rect.y}) && area.contains({rect.right(), rect.bottom()});
}

TEST(Tree, NodesLieApartInsideTheAreaAndTheFocusShows) {
  for (std::uint64_t seed = 0; seed < 1200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const TreeForm form = forms[seed % 4];
    const std::uint32_t size = 1 + random.below(seed % 3 == 0 ? 12 : 300);
    const Forest forest(random, size, form == TreeForm::binary);
    const Rect area{20, 10, random.between(90, 900), random.between(32, 500)};
    TreeOptions options{.form = form, .focus = random.below(size)};
    if (random.below(2) == 0) options.also = {random.below(size), random.below(size)};
    options.width_of = [](TreeHandle node) { return static_cast<float>(20 + node % 30); };
    Canvas canvas(pane);
    const Tree tree = forest.draw(canvas, area, options);
    ASSERT_TRUE(tree.at(options.focus));
    for (auto place = tree.begin(); place != tree.end(); ++place) {
      ASSERT_FALSE(place->rect.empty());
      ASSERT_TRUE(inside(place->rect, area)) << place->node;
      for (auto other = tree.begin(); other != place; ++other) {
        ASSERT_NE(place->node, other->node);
        ASSERT_FALSE(collide(place->rect, other->rect)) << place->node << " " << other->node;
      }
    }
  }
}

TEST(Tree, EveryNodeShowsOrIsCountedInOneStub) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::uint32_t size = 1 + random.below(99);
    const Forest forest(random, size, forms[seed % 4] == TreeForm::binary);
    if (forest.roots.size() > 1) continue;
    Canvas canvas(pane);
    const Tree tree =
        forest.draw(canvas, {0, 0, 300, 160},
                    {.form = forms[seed % 4], .focus = random.below(size), .also = {0}});
    std::size_t total = tree.size();
    for (const TreePlace& place : tree) total += place.hidden;
    ASSERT_EQ(total, size);
  }
}

TEST(Tree, ThePathShowsWholeIfItFitsAndTheWorkDoesNotGrowWithTheTree) {
  constexpr TreeHandle size = TreeHandle{1} << 40;
  for (const TreeForm form : forms) {
    std::size_t calls = 0;
    const ChildrenOf counting = [&calls](TreeHandle node) { return ++calls, heap_of(size)(node); };
    Canvas canvas(pane);
    const Tree tree(canvas, {0, 0, 700, 400}, 0, counting,
                    {.form = form, .focus = 700, .parent_of = heap_parent});
    for (TreeHandle node = 700; node != nil_handle; node = heap_parent(node)) {
      const auto place = std::ranges::find(tree, node, &TreePlace::node);
      ASSERT_NE(place, tree.end());
      EXPECT_TRUE(place->on_path);
    }
    EXPECT_LT(calls, tree.size() * 120);
  }
}

TEST(Tree, ALongPathKeepsItsLowerEndAndWhatIsAskedFor) {
  constexpr TreeHandle focus = TreeHandle{1} << 30;
  for (const TreeForm form : forms) {
    Canvas canvas(pane);
    const Tree tree(canvas, {0, 0, 300, 200}, 0, heap_of(focus * 8),
                    {.form = form, .focus = focus, .also = {1}, .parent_of = heap_parent});
    EXPECT_TRUE(tree.at(focus) && tree.at(heap_parent(focus)) && tree.at(1));
    EXPECT_FALSE(tree.at(0));
  }
}

TEST(Tree, NothingMovesWhenTheFocusGoesToAChildThatIsAlreadyUnfolded) {
  int compared = 0;
  for (const TreeForm form : forms) {
    for (TreeHandle node = 1; node < 120; ++node) {
      Canvas canvas(pane);
      const auto draw = [&](TreeHandle focus) {
        return Tree(canvas, {0, 0, 500, 300}, 0, heap_of(120), {.form = form, .focus = focus});
      };
      const Tree before = draw(heap_parent(node));
      const auto child = std::ranges::find(before, node, &TreePlace::node);
      if (child == before.end() || child->hidden > 0) continue;
      const Tree after = draw(node);
      ++compared;
      ASSERT_EQ(after.size(), before.size());
      for (const TreePlace& place : before) {
        const std::optional<Rect> now = after.at(place.node);
        ASSERT_TRUE(now && now->x == place.rect.x && now->y == place.rect.y);
      }
    }
  }
  EXPECT_GT(compared, 100);
}

TEST(Tree, ABinaryTreeIsInOrderFromLeftToRight) {
  Random random(3);
  const Forest forest(random, 30, true);
  Canvas canvas(pane);
  const Tree tree = forest.draw(canvas, {0, 0, 1000, 690}, {.form = TreeForm::binary});
  ASSERT_EQ(tree.size(), 30U);
  for (const TreePlace& place : tree) {
    for (TreeHandle at = place.node; forest.parents[at] != nil_handle; at = forest.parents[at]) {
      const TreeHandle above = forest.parents[at];
      EXPECT_EQ(place.rect.x < tree.at(above)->x, forest.children[above][0] == at);
    }
  }
}

TEST(Tree, ANodeWithoutInterestUnfoldsOnlyAboveTheFocus) {
  Canvas canvas(pane);
  const Tree tree(canvas, {0, 0, 600, 400}, 0, heap_of(15),
                  {.focus = 3, .interest_of = [](TreeHandle) { return 0.0F; }});
  EXPECT_EQ(tree.size(), 5U);
  EXPECT_EQ(std::ranges::find(tree, TreeHandle{2}, &TreePlace::node)->hidden, 6U);
}

TEST(Tree, ACycleAndAnEmptyTreeAreDrawnWithoutHarm) {
  const ChildrenOf loop = [](TreeHandle node) { return std::vector{node, node}; };
  for (const TreeForm form : forms) {
    Canvas canvas(pane);
    const TreeOptions options{
        .form = form, .focus = 8, .parent_of = [](TreeHandle node) { return node; }};
    const Tree tree(canvas, {0, 0, 400, 300}, 7, loop, options);
    EXPECT_TRUE(tree.at(7));
    EXPECT_FALSE(tree.at(8));
    EXPECT_EQ(Tree(canvas, {0, 0, 400, 300}, nil_handle, loop, {.form = form}).size(), 0U);
  }
}

}  // namespace
}  // namespace cachewalk
