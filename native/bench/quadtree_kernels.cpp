// Building a quadtree and querying it, over points in a square of 100.
#include <cmath>

#include "bench/kernel.hpp"
#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/spatial/quadtree_bulk.hpp"

namespace cachewalk {
namespace {

using Box = Bounds<double, 2>;
using Dot = Location<double, 2>;

enum class Work : std::uint8_t { build, query, scan };
enum class Spread : std::uint8_t { even, clustered };
enum class Build : std::uint8_t { inserts, bulk };

constexpr Box world{{0, 0}, {100, 100}};

// Like the scene's: four points in five lie in one of four bell-shaped clusters.
Dot random_dot(Random& random, Spread spread) {
  Dot dot{};
  const std::uint32_t cluster = spread == Spread::clustered ? random.below(5) : 4;
  for (int axis = 0; axis < 2; ++axis) {
    if (cluster == 4) {
      dot.at[axis] = random.between(0, 100);
      continue;
    }
    const double radius = 3 + 2 * cluster;
    dot.at[axis] = (cluster >> axis & 1) != 0 ? 71 : 29;
    for (int i = 0; i < 3; ++i) dot.at[axis] += radius * random.between(-1, 1);
  }
  return dot;
}

template <class Shape, template <class, class> class Storage, Build how = Build::inserts>
class TreeKernel final : public Kernel {
 public:
  using Tree = Quadtree<Shape, NullProbe, Storage>;

  // Each range holds 16 points on average, as those of the scene's `query random` do.
  TreeKernel(const KernelSetup& setup, Work work, std::uint32_t capacity, std::uint32_t ranges,
             Spread spread = Spread::even)
      : work_(work), limits_{capacity, 12} {
    Random random(setup.seed);
    for (std::uint32_t i = 0; i < setup.size; ++i) {
      const auto [x, y] = random_dot(random, spread).at;
      if constexpr (std::is_same_v<Shape, Dot>) {
        shapes_.push_back({{x, y}});
      } else {
        shapes_.push_back({{x, y}, {x, y}});
      }
    }
    const double side = 100 * std::sqrt(16.0 / std::max(setup.size, 64U));
    for (std::uint32_t i = 0; i < ranges; ++i) {
      const double x = random.between(0, 1) * (100 - side);
      const double y = random.between(0, 1) * (100 - side);
      ranges_.push_back({{x, y}, {x + side, y + side}});
    }
    if (work == Work::query) build();
  }

  // A build starts from nothing, and freeing the last tree is not timed.
  bool reset() override {
    if (work_ == Work::build) tree_.reset();
    return work_ == Work::build;
  }

  void run() override { work_ == Work::build ? build() : void(sum_ = search()); }

  // The sum of id + 1 over what all the ranges hold.
  [[nodiscard]] std::uint64_t result() const override {
    return work_ == Work::build ? search() : sum_;
  }

  [[nodiscard]] std::span<const std::byte> bytes(std::uint32_t which) const override {
    return which == 0 ? std::as_bytes(std::span(shapes_)) : std::as_bytes(std::span(ranges_));
  }

 private:
  void build() {
    if constexpr (how == Build::bulk) return build_in_bulk();
    tree_ = std::make_unique<Tree>(world, limits_);
    std::uint32_t id = 0;
    for (const Shape& shape : shapes_) tree_->insert(shape, id++);
  }

  // It finds the points' bounds too, as its peers have to.
  void build_in_bulk() {
    BulkBuild<Tree, NullProbe> bulk;
    bulk.batch.reserve(shapes_.size());
    Box bounds{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    std::uint32_t id = 0;
    for (const Shape& shape : shapes_) {
      bulk.add(shape, id++);
      for (int axis = 0; axis < 2; ++axis) {
        bounds.min[axis] = std::min(bounds.min[axis], shape.low(axis));
        bounds.max[axis] = std::max(bounds.max[axis], shape.high(axis));
      }
    }
    tree_ = std::make_unique<Tree>(bounds, limits_);
    tree_->store.items.reserve(shapes_.size());
    bulk.start(*tree_);
    while (bulk.advance(*tree_, [](std::uint32_t /*id*/, std::uint32_t /*item*/) {})) {
    }
  }

  [[nodiscard]] std::uint64_t search() const {
    std::uint64_t sum = 0;
    for (const Box& range : ranges_) {
      if (tree_) {
        tree_->query(range, [&sum](std::uint32_t id) { sum += id + 1; });
        continue;
      }
      for (std::size_t id = 0; id < shapes_.size(); ++id) {
        if (range.touches(shapes_[id])) sum += id + 1;
      }
    }
    return sum;
  }

  Work work_;
  TreeLimits limits_;
  std::vector<Shape> shapes_;
  std::vector<Box> ranges_;
  std::unique_ptr<Tree> tree_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  // Measure's trees are the scene's: boxes, and four to a leaf.
  using Pool = TreeKernel<Box, NodePool>;
  using Heap = TreeKernel<Box, HeapNodes>;
  using Points = TreeKernel<Dot, NodePool>;
  using Bulk = TreeKernel<Dot, NodePool, Build::bulk>;
  constexpr std::uint32_t roomy = 32;
  constexpr std::uint32_t usual = TreeLimits{}.capacity;
  return {kernel<Points, Work::build, usual, 10'000U>("build"),
          kernel<Points, Work::query, usual, 10'000U>("query"),
          kernel<Bulk, Work::build, roomy, 10'000U>("bulk/even/build"),
          kernel<Bulk, Work::query, roomy, 10'000U>("bulk/even/query"),
          kernel<Bulk, Work::build, roomy, 10'000U, Spread::clustered>("bulk/clustered/build"),
          kernel<Bulk, Work::query, roomy, 10'000U, Spread::clustered>("bulk/clustered/query"),
          kernel<Pool, Work::build, 4U, 2000U>("pool/build"),
          kernel<Heap, Work::build, 4U, 2000U>("heap/build"),
          kernel<Pool, Work::query, 4U, 2000U>("pool/query"),
          kernel<Heap, Work::query, 4U, 2000U>("heap/query"),
          kernel<Pool, Work::scan, 4U, 2000U>("scan/query")};
}

}  // namespace cachewalk
