// What is timed of a colony, ours or a peer's. `Container` has `insert(element)`, which returns a
// `Place`, `erase(place)`, `for_each(visit)` and `size()`.
#pragma once

#include <optional>

#include "bench/kernel.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {

enum class ColonyWork : std::uint8_t { insert, erase, iterate, refill };

template <class Container, class Element, ColonyWork work>
class ColonyKernel final : public Kernel {
 public:
  ColonyKernel(const KernelSetup& setup, std::uint32_t erased_percent) : size_(setup.size) {
    Random random(setup.seed);
    for (std::uint32_t i = 0; i < size_; ++i) doomed_.push_back(i);
    for (std::uint32_t i = size_; i > 1; --i) std::swap(doomed_[i - 1], doomed_[random.below(i)]);
    doomed_.resize(std::uint64_t{size_} * erased_percent / 100);
    if (work == ColonyWork::iterate) prepare();
  }

  bool reset() override {
    if (work != ColonyWork::iterate) prepare();
    return work != ColonyWork::iterate;
  }

  void run() override {
    Container& container = *container_;
    if (work == ColonyWork::erase) return erase_doomed();
    if (work == ColonyWork::iterate) {
      std::uint64_t sum = 0;
      container.for_each([&sum](const Element& element) { sum += element.value; });
      sum_ = sum;
      return;
    }
    const std::uint32_t count = work == ColonyWork::insert ? size_ : doomed_.size();
    for (std::uint32_t i = 0; i < count; ++i) container.insert(Element{i});
  }

  // It depends on the order of iteration.
  [[nodiscard]] std::uint64_t result() const override {
    std::uint64_t hash = mix(sum_) + container_->size();
    container_->for_each([&hash](const Element& element) { hash = mix(hash + element.value); });
    return hash;
  }

 private:
  void prepare() {
    container_.emplace();
    if (work == ColonyWork::insert) return;
    std::vector<typename Container::Place> all;
    all.reserve(size_);
    for (std::uint32_t i = 0; i < size_; ++i) all.push_back(container_->insert(Element{i}));
    places_.clear();
    for (const std::uint32_t index : doomed_) places_.push_back(all[index]);
    if (work != ColonyWork::erase) erase_doomed();
  }

  void erase_doomed() {
    Container& container = *container_;
    for (const auto& place : places_) container.erase(place);
  }

  std::uint32_t size_;
  std::vector<std::uint32_t> doomed_;  // in the order in which they go
  std::vector<typename Container::Place> places_;
  std::optional<Container> container_;
  std::uint64_t sum_ = 0;
};

// Above ten bytes, plf::colony's skip values are 16 bits wide, as ours are.
struct BenchElement {
  std::uint64_t value;
  std::uint64_t rest;
};

// `refill` inserts into the holes that `erase` leaves.
template <class Container>
std::vector<KernelEntry> colony_benchmark() {
  return {kernel<ColonyKernel<Container, BenchElement, ColonyWork::insert>, 0U>("insert"),
          kernel<ColonyKernel<Container, BenchElement, ColonyWork::erase>, 50U>("erase"),
          kernel<ColonyKernel<Container, BenchElement, ColonyWork::iterate>, 50U>("iterate"),
          kernel<ColonyKernel<Container, BenchElement, ColonyWork::refill>, 50U>("refill")};
}

}  // namespace cachewalk
