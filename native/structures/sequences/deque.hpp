// A double-ended queue, as std::deque is: elements in blocks of one size, and
// a map that lists the blocks in order.
//
// Growing at either end adds a block and at worst replaces the map. No element
// moves, so pointers to elements stay good. Iterators point into the map, and
// do not. Inserting or erasing in the middle shifts the shorter side. A caller
// cannot know which that is, so the standard declares every pointer invalid.
//
// Invariant: slots are numbered through all of the map's blocks. The elements
// are in slots first to first + size, less the one at first + gap.
#pragma once

#include <algorithm>
#include <span>

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class T, class Probe, std::uint32_t block_size>
class Deque {
 public:
  struct Iterator {
    T** block = nullptr;  // an entry of the map
    std::uint32_t offset = 0;

    T& operator*() const { return probe.load(*block)[offset]; }
    void operator++() {
      if (++offset == block_size) *this = {block + 1, 0};
    }
    bool operator==(const Iterator&) const = default;
  };
  static constexpr bool random_access = true;

  Deque() = default;
  Deque(const Deque&) = delete;
  Deque& operator=(const Deque&) = delete;
  ~Deque() {
    inspect([](const T& element) { element.~T(); });
    for (T* const block : map_) probe.release(block);
    probe.release(map_.data());
  }

  template <class... Arguments>
  void emplace(Iterator before, Arguments... arguments) {
    const auto index = static_cast<std::uint32_t>(index_of(before));
    ++iterator_epoch_;
    if (index != 0 && index != size_) ++pointer_epoch_;
    if (index < size_ - index) {
      if (first_ == 0) grow_map();
      if (first_ % block_size == 0) add_block(first_ - 1);
      --first_;
      gap_ = 0;
    } else {
      if (first_ + size_ == map_.size() * block_size) grow_map();
      if ((first_ + size_) % block_size == 0) add_block(first_ + size_);
    }
    move_gap_to(index);
    T* const made = new (&*at(index)) T(arguments...);
    probe.write(made, sizeof(T));
    gap_ = ++size_;
    probe.step("place", made->value, made, index);  // mark: new (&*at
  }

  Iterator erase(Iterator doomed) {
    const auto index = static_cast<std::uint32_t>(index_of(doomed));
    T* const place = &*doomed;
    const std::int32_t value = place->value;
    place->~T();
    --size_;
    gap_ = index;
    if (index != 0 && index != size_) {
      ++iterator_epoch_;
      ++pointer_epoch_;
    }
    // mark: place->~T
    probe.step("remove", value, place, index, size_ - index);
    if (index < size_ - index) {
      move_gap_to(0);
      ++first_;
      gap_ = size_;
      if (first_ % block_size == 0) free_block(first_ - 1);
    } else {
      move_gap_to(size_);
      if ((first_ + size_) % block_size == 0) free_block(first_ + size_);
    }
    return at(index);
  }

  void sort() {
    sort_slots<Probe>(size_, [&](auto i) -> T& { return *at(i); });
    probe.step("sort", 0, 0);
  }

  [[nodiscard]] Iterator at(std::uint32_t index) const {
    const std::uint32_t slot = first_ + index;
    return {map_.data() + slot / block_size, slot % block_size};
  }
  [[nodiscard]] Iterator begin() const { return at(0); }
  [[nodiscard]] Iterator end() const { return at(size_); }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // The rest is for inspection.
  [[nodiscard]] std::span<T*> map() const { return map_; }
  // Each rises whenever the standard declares all of its kind invalid.
  [[nodiscard]] Epochs epochs() const {
    return {pointer_epoch_, iterator_epoch_};
  }

  [[nodiscard]] std::uintptr_t index_of(Iterator it) const {
    return slot_in(map_.data(), it.block) * block_size + it.offset - first_;
  }

  [[nodiscard]] const T* peek(Iterator it) const {
    if (slot_in(map_.data(), it.block) >= map_.size()) return nullptr;
    const bool live = index_of(it) <= size_ && index_of(it) != gap_;
    return live ? *it.block + it.offset : nullptr;
  }

  template <class Visit>
  void inspect(Visit visit) const {
    for (std::uint32_t i = 0; i <= size_; ++i) {
      if (i != gap_) visit(*peek(at(i)));
    }
  }

 private:
  void move_gap_to(std::uint32_t index) {
    while (gap_ != index) {
      const std::uint32_t to = gap_;
      gap_ = gap_ < index ? gap_ + 1 : gap_ - 1;
      T* const place = &*at(to);
      relocate<Probe>(*at(gap_), place);
      probe.step("shift", place->value, place, to, gap_);
    }
  }

  void add_block(std::uint32_t slot) {
    T*& entry = map_[slot / block_size];
    probe.store(entry, allocate_counted<Probe, T>(block_size, "block"));
    probe.step("add-block", 0, &entry, slot < first_);
  }

  void free_block(std::uint32_t slot) {
    T*& entry = map_[slot / block_size];
    probe.release(probe.load(entry));
    probe.store(entry, nullptr);
    probe.step("free-block", 0, &entry);  // mark: probe.release ...
  }

  // The blocks' pointers go to the middle of a new map, to leave room at
  // both ends. The blocks themselves stay where they are.
  void grow_map() {
    const std::uint32_t from = first_ / block_size;
    const std::uint32_t to = (first_ + size_ + block_size - 1) / block_size;
    const std::uint32_t used = to - from;
    const std::uint32_t count = std::max(4U, 2 * used + 2);
    const std::uint32_t start = (count - used) / 2;
    T** const fresh = allocate_counted<Probe, T*>(count, "map");
    for (std::uint32_t i = 0; i < count; ++i) {
      const bool taken = i >= start && i < start + used;
      T* const block = taken ? probe.load(map_[from + i - start]) : nullptr;
      probe.store(fresh[i], block);
    }
    probe.release(map_.data());
    map_ = {fresh, count};
    first_ = start * block_size + first_ % block_size;
    probe.step("grow-map", 0, 0, used, count);  // mark: T** const fresh ...
  }

  static constexpr Probe probe{};
  std::span<T*> map_;
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t gap_ = 0;
  std::uint32_t pointer_epoch_ = 0;
  std::uint32_t iterator_epoch_ = 0;
};

}  // namespace cachewalk
