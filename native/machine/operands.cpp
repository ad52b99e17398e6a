#include "machine/operands.hpp"

#include <algorithm>

#include "memory/failure.hpp"

namespace cachewalk::machine {
namespace {

constexpr std::size_t most_operands = 2000;

}  // namespace

void Operands::emit(Instruction instruction) {
  code_->push_back(instruction);
  has_maker_ = false;
}

void Operands::produce(Instruction instruction, std::uint8_t width) {
  instruction.to = push(width).home;
  emit(instruction);
  has_maker_ = true;
}

Operand& Operands::push(std::uint8_t width) {
  if (stack_.size() == most_operands) fail_damaged("an expression is too deep");
  stack_.push_back({next_, next_, width});
  next_ += width;
  slots_ = std::max<std::uint32_t>(slots_, next_);
  return stack_.back();
}

void Operands::push_constant(std::uint32_t value) {
  Operand& operand = push(1);
  operand.is_constant = true;
  operand.constant = value;
}

Operand Operands::pop() {
  if (stack_.size() <= floor) push(1);
  const Operand operand = stack_.back();
  stack_.pop_back();
  next_ = operand.home;
  return operand;
}

std::uint16_t Operands::slot_of(const Operand& operand) {
  if (operand.is_constant) move(operand, operand.home);
  return operand.slot;
}

void Operands::move(const Operand& operand, std::uint16_t slot) {
  if (operand.is_constant) return emit({.opcode = op_constant, .to = slot, .x = operand.constant});
  for (std::uint16_t i = 0; i < operand.width && slot != operand.slot; ++i) {
    emit({op_copy, static_cast<std::uint16_t>(slot + i),
          static_cast<std::uint16_t>(operand.slot + i)});
  }
}

void Operands::bring_home(Operand& operand) {
  move(operand, operand.home);
  operand = {operand.home, operand.home, operand.width};
}

void Operands::set_local(std::uint16_t slot) {
  const Operand value = pop();
  for (Operand& waiting : stack_) {
    if (waiting.slot == slot) bring_home(waiting);
  }
  if (Instruction* const maker = maker_of(value)) {
    maker->to = slot;
    has_maker_ = false;
  } else {
    move(value, slot);
  }
}

std::uint16_t Operands::take_arguments(std::size_t count) {
  for (; count > 0; --count) {
    Operand argument = pop();
    bring_home(argument);
  }
  return next_;
}

Instruction* Operands::maker_of(const Operand& operand) {
  const bool is_made = has_maker_ && !operand.is_constant && operand.slot == operand.home;
  return is_made && code_->back().to == operand.home ? &code_->back() : nullptr;
}

Instruction Operands::withdraw() {
  const Instruction instruction = code_->back();
  code_->pop_back();
  has_maker_ = false;
  return instruction;
}

void Operands::settle() {
  for (Operand& operand : stack_) bring_home(operand);
  has_maker_ = false;
}

void Operands::cut_to(std::size_t height) {
  if (height < stack_.size()) next_ = stack_[height].home;
  stack_.resize(std::min(height, stack_.size()));
}

}  // namespace cachewalk::machine
