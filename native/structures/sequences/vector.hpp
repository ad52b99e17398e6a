// A growable array, as std::vector is: all elements side by side in one
// buffer. A full buffer cannot be stretched, so it is replaced by one that is
// larger by a factor, which keeps the average cost of appending constant.
//
// Invariant: the first `size` slots hold elements, and the rest are raw memory.
#pragma once

#include <algorithm>
#include <span>

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class T, class Probe>
class Vector {
 public:
  using Iterator = T*;
  static constexpr bool random_access = true;

  Vector() = default;
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  ~Vector() {
    for (T& element : *this) element.~T();
    probe.release(data_);
  }

  void set_growth(double factor) { growth_ = factor; }

  void reserve(std::uint32_t wanted) {
    if (wanted <= capacity_) return;
    const std::span<T> old{data_, capacity_};
    data_ = allocate_counted<Probe, T>(wanted, "buffer");
    capacity_ = wanted;
    old_ = old;
    relocated_ = 0;
    probe.step("grow", 0, data_, old.size(), capacity_);  // mark: data_ = ...
    if (old.empty()) return;
    for (std::uint32_t i = 0; i < size_; ++i) {
      ++relocated_;
      relocate<Probe>(old[i], data_ + i);
      probe.step("relocate", value_of(data_[i]), data_ + i, i);
    }
    old_ = {};
    probe.release(old.data());
    probe.step("free-buffer", 0, 0, size_);
  }

  template <class... Arguments>
  void emplace(Iterator before, Arguments... arguments) {
    const auto index = static_cast<std::uint32_t>(before - data_);
    if (size_ == capacity_) {
      const auto larger = static_cast<std::uint32_t>(capacity_ * growth_);
      reserve(std::max(larger, capacity_ + 1));
    }
    for (std::uint32_t i = size_; i > index; --i) shift(i - 1, i);
    T* const made = new (data_ + index) T(arguments...);
    probe.write(made, sizeof(T));
    ++size_;
    gap_ = size_;
    probe.step("place", value_of(*made), made, index);  // mark: new (data_
  }

  // Keeps the order, so everything behind the element moves up.
  Iterator erase(Iterator doomed) {
    remove(doomed);
    const auto index = static_cast<std::uint32_t>(doomed - data_);
    for (std::uint32_t i = index; i < size_; ++i) shift(i + 1, i);
    return doomed;
  }

  void sort() {
    sort_slots<Probe>(size_, [&](auto i) -> T& { return data_[i]; });
    probe.step("sort", 0, 0);
  }

  [[nodiscard]] Iterator at(std::uint32_t i) const { return data_ + i; }
  [[nodiscard]] Iterator begin() const { return data_; }
  [[nodiscard]] Iterator end() const { return data_ + size_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // The rest is for inspection.
  [[nodiscard]] std::span<T> buffer() const { return {data_, capacity_}; }
  [[nodiscard]] std::span<T> old_buffer() const { return old_; }  // probe only

  // The element in that slot, or null if there is none.
  [[nodiscard]] const T* peek(const T* slot) const {
    if (!old_.empty() || gap_ != size_) return peek_midway(slot);  // probe only
    return slot_in(data_, slot) < size_ ? slot : nullptr;
  }

  template <class Visit>
  void inspect(Visit visit) const {
    for (std::uint32_t i = 0; i < size_; ++i) {
      const T* element = data_ + i;
      if (i >= gap_) ++element;                                  // probe only
      if (!old_.empty() && i >= relocated_) element = &old_[i];  // probe only
      visit(*element);
    }
  }

 protected:
  void remove(Iterator doomed) {
    const std::int32_t value = value_of(*doomed);  // probe only
    doomed->~T();
    --size_;
    gap_ = static_cast<std::uint32_t>(doomed - data_);
    probe.step("remove", value, doomed, gap_, size_ - gap_);  // mark: ~T() ...
  }

  void shift(std::uint32_t from, std::uint32_t to) {
    gap_ = from;
    relocate<Probe>(data_[from], data_ + to);
    probe.step("shift", value_of(data_[to]), data_ + to, to, from);
  }

  // probe only: `peek`, for a step in the middle of an operation.
  [[nodiscard]] const T* peek_midway(const T* slot) const {
    const std::uintptr_t i = slot_in(data_, slot);
    if (old_.empty()) return i <= size_ && i != gap_ ? slot : nullptr;
    const std::uintptr_t old = slot_in(old_.data(), slot);
    const bool waiting = old >= relocated_ && old < size_;
    return i < relocated_ || waiting ? slot : nullptr;
  }

  static constexpr Probe probe{};
  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  double growth_ = 2;
  // The slot that a shift has left vacant. Between operations it is `size_`.
  std::uint32_t gap_ = 0;  // probe only
  // While growing: the old buffer, and how many elements have left it.
  std::span<T> old_;             // probe only
  std::uint32_t relocated_ = 0;  // probe only
};

}  // namespace cachewalk
