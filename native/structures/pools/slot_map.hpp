// A slot map: a pool of objects, reached through handles that cannot dangle.
//
// Slots come in pages that are never moved, so an object keeps its address.
// Free slots form a list, and the one freed last is used first. A handle is a
// slot's index and its version, and freeing a slot raises its version.
//
// Invariant: a handle matches its slot only while its own object is alive.
// To keep that, a slot that runs out of versions is retired.
#pragma once

#include "structures/basics/array.hpp"

namespace cachewalk {

struct Handle {
  std::uint32_t index;
  std::uint32_t version;
};

template <class T>
struct PoolSlot {
  static constexpr std::int32_t last_free = -1;
  static constexpr std::int32_t in_use = -2;
  static constexpr std::int32_t retired = -3;

  std::uint32_t version;
  std::int32_t next_free;  // an index, or one of the above
  T object;

  [[nodiscard]] bool live() const { return next_free == in_use; }
};

struct SlotMapLimits {
  std::uint32_t page_size = 256;
  std::uint32_t last_version = ~0U;
  bool retire = true;  // or else versions wrap round, and the invariant falls
};

template <class T, class Probe>
class SlotMap {
 public:
  using Slot = PoolSlot<T>;

  explicit SlotMap(SlotMapLimits limits = {}) : limits_(limits) {}
  ~SlotMap() {
    for (Slot* const page : pages_) probe.release(page);
  }

  Handle insert(T object) {
    if (first_free_ == Slot::last_free) add_page();
    const auto index = static_cast<std::uint32_t>(first_free_);
    Slot& taken = slot(index);
    first_free_ = probe.load(taken.next_free);
    probe.store(taken.next_free, Slot::in_use);
    probe.store(taken.object, object);
    ++size_;
    const Handle handle{index, probe.load(taken.version)};
    probe.step("take-slot", index, handle.version);  // mark: Slot& taken ...
    return handle;
  }

  // Null if the handle's object is gone.
  T* find(Handle handle) const {
    if (handle.index >= capacity()) return nullptr;
    Slot& found = slot(handle.index);
    if (probe.load(found.version) != handle.version ||
        probe.load(found.next_free) != Slot::in_use) {
      probe.step("stale", handle.index, handle.version);
      return nullptr;
    }
    probe.step("resolve", handle.index, handle.version);
    return &found.object;
  }

  // All that a bare index can do: take whatever is there. A real one would
  // not even notice a free slot.
  T* find_by_index(std::uint32_t index) const {
    Slot& found = slot(index);
    probe.read(&found.object, sizeof(T));
    probe.step("bare-index", index);  // mark: next
    return found.live() ? &found.object : nullptr;
  }

  // The slot must be in use.
  void erase(std::uint32_t index) {
    Slot& freed = slot(index);
    --size_;
    const bool spent = probe.load(freed.version) == limits_.last_version;
    if (spent && limits_.retire) {
      probe.store(freed.next_free, Slot::retired);
      probe.step("retire", index, freed.version);
      return;
    }
    probe.store(freed.version, spent ? 0 : freed.version + 1);
    probe.store(freed.next_free, first_free_);
    first_free_ = static_cast<std::int32_t>(index);
    probe.step("free-slot", index, freed.version);  // mark: spent ? 0 ...
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t page_size() const { return limits_.page_size; }
  [[nodiscard]] std::uint32_t capacity() const {
    return pages_.size() * page_size();
  }

  // These two are for inspection.
  [[nodiscard]] std::int32_t first_free() const { return first_free_; }
  [[nodiscard]] const Slot& peek(std::uint32_t index) const {
    return pages_[index / page_size()][index % page_size()];
  }

 private:
  Slot& slot(std::uint32_t index) const {
    return probe.load(pages_[index / page_size()])[index % page_size()];
  }

  void add_page() {
    Slot* const page = probe.template allocate<Slot>(page_size(), "page");
    for (std::uint32_t i = page_size(); i > 0; --i) {
      probe.store(page[i - 1], {0, first_free_, {}});
      first_free_ = static_cast<std::int32_t>(capacity() + i - 1);
    }
    pages_.push_back(page);
    // mark: Slot* const page = ...
    probe.step("add-page", first_free_, page_size());
  }

  static constexpr Probe probe{};
  Array<Slot*, Probe> pages_{"pages"};
  SlotMapLimits limits_;
  std::int32_t first_free_ = Slot::last_free;
  std::uint32_t size_ = 0;
};

}  // namespace cachewalk
