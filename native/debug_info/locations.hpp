// Where an entry's code and data are, in terms that need no other section: absolute addresses and
// plain DWARF expressions.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "debug_info/entries.hpp"

namespace cachewalk::debug_info {

using Expression = std::vector<std::uint8_t>;

struct Range {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

struct Location {
  Range code;  // from 0 to 0 is everywhere
  Expression expression;
};

// A linker marks what it has dropped with one of the two highest addresses.
bool is_dropped(std::uint64_t address, const Unit& unit);

// Neither of these includes what the linker has dropped.
std::vector<Range> code_of(const Entry& entry);
std::vector<Location> locations_of(const Entry& entry, Dwarf_Half attribute);

// In `owners`, each entry holds from its address to the next, and the first is at 0.
template <class Owner>
void assign(std::map<std::uint64_t, Owner>& owners, const std::vector<Range>& ranges,
            const Owner& owner) {
  for (const auto& [from, to] : ranges) {
    const auto end = owners.try_emplace(to, std::prev(owners.upper_bound(to))->second).first;
    owners.erase(owners.lower_bound(from), end);
    owners[from] = owner;
  }
}

Expression constant_expression(std::int64_t value);
// For the object at `offset` in the one that the pointer at `pointer` leads to.
Expression through_pointer(Expression pointer, std::uint64_t offset);

}  // namespace cachewalk::debug_info
