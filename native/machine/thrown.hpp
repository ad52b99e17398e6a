// Finds out what a program was ended by: the type of an exception, and its message.
#pragma once

#include <cstdint>

#include "machine/machine.hpp"

namespace cachewalk::machine {

// The first 200 bytes of a C string. Reading them is no access of the program's.
NoteString text_at(const AddressSpace& memory, std::uint32_t address);

// Takes the addresses of the object, of its `type_info`, and of its `what()` if it has one.
Fault fault_of_throw(const AddressSpace& memory, std::uint32_t object, std::uint32_t type,
                     std::uint32_t what);

// The library was built without exceptions, and writes what it would have thrown before it aborts.
// That line is taken out of `errors`.
Fault fault_of_abort(NoteString& errors);

}  // namespace cachewalk::machine
