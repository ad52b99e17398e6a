// Numbers the fields of a type, so that an access finds its field's counts quickly.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "memory/type.hpp"

namespace cachewalk::program_scene {

// The usual map, which is one table that repeats, in a form that takes no division and no branch.
class FieldTable {
 public:
  static constexpr std::uint32_t largest = 1024;

  FieldTable() = default;
  // `by_offset` has to last.
  explicit FieldTable(std::span<const std::uint16_t> by_offset)
      : by_offset_(by_offset.data()),
        size_(static_cast<std::uint32_t>(by_offset.size())),
        inverse_((std::uint64_t{1} << fraction_bits) / size_ + 1) {}

  [[nodiscard]] bool exists() const { return by_offset_ != nullptr; }
  // `offset` is under 512 MiB, as in any block of a program.
  [[nodiscard]] std::uint32_t field_at(std::uint32_t offset) const {
    const std::uint64_t fraction = offset * inverse_ % (std::uint64_t{1} << fraction_bits);
    return by_offset_[fraction * size_ >> fraction_bits];
  }

 private:
  static constexpr int fraction_bits = 40;

  const std::uint16_t* by_offset_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint64_t inverse_ = 0;
};

class FieldMap {
 public:
  // Of an array, it maps the elements. Null for a type without fields. It lasts.
  static const FieldMap* of(const Type& type);
  // Call it before the types go.
  static void forget_all();

  // `offset` is from the start of the first object.
  [[nodiscard]] std::uint32_t field_at(std::uint32_t offset) const {
    offset -= begin_;
    if (offset >= extent_) return static_cast<std::uint32_t>(names_.size() - 1);
    offset %= size_;
    return by_offset_.empty() ? search(offset) : by_offset_[offset];
  }
  [[nodiscard]] FieldTable table() const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  static constexpr std::uint32_t endless = 1U << 31;

  // A field of a type that is too large for a table.
  struct Stretch {
    std::uint32_t offset;
    std::uint32_t first;    // its number, or that of its first field
    const FieldMap* inner;  // if it has fields
  };

  void fill(const Type& type);
  void fill_object(const Type& type);
  [[nodiscard]] std::uint32_t search(std::uint32_t offset) const;

  std::uint32_t size_ = 1;
  // Outside these lies one field more: the count that `new T[n]` keeps, or a flexible array.
  std::uint32_t begin_ = 0;
  std::uint32_t extent_ = endless;
  std::vector<std::uint16_t> by_offset_;
  std::vector<Stretch> stretches_;
  std::vector<std::string> names_;
};

}  // namespace cachewalk::program_scene
