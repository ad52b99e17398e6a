// Numbers the fields of a type, so that an access finds its field's counts quickly.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "memory/type.hpp"

namespace cachewalk::program_scene {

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
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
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
  std::uint32_t extent_ = 1U << 31;
  std::vector<std::uint16_t> by_offset_;
  std::vector<Stretch> stretches_;
  std::vector<std::string> names_;
};

}  // namespace cachewalk::program_scene
