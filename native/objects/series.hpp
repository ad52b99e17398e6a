// Objects of one type in an order: side by side in memory, or each at an address of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "objects/containers.hpp"

namespace cachewalk::picture {

struct Series {
  const Type* type = nullptr;
  std::uint64_t address = 0;  // of the first, if they lie side by side
  std::uint32_t count = 0;
  std::uint32_t spare = 0;  // room for more, after them
  std::vector<std::uint64_t> listed;
  std::uint64_t first_number = 0;  // what the first is called
  bool is_bits = false;
  Notation notation = Notation::usual;

  // The elements of a container. Where they do not lie side by side, only `most` of them from
  // `first` on; those of a list, a tree or a hash table are then its nodes.
  static Series of(const Container& container, std::uint32_t most, std::uint64_t first = 0);

  [[nodiscard]] std::uint64_t address_of(std::uint32_t index) const;
  // Of all that lie side by side, with the spare room.
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] Value at(const World& world, std::uint32_t index) const;
  // It may be one in the spare room.
  [[nodiscard]] std::optional<std::uint32_t> index_of(std::uint64_t byte) const;
};

}  // namespace cachewalk::picture
