// The containers of the scene, with its 16-byte element and its deque of small blocks.
#include <optional>

#include "bench/kernel.hpp"
#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/sequences/container_loops.hpp"
#include "structures/sequences/deque.hpp"
#include "structures/sequences/linked_list.hpp"
#include "structures/sequences/named_item.hpp"
#include "structures/sequences/pointer_vector.hpp"
#include "structures/sequences/red_black_tree.hpp"

namespace cachewalk {
namespace {

using Item = NamedItem<NullProbe>;

template <class Container>
void fill(Container& container, const KernelSetup& setup) {
  Random random(setup.seed);
  for (std::uint32_t id = 1; id <= setup.size; ++id) {
    const auto value = static_cast<std::int32_t>(random.below(4 * setup.size));
    container.emplace(container.end(), value, id);
  }
}

template <class Container>
class Iterate final : public Kernel {
 public:
  Iterate(const KernelSetup& setup, bool sorted) {
    fill(container_, setup);
    if (sorted) container_.sort();
  }
  void run() override { sum_ += static_cast<std::uint64_t>(sum_values<NullProbe>(container_)); }
  [[nodiscard]] std::uint64_t result() const override { return sum_; }

 private:
  Container container_;
  std::uint64_t sum_ = 0;
};

// Builds a container, adds it up so that the work cannot be left out, and destroys it.
template <class Container>
class Build final : public Kernel {
 public:
  Build(const KernelSetup& setup, bool reserved) : setup_(setup), reserved_(reserved) {}
  void run() override {
    Container container;
    if constexpr (requires { container.reserve(1); })
      container.reserve(reserved_ ? setup_.size : 0);
    fill(container, setup_);
    sum_ += static_cast<std::uint64_t>(sum_values<NullProbe>(container));
  }
  [[nodiscard]] std::uint64_t result() const override { return sum_; }

 private:
  KernelSetup setup_;
  bool reserved_;
  std::uint64_t sum_ = 0;
};

template <class Container>
void add(std::vector<KernelEntry>& entries, const char* sorted, const char* fresh,
         const char* build) {
  entries.push_back(kernel<Iterate<Container>, true>(sorted));
  entries.push_back(kernel<Iterate<Container>, false>(fresh));
  entries.push_back(kernel<Build<Container>, false>(build));
}

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  std::vector<KernelEntry> all{kernel<Build<Vector<Item, NullProbe>>, true>("reserved/build")};
  add<Vector<Item, NullProbe>>(all, "vector/sorted", "vector/fresh", "vector/build");
  add<PointerVector<Item, NullProbe>>(all, "pointers/sorted", "pointers/fresh", "pointers/build");
  add<LinkedList<Item, NullProbe>>(all, "list/sorted", "list/fresh", "list/build");
  add<Deque<Item, NullProbe, 4>>(all, "deque/sorted", "deque/fresh", "deque/build");
  add<RedBlackTree<Item, NullProbe>>(all, "tree/sorted", "tree/fresh", "tree/build");
  return all;
}

}  // namespace cachewalk
