#include "draw/field_colours.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/text.hpp"

namespace cachewalk {
namespace {

// Those that are hardest to tell from the others come last, and only large records get them. The
// eighth is grey, which would pass for padding.
constexpr std::array palette{Role::field0, Role::field1, Role::field2, Role::field3,
                             Role::field5, Role::field6, Role::field4};
static_assert(palette.size() == field_colours);
constexpr std::size_t distinct_colours = 5;

}  // namespace

Role role_of_field(std::string_view name, std::span<const std::string_view> siblings) {
  // Names choose in the order of their hashes, which is not the order of their declaration.
  std::vector<std::uint64_t> hashes{hash_text(name)};
  for (const std::string_view sibling : siblings) {
    if (const std::uint64_t hash = hash_text(sibling); hash < hashes.front())
      hashes.push_back(hash);
  }
  std::ranges::make_heap(hashes);
  std::ranges::sort_heap(hashes);
  const std::size_t colours = std::clamp(siblings.size(), distinct_colours, palette.size());
  std::size_t colour = 0;
  std::uint32_t taken = 0;
  for (const std::uint64_t hash : hashes) {
    if (taken + 1 == 1U << colours) taken = 0;
    for (colour = hash % colours; (taken >> colour & 1) != 0;) colour = (colour + 1) % colours;
    taken |= 1U << colour;
  }
  return palette[colour];
}

Role role_of_field(std::string_view name, const Type* record) {
  std::vector<std::string_view> siblings;
  if (record != nullptr) {
    for (const Field& field : record->fields) siblings.emplace_back(field.name);
  }
  return role_of_field(name, siblings);
}

}  // namespace cachewalk
