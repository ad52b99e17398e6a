// Loops whose cost lies in the order in which they touch memory.
//
// A miss fetches the whole aligned line that holds the address. A loop is
// cheap if it uses the rest of that line before the line is evicted, and dear
// if it comes back too late, or if its lines all compete for one set.
//
// Source: Lam, Rothberg and Wolf, "The Cache Performance and Optimizations of
// Blocked Algorithms", 1991, for blocking.
#pragma once

#include <algorithm>
#include <cstdint>

namespace cachewalk {

// Square, and stored row after row, as C and C++ store arrays.
template <class Number>
struct Matrix {
  Number* cells = nullptr;
  std::uint32_t size = 0;
  std::uint32_t pitch = 0;  // from one row to the next: size + padding

  [[nodiscard]] Number& at(std::uint32_t row, std::uint32_t column) const {
    return cells[row * pitch + column];
  }
};

template <class Number, class Probe>
double sum_by_rows(const Matrix<Number>& matrix, Probe& probe) {
  double sum = 0;
  for (std::uint32_t row = 0; row < matrix.size; ++row) {
    for (std::uint32_t column = 0; column < matrix.size; ++column) {
      sum += probe.load(matrix.at(row, column));  // the next in memory
      probe.step("add", row, column);
    }
  }
  return sum;
}

template <class Number, class Probe>
double sum_by_columns(const Matrix<Number>& matrix, Probe& probe) {
  double sum = 0;
  for (std::uint32_t column = 0; column < matrix.size; ++column) {
    for (std::uint32_t row = 0; row < matrix.size; ++row) {
      sum += probe.load(matrix.at(row, column));  // a whole row further on
      probe.step("add", row, column);
    }
  }
  return sum;
}

// One of the two matrices has to be walked by columns. A block keeps that
// walk short enough for its lines to stay. Blocks of 1 are the plain loop.
template <class Number, class Probe>
void transpose(const Matrix<Number>& from, const Matrix<Number>& to,
               std::uint32_t block, Probe& probe) {
  for (std::uint32_t top = 0; top < from.size; top += block) {
    for (std::uint32_t left = 0; left < from.size; left += block) {
      const std::uint32_t bottom = std::min(top + block, from.size);
      const std::uint32_t right = std::min(left + block, from.size);
      for (std::uint32_t row = top; row < bottom; ++row) {
        for (std::uint32_t column = left; column < right; ++column) {
          probe.store(to.at(column, row), probe.load(from.at(row, column)));
          probe.step("copy", row, column);
        }
      }
    }
  }
}

// A line's set is its number modulo the number of sets. So a stride that is
// a large power of two sends every item to the same set.
template <class Probe>
double sum_strided(const double* first, std::uint32_t stride,
                   std::uint32_t count, std::uint32_t passes, Probe& probe) {
  double sum = 0;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    for (std::uint32_t item = 0; item < count; ++item) {
      sum += probe.load(first[item * stride]);
      probe.step("visit", item, pass);
    }
  }
  return sum;
}

template <class Probe>
double get(const double* numbers, std::uint32_t index, Probe& probe) {
  const double number = probe.load(numbers[index]);
  probe.step("get", index);
  return number;
}

// Reads every number once. A stride of 1 takes them in order.
template <class Probe>
double sweep(const double* numbers, std::uint32_t count, std::uint32_t stride,
             Probe& probe) {
  double sum = 0;
  for (std::uint32_t start = 0; start < stride; ++start) {
    for (std::uint32_t index = start; index < count; index += stride) {
      sum += get(numbers, index, probe);
    }
  }
  return sum;
}

// Loads a cached number over and over, for as many cycles as the model
// charges for one load from RAM.
template <class Probe>
double race(const double& cached, const double& distant,
            std::uint32_t hit_cycles, std::uint32_t ram_cycles, Probe& probe) {
  double sum = probe.load(cached);
  probe.step("warm", 0);
  sum += probe.load(distant);
  probe.step("request", 0);
  for (auto clock = hit_cycles; clock <= ram_cycles; clock += hit_cycles) {
    sum += probe.load(cached);
    probe.step("reload", clock);
  }
  probe.step("arrive", ram_cycles);
  return sum;
}

// A trace keeps nothing of a program but the addresses that it touched.
enum class Touch : std::uint8_t { load, store, instruction };

template <class Simulator, class Probe>
void replay(Touch touch, std::uint64_t address, std::uint32_t size,
            Simulator& cache, Probe& probe) {
  const bool is_write = touch == Touch::store;
  cache.access(address, size, is_write);
  if (touch == Touch::load) probe.step("load");
  if (touch == Touch::store) probe.step("store");
  if (touch == Touch::instruction) probe.step("instruction");
}

}  // namespace cachewalk
