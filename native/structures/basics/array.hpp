// A growable array of plain values, which doubles when it is full.
// probe note: indexing is not traced, so that a caller can load or store
// just the field it needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace cachewalk {

template <class T, class Probe>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  explicit Array(const char* label) : label_(label) {}  // probe only
  explicit Array(const char* label, std::uint32_t alignment)
      : label_(label), alignment_(alignment) {}
  Array(Array&& other) noexcept : Array(other.label_, other.alignment_) {
    swap(other);
  }
  Array& operator=(Array&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Array() { Probe::release(data_); }

  void reserve(std::uint32_t capacity) {
    if (capacity <= capacity_) return;
    T* const fresh = Probe::template allocate<T>(capacity, label_, alignment_);
    if (size_ > 0) std::memcpy(fresh, data_, size_ * sizeof(T));
    Probe::read(data_, size_ * sizeof(T));
    Probe::write(fresh, size_ * sizeof(T));
    Probe::release(data_);
    data_ = fresh;
    capacity_ = capacity;
  }

  void push_back(T value) {
    if (size_ == capacity_) reserve(std::max(4U, capacity_ * 2));
    Probe::store(data_[size_++], value);
  }

  // For a condition that the processor cannot predict: there is no branch,
  // as an unwanted value is stored too, in `bin`. Reserve the room first.
  void push_back_if(bool wanted, T value, T& bin) {
    const std::uint32_t size = size_;
    Probe::store(*(wanted ? data_ + size : &bin), value);
    size_ = size + (wanted ? 1 : 0);
  }

  void resize(std::uint32_t size, T value = {}) {
    if (size > capacity_) reserve(std::max(size, capacity_ * 2));
    for (auto i = size_; i < size; ++i) Probe::store(data_[i], value);
    size_ = size;
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  void swap(Array& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T& operator[](std::uint32_t index) const { return data_[index]; }
  [[nodiscard]] T& back() const { return data_[size_ - 1]; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  const char* label_ = "array";  // probe only: its name in the memory pane
  std::uint32_t alignment_ = alignof(T);
};

}  // namespace cachewalk
