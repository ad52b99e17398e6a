#include "machine/simd.hpp"

#include "machine/machine.hpp"

namespace cachewalk::machine {

void translate_simd(ByteReader& in, Operands& operands) {
  const std::uint32_t which = in.number();
  if (which == 0 || which == 11) {
    in.number();
    const std::uint32_t offset = in.number();
    if (which == 0) return operands.produce({op_load_vector, 0, operands.take(), 0, offset}, 2);
    const std::uint16_t value = operands.take();
    return operands.emit({op_store_vector, 0, operands.take(), value, offset});
  }
  if (which != 12) fail_instruction(0xfd00 | which);
  std::uint16_t slot = operands.push(2).home;
  for (int half = 0; half < 2; ++half) {
    const auto low = static_cast<std::uint32_t>(in.little_endian(4));
    operands.emit(
        {op_constant, slot++, 0, 0, low, static_cast<std::uint32_t>(in.little_endian(4))});
  }
}

bool run_simd(const Instruction& /*instruction*/, std::uint64_t* /*slots*/, Machine& /*machine*/) {
  return true;
}

}  // namespace cachewalk::machine
