// WebAssembly's operand stack, while a function is translated. Each operand has a slot of its own,
// but a local or a constant is put there only when it must be, which saves most copies.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/code.hpp"

namespace cachewalk::machine {

struct Operand {
  std::uint16_t home = 0;
  std::uint16_t slot = 0;  // where it is now, unless it is a constant
  std::uint8_t width = 1;  // in slots
  bool is_constant = false;
  std::uint32_t constant = 0;
};

class Operands {
 public:
  Operands(std::vector<Instruction>& code, std::uint16_t first_slot)
      : code_(&code), next_(first_slot), slots_(first_slot) {}

  void emit(Instruction instruction);
  // Adds an instruction whose result is a new operand, and fills in its `to`.
  void produce(Instruction instruction, std::uint8_t width = 1);
  // An operand whose value is in its own slot, or is about to be.
  Operand& push(std::uint8_t width);
  void push_local(std::uint16_t slot, std::uint8_t width) { push(width).slot = slot; }
  void push_constant(std::uint32_t value);

  Operand pop();
  // Pops, and returns the slot that holds the value.
  std::uint16_t take() { return slot_of(pop()); }
  std::uint16_t slot_of(const Operand& operand);
  void move(const Operand& operand, std::uint16_t slot);
  void set_local(std::uint16_t slot);
  // Puts the top `count` in their own slots and pops them. Returns the first of those slots.
  std::uint16_t take_arguments(std::size_t count);

  // The instruction that has just made this popped operand, if it can still be changed.
  Instruction* maker_of(const Operand& operand);
  // Takes that instruction back.
  Instruction withdraw();
  // Code may arrive here from elsewhere, so no operand can stay in a local.
  void settle();
  void cut_to(std::size_t height);

  [[nodiscard]] std::size_t height() const { return stack_.size(); }
  [[nodiscard]] std::uint16_t next_slot() const { return next_; }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }
  // Operands under this height belong to an outer block. After a jump, a pop may find none.
  std::size_t floor = 0;

 private:
  void bring_home(Operand& operand);

  std::vector<Instruction>* code_;
  std::vector<Operand> stack_;
  std::uint16_t next_;
  std::uint32_t slots_;
  bool has_maker_ = false;
};

}  // namespace cachewalk::machine
