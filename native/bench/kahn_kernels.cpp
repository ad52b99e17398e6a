#include <vector>

#include "bench/kernel.hpp"
#include "memory/probe.hpp"
#include "structures/graphs/depth_first.hpp"
#include "structures/graphs/kahn.hpp"
#include "structures/graphs/random_graph.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t edges_per_node = 5;

// `whole` starts from the bare edge list and allocates all that it needs, as a library that is
// handed pairs must. `rebuild` starts there too, but keeps its arrays from run to run.
enum class Work : std::uint8_t { whole, rebuild, sort };

template <template <class> class Sorter, template <class> class Storage>
class SortKernel final : public Kernel {
 public:
  SortKernel(const KernelSetup& setup, Work work)
      : nodes_(setup.size), work_(work), edges_(setup.size * edges_per_node) {
    Random random(setup.seed);
    for (Edge& edge : edges_) edge = random_edge(random, nodes_);
    if (work == Work::sort) graph_.build(nodes_, edges_);
  }

  void run() override {
    if (work_ == Work::rebuild) graph_.build(nodes_, edges_);
    if (work_ != Work::whole) return sort(graph_);
    Storage<NullProbe> fresh;
    fresh.build(nodes_, edges_);
    sorter_ = {};
    sort(fresh);
  }

  // The edges that point forwards, since the two sorts find different orders.
  [[nodiscard]] std::uint64_t result() const override {
    std::vector<std::uint32_t> place(nodes_);
    for (std::uint32_t i = 0; i < sorter_.order.size(); ++i) place[sorter_.order[i]] = i;
    return std::ranges::count_if(edges_, [&](Edge e) { return place[e.from] < place[e.to]; });
  }

  // The edges, and then the order.
  [[nodiscard]] std::span<const std::byte> bytes(std::uint32_t which) const override {
    return which == 0 ? std::as_bytes(std::span(edges_)) : std::as_bytes(std::span(sorter_.order));
  }

 private:
  [[gnu::flatten]] void sort(const Storage<NullProbe>& graph) {
    sorter_.start(graph);
    while (sorter_.advance(graph)) {
    }
    sorter_.finish(graph);
  }

  NodeId nodes_;
  Work work_;
  std::vector<Edge> edges_;
  Storage<NullProbe> graph_;
  Sorter<NullProbe> sorter_;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  return {kernel<SortKernel<KahnSort, CompressedRows>, Work::whole>("kahn/rows/whole"),
          kernel<SortKernel<KahnSort, CompressedRows>, Work::rebuild>("kahn/rows/rebuild"),
          kernel<SortKernel<KahnSort, AdjacencyLists>, Work::whole>("kahn/lists/whole"),
          kernel<SortKernel<KahnSort, CompressedRows>, Work::sort>("kahn/rows"),
          kernel<SortKernel<KahnSort, AdjacencyLists>, Work::sort>("kahn/lists"),
          kernel<SortKernel<DepthFirstSort, CompressedRows>, Work::sort>("dfs/rows"),
          kernel<SortKernel<DepthFirstSort, AdjacencyLists>, Work::sort>("dfs/lists")};
}

}  // namespace cachewalk
