// Threads that count. Except in count_shared, no two ever touch the same
// value, so the program is right in every arrangement. But caches trade whole
// lines, and threads whose values lie in one line take it from each other at
// every write: false sharing (Bolosky and Scott, 1993).
//
// Every thread runs the same one of these loops, each with its own id.
#pragma once

#include <atomic>
#include <cstdint>
#include <new>

namespace cachewalk {

using Count = std::atomic<std::uint32_t>;

struct Thread {
  std::uint32_t id;
  std::uint32_t adds;   // how many it is to make
  std::uint32_t chunk;  // how many values of an array are its own
  std::uint32_t next;   // the one of those that it has come to
};

// A counter each, side by side. Sixteen of them fit in one 64-byte line.
template <class Probe>
void count_adjacent(Count* counters, Thread thread, const Probe& probe) {
  for (std::uint32_t n = 0; n < thread.adds; ++n) {
    probe.step("add", &counters[thread.id]);  // mark: next
    ++counters[thread.id];
  }
}

template <std::uint32_t Alignment>
struct alignas(Alignment) PaddedCounter {
  Count value;
};

// The same loop, but the alignment keeps the counters apart.
template <std::uint32_t Alignment, class Probe>
void count_padded(PaddedCounter<Alignment>* counters, Thread thread,
                  const Probe& probe) {
  for (std::uint32_t n = 0; n < thread.adds; ++n) {
    probe.step("add", &counters[thread.id].value);  // mark: next
    ++counters[thread.id].value;
  }
}

// An array, dealt out like cards: every line holds values of every thread.
template <class Probe>
void count_interleaved(Count* values, std::uint32_t threads, Thread thread,
                       const Probe& probe) {
  for (std::uint32_t n = 0; n < thread.adds; ++n) {
    const std::uint32_t i = thread.next * threads + thread.id;
    probe.step("add", &values[i]);  // mark: next
    ++values[i];
    if (++thread.next == thread.chunk) thread.next = 0;
  }
}

// An array, of which each thread has one unbroken part.
template <class Probe>
void count_chunks(Count* values, Thread thread, const Probe& probe) {
  for (std::uint32_t n = 0; n < thread.adds; ++n) {
    const std::uint32_t i = thread.id * thread.chunk + thread.next;
    probe.step("add", &values[i]);  // mark: next
    ++values[i];
    if (++thread.next == thread.chunk) thread.next = 0;
  }
}

// One counter for all. This sharing is true, and no padding can help.
template <class Probe>
void count_shared(Count& counter, Thread thread, const Probe& probe) {
  for (std::uint32_t n = 0; n < thread.adds; ++n) {
    probe.step("add", &counter);  // mark: next
    ++counter;
  }
}

// Outside its loop, a thread may also read any value, or add to it.
template <class Probe>
std::uint32_t read_once(const Count& counter, const Probe& probe) {
  probe.step("load", &counter);  // mark: next
  return counter.load();
}

template <class Probe>
void add_once(Count& counter, const Probe& probe) {
  probe.step("add", &counter);  // mark: next
  ++counter;
}

enum class Sharing : std::uint8_t {
  adjacent,
  padded,
  interleaved,
  chunks,
  shared,
};

struct WorkShape {
  Sharing kind = Sharing::adjacent;
  std::uint32_t threads = 2;
  std::uint32_t chunk = 16;
  std::uint32_t alignment = 64;  // or 128

  [[nodiscard]] bool is_array() const {
    return kind == Sharing::interleaved || kind == Sharing::chunks;
  }
  [[nodiscard]] std::uint32_t values() const {
    if (kind == Sharing::shared) return 1;
    return is_array() ? threads * chunk : threads;
  }
};

// The values that the threads count in, and the loop that goes with them.
template <class Probe>
class SharedWork {
 public:
  explicit SharedWork(const WorkShape& shape) : shape(shape) {
    if (shape.kind != Sharing::padded) {
      make<Count>();
    } else if (shape.alignment == 64) {
      make<PaddedCounter<64>>();
    } else {
      make<PaddedCounter<128>>();
    }
  }
  SharedWork(const SharedWork&) = delete;
  SharedWork& operator=(const SharedWork&) = delete;
  ~SharedWork() { probe.release(values_); }

  // Thread `id`, which has made `done` adds so far, makes `adds` more.
  void run(std::uint32_t id, std::uint32_t done, std::uint32_t adds) const {
    const Thread thread{id, adds, shape.chunk, done % shape.chunk};
    if (shape.kind == Sharing::adjacent) {
      count_adjacent(as<Count>(), thread, probe);
    } else if (shape.kind == Sharing::interleaved) {
      count_interleaved(as<Count>(), shape.threads, thread, probe);
    } else if (shape.kind == Sharing::chunks) {
      count_chunks(as<Count>(), thread, probe);
    } else if (shape.kind == Sharing::shared) {
      count_shared(*as<Count>(), thread, probe);
    } else if (shape.alignment == 64) {
      count_padded(as<PaddedCounter<64>>(), thread, probe);
    } else {
      count_padded(as<PaddedCounter<128>>(), thread, probe);
    }
  }

  Count& operator[](std::uint32_t index) const {
    return as<Count>()[index * stride_];
  }
  // In words, from one value to the next.
  [[nodiscard]] std::uint32_t stride() const { return stride_; }

  const WorkShape shape;

 private:
  // Starting on a line's edge leaves only the arrangement to blame.
  template <class Value>
  void make() {
    const char* const name = shape.is_array() ? "values" : "counters";
    values_ = probe.template allocate<Value>(shape.values(), name, 256);
    for (std::uint32_t i = 0; i < shape.values(); ++i) {
      new (as<Value>() + i) Value{};
    }
    stride_ = sizeof(Value) / sizeof(Count);
  }

  template <class Value>
  [[nodiscard]] Value* as() const {
    return static_cast<Value*>(values_);
  }

  static constexpr Probe probe{};
  void* values_ = nullptr;
  std::uint32_t stride_ = 1;
};

}  // namespace cachewalk
