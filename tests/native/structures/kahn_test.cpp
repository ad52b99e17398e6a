// The sorts and the search, against the transitive closure of small random graphs.
#include "structures/graphs/kahn.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <set>
#include <vector>

#include "memory/probe.hpp"
#include "structures/graphs/depth_first.hpp"
#include "structures/graphs/random_graph.hpp"
#include "structures/graphs/reach.hpp"

namespace cachewalk {
namespace {

constexpr NodeId most = 24;

struct Case {
  explicit Case(std::uint64_t seed) {
    Random random(seed);
    nodes = 2 + random.below(most - 1);
    for (std::uint32_t i = random.below(3 * nodes); i > 0; --i) {
      edges.push_back(random_edge(random, nodes));
    }
    for (std::uint32_t i = random.below(4); i > 0; --i) {
      const NodeId from = random.below(nodes);
      edges.push_back({from, random.below(nodes)});
    }
    for (const auto [from, to] : edges) leads[from][to] = true;
    for (NodeId via = 0; via < nodes; ++via) {
      for (auto& row : leads) row |= row[via] ? leads[via] : 0;
    }
  }

  [[nodiscard]] bool held_up(NodeId node) const {
    for (NodeId other = 0; other < nodes; ++other) {
      if (leads[other][other] && leads[other][node]) return true;
    }
    return false;
  }

  void expect_forwards(std::span<const NodeId> order) const {
    std::vector<NodeId> place(nodes, no_node);
    for (NodeId i = 0; i < order.size(); ++i) EXPECT_EQ(std::exchange(place[order[i]], i), no_node);
    for (const auto [from, to] : edges)
      EXPECT_TRUE(place[to] == no_node || place[from] < place[to]);
  }

  void expect_real(std::span<const NodeId> cycle) const {
    bool cyclic = false;
    for (NodeId node = 0; node < nodes; ++node) cyclic |= leads[node][node];
    EXPECT_EQ(!cycle.empty(), cyclic);
    EXPECT_EQ(std::set(cycle.begin(), cycle.end()).size(), cycle.size());
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      EXPECT_GT(std::ranges::count(edges, Edge{cycle[i], cycle[(i + 1) % cycle.size()]}), 0);
    }
  }

  NodeId nodes = 0;
  std::vector<Edge> edges;
  std::array<std::bitset<most>, most> leads{};
};

template <class Search, class Graph, class... Origin>
void run(Search& search, const Graph& graph, Origin... origin) {
  search.start(graph, origin...);
  while (search.advance(graph)) {
  }
  search.finish(graph);
}

// Each test reuses one graph and one search for all its cases, as the scene does.
template <class Graph>
struct Graphs : testing::Test {
  template <class Check>
  void for_each_case(Check check) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      SCOPED_TRACE(seed);
      const Case given(seed);
      graph.build(given.nodes, given.edges);
      check(given);
    }
  }

  Graph graph;
};

using Storages = testing::Types<CompressedRows<NullProbe>, AdjacencyLists<NullProbe>>;
TYPED_TEST_SUITE(Graphs, Storages);

TYPED_TEST(Graphs, KeepEachNodesEdgesInInputOrder) {
  this->for_each_case([this](const Case& given) {
    std::vector<std::vector<NodeId>> expected(given.nodes);
    for (const auto [from, to] : given.edges) expected[from].push_back(to);
    for (NodeId node = 0; node < given.nodes; ++node) {
      EXPECT_TRUE(std::ranges::equal(this->graph.targets(node), expected[node]));
    }
  });
}

TYPED_TEST(Graphs, KahnSortsAllThatNoCycleHoldsUpAndNamesARealCycle) {
  KahnSort<NullProbe> sort;
  int cycles = 0;
  this->for_each_case([&](const Case& given) {
    run(sort, this->graph);
    given.expect_forwards(sort.order);
    given.expect_real(sort.cycle);
    for (NodeId node = 0; node < given.nodes; ++node) {
      EXPECT_EQ(std::ranges::count(sort.order, node), given.held_up(node) ? 0 : 1);
    }
    cycles += sort.cycle.empty() ? 0 : 1;
  });
  EXPECT_GT(cycles, 80);
  EXPECT_LT(cycles, 320);
}

TYPED_TEST(Graphs, ANodesLevelIsTheLongestPathToIt) {
  KahnSort<NullProbe> sort;
  this->for_each_case([&](const Case& given) {
    run(sort, this->graph);
    std::vector<std::ptrdiff_t> longest(given.nodes);
    for (std::uint32_t i = 0; i < sort.order.size(); ++i) {
      const NodeId node = sort.order[i];
      for (const auto [from, to] : given.edges) {
        if (to == node) longest[node] = std::max(longest[node], longest[from] + 1);
      }
      EXPECT_EQ(std::ranges::upper_bound(sort.level_ends, i) - sort.level_ends.begin(),
                longest[node]);
    }
  });
}

TYPED_TEST(Graphs, DepthFirstSortsEverythingOrNamesARealCycle) {
  DepthFirstSort<NullProbe> sort;
  this->for_each_case([&](const Case& given) {
    run(sort, this->graph);
    given.expect_real(sort.cycle);
    EXPECT_EQ(sort.unfilled, sort.cycle.empty() ? 0 : given.nodes);
    given.expect_forwards(std::span(sort.order).subspan(sort.unfilled));
  });
}

TYPED_TEST(Graphs, ReachIsTheTransitiveClosure) {
  Reach<NullProbe> reach;
  this->for_each_case([&](const Case& given) {
    const NodeId origin = given.nodes / 2;
    run(reach, this->graph, origin);
    for (NodeId node = 0; node < given.nodes; ++node) {
      EXPECT_EQ(std::ranges::count(reach.reached, node),
                node == origin || given.leads[origin][node]);
    }
  });
}

TEST(DepthFirstSort, FollowsAChainLongerThanACallStackCould) {
  std::vector<Edge> chain;
  for (NodeId node = 1; node < 100'000; ++node) chain.push_back({node - 1, node});
  CompressedRows<NullProbe> graph;
  graph.build(100'000, chain);
  DepthFirstSort<NullProbe> sort;
  run(sort, graph);
  EXPECT_EQ(sort.unfilled, 0U);
  EXPECT_TRUE(std::ranges::is_sorted(sort.order));
}

}  // namespace
}  // namespace cachewalk
