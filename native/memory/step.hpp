// One step of a run: its event, the values given with it, and the memory it touched.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "memory/cache.hpp"
#include "memory/probe.hpp"

namespace cachewalk {

// The part of an access that fell in one line.
struct Access {
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  bool write = false;
  Outcome outcome;
};

// What a structure says when it ends a step.
struct StepCall {
  static constexpr std::size_t most_values = 8;

  Event event{"start", "", 0};
  std::array<std::uint64_t, most_values> values{};

  [[nodiscard, gnu::always_inline]] bool is(const char* name) const {
    return __builtin_strcmp(name, event.name) == 0;
  }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::find(names, event.name) != names.end();
  }

  // Value `index`. Ask for a floating type exactly where one was given.
  template <class T = std::int64_t>
  [[nodiscard]] T value(std::size_t index) const {
    if constexpr (std::is_pointer_v<T>) {
      return std::bit_cast<T>(static_cast<std::uintptr_t>(values[index]));
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(std::bit_cast<double>(values[index]));
    } else {
      return static_cast<T>(values[index]);
    }
  }

  template <class T>
  static std::uint64_t pack(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<std::uintptr_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }
};

struct Step : StepCall {
  static constexpr std::size_t most_accesses = 1024;

  std::vector<Access> accesses;  // made since the step before; the latest, if there were too many
};

}  // namespace cachewalk
