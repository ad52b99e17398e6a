// What a program asks of its surroundings: WASI's calls, and the functions of the C and C++
// libraries that the machine stands in for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cachewalk::machine {

class Machine;

inline constexpr std::uint32_t most_service_arguments = 10;

struct Service {
  const char* name;
  // Takes the call's arguments, and returns its result.
  std::uint32_t (*run)(Machine& machine, const std::uint64_t* arguments);
};

// By the name under which a function is imported or exported. Every import has one.
std::optional<std::uint32_t> find_service(std::string_view name, bool is_imported);
void run_service(std::uint32_t number, std::uint64_t* slots, Machine& machine);

}  // namespace cachewalk::machine
