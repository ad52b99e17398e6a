// Each container against its standard counterpart, under seeded random ops. The elements own heap
// blocks, so the sanitizers also see any that is leaked or destroyed twice.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/sequences/deque.hpp"
#include "structures/sequences/held_element.hpp"
#include "structures/sequences/linked_list.hpp"
#include "structures/sequences/named_item.hpp"
#include "structures/sequences/pointer_vector.hpp"
#include "structures/sequences/red_black_tree.hpp"
#include "structures/sequences/small_string.hpp"
#include "structures/sequences/swap_pop_array.hpp"

namespace cachewalk {
namespace {

using Item = NamedItem<NullProbe>;
using Entry = std::pair<std::int32_t, std::uint32_t>;  // value and id
using Tree = RedBlackTree<Item, NullProbe>;
constexpr char name[Item::name_size] = "a name";

template <class Container>
std::vector<Entry> entries_of(const Container& container) {
  std::vector<Entry> iterated;
  std::vector<Entry> inspected;
  for (const Item& item : container) iterated.emplace_back(item.value, item.id);
  container.inspect([&](const Item& item) { inspected.emplace_back(item.value, item.id); });
  EXPECT_EQ(iterated, inspected);
  EXPECT_EQ(iterated.size(), container.size());
  return iterated;
}

// Grows to about a hundred elements and drains again, several times over.
template <class Container, class Standard, bool keeps_order = true>
void match_standard() {
  Random random(5);
  Container ours;
  Standard theirs;
  for (std::uint32_t id = 1; id <= 2000; ++id) {
    const auto size = static_cast<std::uint32_t>(theirs.size());
    const bool inserting = size == 0 || random.below(10) < (id / 250 % 2 == 0 ? 7U : 2U);
    const std::uint32_t last = inserting ? size : size - 1;
    const std::uint32_t index = std::array{0U, last, random.below(last + 1)}[random.below(3)];
    const auto place = std::next(theirs.begin(), index);
    if (id % 97 == 0) {
      ours.sort();
      std::vector<Entry> sorted(theirs.begin(), theirs.end());
      std::ranges::sort(sorted);
      theirs.assign(sorted.begin(), sorted.end());
    } else if (inserting) {
      const auto value = static_cast<std::int32_t>(random.below(50));
      ours.emplace(iterator_at<NullProbe>(ours, index), value, id, name, id % 2 == 0);
      theirs.emplace(keeps_order ? place : theirs.end(), value, id);
    } else {
      const auto next = ours.erase(iterator_at<NullProbe>(ours, index));
      ASSERT_TRUE(next == iterator_at<NullProbe>(ours, index));
      if (!keeps_order) *place = theirs.back();
      theirs.erase(keeps_order ? place : std::prev(theirs.end()));
    }
    ASSERT_EQ(entries_of(ours), std::vector<Entry>(theirs.begin(), theirs.end())) << "op " << id;
  }
}

TEST(Containers, VectorMatchesStdVector) {
  match_standard<Vector<Item, NullProbe>, std::vector<Entry>>();
}
TEST(Containers, PointerVectorMatchesStdVector) {
  match_standard<PointerVector<Item, NullProbe>, std::vector<Entry>>();
}
TEST(Containers, SwapPopMatchesTheIdiomOnStdVector) {
  match_standard<SwapPopArray<Item, NullProbe>, std::vector<Entry>, false>();
}
TEST(Containers, ListMatchesStdList) {
  match_standard<LinkedList<Item, NullProbe>, std::list<Entry>>();
}
TEST(Containers, DequeMatchesStdDeque) {
  match_standard<Deque<Item, NullProbe, 4>, std::deque<Entry>>();
  match_standard<Deque<Item, NullProbe, 1>, std::deque<Entry>>();
}

// The black nodes on every way down, having checked the rules on the way.
int black_height(const Tree::Node* node, const Tree::Node* parent) {
  if (node == nullptr) return 0;
  EXPECT_EQ(node->parent, parent);
  EXPECT_FALSE(node->red && (parent == nullptr || parent->red));
  const int left = black_height(node->child[0], node);
  EXPECT_EQ(left, black_height(node->child[1], node));
  return left + (node->red ? 0 : 1);
}

TEST(Containers, TreeMatchesStdMultisetAndKeepsItsRules) {
  Random random(9);
  Tree ours;
  std::multiset<Entry> theirs;
  for (std::uint32_t id = 1; id <= 3000 && !HasFailure(); ++id) {
    const auto value = static_cast<std::int32_t>(random.below(60));
    if (random.below(10) < (id / 300 % 2 == 0 ? 6U : 1U)) {
      ours.emplace(ours.end(), value, id, name);
      theirs.emplace(value, id);
    } else if (const auto it = ours.find(value); it != ours.end()) {
      const auto their_next = theirs.erase(theirs.find({value, (*it).id}));
      const auto next = ours.erase(it);
      EXPECT_EQ(next == ours.end() ? 0 : (*next).id,
                their_next == theirs.end() ? 0 : their_next->second);
    } else {
      EXPECT_EQ(theirs.lower_bound({value, 0}), theirs.lower_bound({value + 1, 0}));
    }
    black_height(ours.root(), nullptr);
    EXPECT_EQ(entries_of(ours), std::vector<Entry>(theirs.begin(), theirs.end())) << "op " << id;
  }
}

TEST(Containers, DequeKeepsAddressesAndASmallMapWhenUsedAsAQueue) {
  Deque<Item, NullProbe, 4> ours;
  std::deque<const Item*> addresses;
  for (std::uint32_t id = 1; id <= 1000; ++id) {
    ours.emplace(ours.end(), 0, id);
    addresses.push_back(&*ours.at(ours.size() - 1));
    if (id <= 10) continue;
    ASSERT_EQ(&*ours.begin(), addresses.front());
    ours.erase(ours.begin());
    addresses.pop_front();
  }
  EXPECT_LE(ours.map().size(), 10U);
}

template <class Container>
void filter_like_std_erase_if() {
  Random random(3);
  Container ours;
  for (std::uint32_t id = 1; id <= 80; ++id) {
    ours.emplace(ours.end(), static_cast<std::int32_t>(random.below(40)) - 20, id);
  }
  std::vector<Entry> expected = entries_of(ours);
  std::erase_if(expected, [](const Entry& entry) { return entry.first % 2 != 0; });
  erase_if_fixed<NullProbe>(ours, true);
  EXPECT_TRUE(std::ranges::is_permutation(entries_of(ours), expected));
  erase_if_buggy<NullProbe>(ours, false);
  EXPECT_GT(ours.size(), 0U) << "the bug leaves some, and touches no freed memory";
}

TEST(Containers, TheFixedLoopErasesWhatStdEraseIfDoesAndTheBuggyOneLess) {
  filter_like_std_erase_if<Vector<Item, NullProbe>>();
  filter_like_std_erase_if<PointerVector<Item, NullProbe>>();
  filter_like_std_erase_if<SwapPopArray<Item, NullProbe>>();
  filter_like_std_erase_if<LinkedList<Item, NullProbe>>();
  filter_like_std_erase_if<Deque<Item, NullProbe, 4>>();
  filter_like_std_erase_if<Tree>();
}

TEST(SmallString, MatchesStdString) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    SmallString<NullProbe> ours;
    std::string theirs;
    for (int edit = 0; edit < 12; ++edit) {
      const std::string text(random.below(14), static_cast<char>('a' + edit));
      const bool whole = random.below(4) == 0;
      whole ? ours.assign(text) : ours.append(text);
      whole ? theirs.assign(text) : theirs.append(text);
      ASSERT_STREQ(ours.data, theirs.c_str());
      ASSERT_EQ(ours.size, theirs.size());
#ifdef __GLIBCXX__
      ASSERT_EQ(ours.capacity(), theirs.capacity());
#endif
    }
  }
}

TEST(SmallString, EqualHashesDoNotProveEqualText) {
  SmallString<NullProbe> a;
  SmallString<NullProbe> b;
  a.assign("Player");
  a.rehash();
  EXPECT_EQ(a.hash, 3394588274U);
  a.assign("Ab");
  b.assign("BA");
  a.rehash();
  b.rehash();
  EXPECT_TRUE(equal_strings(a, b, Equality::hash_only));
  EXPECT_FALSE(equal_strings(a, b, Equality::hash_first));
  EXPECT_FALSE(equal_strings(a, b, Equality::characters));
}

}  // namespace
}  // namespace cachewalk
