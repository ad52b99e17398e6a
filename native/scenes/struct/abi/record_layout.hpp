// The targets, and which rules each lays a class out by.
#pragma once

#include <algorithm>

#include "memory/probe.hpp"
#include "scenes/struct/abi/itanium_layout.hpp"
#include "scenes/struct/abi/microsoft_layout.hpp"

namespace cachewalk::abi {

enum class Target : std::uint8_t { linux_x64, windows_x64, linux_arm64, wasm32 };

// Fills in `places`, taking the fields in the order given.
template <class Probe = NullProbe>
Extent lay_out(Target target, const Record& record, std::span<const std::uint32_t> fields,
               std::span<Bits> places) {
  std::ranges::fill(places, unplaced);
  if (target == Target::windows_x64) {
    return MicrosoftLayout<Probe>(record, places).lay_out(fields);
  }
  const bool arm = target == Target::linux_arm64;
  return ItaniumLayout<Probe>(record, places, arm).lay_out(fields);
}

inline std::vector<std::uint32_t> declared_order(const Record& record) {
  std::vector<std::uint32_t> fields;
  for (std::uint32_t i = 0; i < record.members.size(); ++i) {
    if (record.members[i].is_data()) fields.push_back(i);
  }
  return fields;
}

// Lays a record out as it is declared, and keeps the result in it.
inline void complete(Target target, Record& record) {
  record.places.resize(record.members.size());
  record.extent = lay_out(target, record, declared_order(record), record.places);
}

}  // namespace cachewalk::abi
