// Threads that count. Except under `shared`, no two ever touch the same
// value, so the program is right in every arrangement. But caches trade whole
// lines, and threads whose values lie in one line take it from each other at
// every write: false sharing (Bolosky and Scott, 1993).
//
// Invariant: value i belongs to thread owner(i), and only it adds to it.
#pragma once

#include <cstdint>

namespace cachewalk {

enum class Sharing : std::uint8_t {
  adjacent,     // a counter each, side by side
  padded,       // a counter each, aligned to a line
  interleaved,  // an array: thread t takes t, t + threads, t + 2 * threads...
  chunks,       // an array: each thread takes one unbroken part
  shared,       // one counter for all, which no padding can help
};

template <std::uint32_t Alignment>
struct alignas(Alignment) PaddedCounter {
  std::uint32_t value;
};

struct WorkShape {
  Sharing kind = Sharing::adjacent;
  std::uint32_t threads = 2;
  std::uint32_t chunk = 16;  // values for each thread, in an array
  std::uint32_t alignment = 64;

  [[nodiscard]] bool is_array() const {
    return kind == Sharing::interleaved || kind == Sharing::chunks;
  }
  [[nodiscard]] std::uint32_t values() const {
    if (kind == Sharing::shared) return 1;
    return is_array() ? threads * chunk : threads;
  }
  [[nodiscard]] std::uint32_t owner(std::uint32_t index) const {
    return kind == Sharing::chunks ? index / chunk : index % threads;
  }
  // The value that a thread adds to on its turn number `turn`.
  [[nodiscard]] std::uint32_t index_for(std::uint32_t thread,
                                        std::uint32_t turn) const {
    if (kind == Sharing::interleaved) return turn % chunk * threads + thread;
    if (kind == Sharing::chunks) return thread * chunk + turn % chunk;
    return kind == Sharing::shared ? 0 : thread;
  }
};

template <class Probe>
class SharedWork {
 public:
  explicit SharedWork(const WorkShape& shape) : shape(shape) {
    if (shape.kind != Sharing::padded) {
      make<std::uint32_t>();
    } else if (shape.alignment == 64) {
      make<PaddedCounter<64>>();
    } else {
      make<PaddedCounter<128>>();
    }
  }
  SharedWork(const SharedWork&) = delete;
  SharedWork& operator=(const SharedWork&) = delete;
  ~SharedWork() { probe.release(first_); }

  void add(std::uint32_t index) const {
    std::uint32_t& value = (*this)[index];
    probe.write(&value, sizeof value);
    __atomic_fetch_add(&value, 1, __ATOMIC_RELAXED);
    probe.step("add");
  }

  std::uint32_t load(std::uint32_t index) const {
    const std::uint32_t& value = (*this)[index];
    probe.read(&value, sizeof value);
    const std::uint32_t seen = __atomic_load_n(&value, __ATOMIC_RELAXED);
    probe.step("load");
    return seen;
  }

  std::uint32_t& operator[](std::uint32_t index) const {
    return first_[index * stride_];
  }
  // In words, from one value to the next.
  [[nodiscard]] std::uint32_t stride() const { return stride_; }

  const WorkShape shape;

 private:
  // Starting on a line's edge leaves only the arrangement to blame.
  template <class Value>
  void make() {
    const char* const name = shape.is_array() ? "values" : "counters";
    first_ = reinterpret_cast<std::uint32_t*>(
        probe.template allocate<Value>(shape.values(), name, 256));
    stride_ = sizeof(Value) / sizeof *first_;
    for (std::uint32_t i = 0; i < shape.values(); ++i) (*this)[i] = 0;
  }

  static constexpr Probe probe{};
  std::uint32_t* first_ = nullptr;
  std::uint32_t stride_ = 1;
};

}  // namespace cachewalk
