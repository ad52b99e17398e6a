// WebAssembly's 128-bit SIMD instructions.
#pragma once

#include <cstdint>

#include "machine/byte_reader.hpp"
#include "machine/operands.hpp"

namespace cachewalk::machine {

class Machine;

// Translates the instruction whose prefix has just been read.
void translate_simd(ByteReader& in, Operands& operands);

// Runs an `op_simd`. False if it ended in a fault.
bool run_simd(const Instruction& instruction, std::uint64_t* slots, Machine& machine);

}  // namespace cachewalk::machine
