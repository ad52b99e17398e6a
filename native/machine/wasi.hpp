// WASI's system calls: arguments, the three standard streams, a virtual clock and a virtual random
// source. There are no files and no network.
#pragma once

#include <span>

#include "machine/system.hpp"

namespace cachewalk::machine {

enum Errno : std::uint8_t {
  success = 0,
  bad_file = 8,
  invalid = 28,
  no_such_file = 44,
  no_system_call = 52,
  read_only = 69,
  illegal_seek = 70,
};

std::span<const Service> system_calls();

}  // namespace cachewalk::machine
