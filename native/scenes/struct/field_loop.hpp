// A loop that reads some fields of every element, however they are stored.
//
// A field of element i lies at start + i * stride. In an array of structs
// the stride is the whole struct; after a hot/cold split it is a struct of
// just the fields that the loop reads; in a struct of arrays it is the field
// alone. The loop is the same. The smaller the stride, the more elements
// come with each cache line.
#pragma once

#include <cstdint>
#include <span>

namespace cachewalk {

struct Column {
  const std::uint8_t* array;
  std::uint32_t stride;     // in bytes
  std::uint32_t first_bit;  // of the field, within an element
  std::uint32_t bits;

  [[nodiscard]] const std::uint8_t* at(std::uint32_t element) const {
    return array + std::size_t{element} * stride + first_bit / 8;
  }
  [[nodiscard]] std::uint32_t bytes() const { return (first_bit % 8 + bits + 7) / 8; }
};

template <class Probe>
class FieldLoop {
 public:
  void begin(std::uint32_t count) {
    done = 0;
    sum = 0;
    probe.step("arrange", count);
  }

  // One turn of the loop.
  void visit(std::span<const Column> columns) {
    const std::uint32_t i = done++;
    for (const Column& column : columns) {
      probe.read(column.at(i), column.bytes());
      sum += value(column.at(i), column.first_bit % 8, column.bits);
    }
    probe.step("read", i);
  }

  std::uint32_t done = 0;
  std::uint32_t sum = 0;  // the same for every way of storing the fields

 private:
  // A field of any width, folded into a number.
  static std::uint32_t value(const std::uint8_t* bytes, std::uint32_t shift, std::uint32_t bits) {
    std::uint32_t folded = 0;
    for (std::uint32_t at = 0; at < bits; at += 8, ++bytes) {
      const std::uint32_t width = bits - at < 8 ? bits - at : 8;
      const std::uint32_t high = shift + width > 8 ? bytes[1] << 8 : 0;
      const std::uint32_t byte = (high | bytes[0]) >> shift;
      folded = folded * 31 + (byte & ((1U << width) - 1));
    }
    return folded;
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
