#include "objects/directed_array.hpp"

#include <algorithm>

#include "objects/value.hpp"

namespace cachewalk {

std::string in_notation(std::uint64_t number, std::uint32_t bits, Notation notation, bool is_bare) {
  if (bits < 64) number &= (std::uint64_t{1} << bits) - 1;
  if (notation == Notation::hex) {
    return hex(number, static_cast<int>(bits + 3) / 4).substr(is_bare ? 2 : 0);
  }
  std::string digits;
  for (std::uint32_t bit = std::min(bits, 64U); bit-- > 0;) {
    digits += (number >> bit & 1) != 0 ? '1' : '0';
    if (!is_bare && bit % 4 == 0 && bit > 0) digits += ' ';
  }
  return digits;
}

namespace picture {
namespace {

constexpr std::uint32_t most_calls_searched = 24;

}  // namespace

DirectedArray::DirectedArray(const World& world, const Drawing& wanted, std::uint64_t address,
                             Series elements)
    : drawing(wanted),
      series(std::move(elements)),
      world_(world),
      is_ring_(std::ranges::count(wanted.forms, Drawing::Form::ring) > 0) {
  if (drawing.record != nullptr)
    holder_ = value_at(world, drawing.record, address - drawing.offset);
  series.notation = drawing.notation;
  first = number(drawing.first).value_or(0);
  first = is_ring_ ? first % std::max(series.count, 1U) : std::min(first, series.count);
  const std::uint32_t most = is_ring_ ? series.count : series.count - first;
  count = std::min(number(drawing.count).value_or(most), most);
}

Operand DirectedArray::evaluate(const Formula& formula, std::uint32_t calls,
                                std::uint32_t index) const {
  const auto named = [&](std::string_view name) -> std::optional<Operand> {
    if (name == "$i") return Operand::of(index);
    Value value = member(holder_, name);
    for (std::uint32_t up = 0; value.type == nullptr && up < calls && up <= world_.depth(); ++up) {
      value = variable_named(world_, world_.depth() - up, name);
    }
    return Operand::of(value);
  };
  return formula.evaluate({&world_, named});
}

std::optional<std::uint32_t> DirectedArray::number(const Formula& formula) const {
  const std::optional<std::int64_t> value = evaluate(formula, most_calls_searched).integer();
  if (!value || *value < 0 || *value > 0xffffffff) return std::nullopt;
  return static_cast<std::uint32_t>(*value);
}

bool DirectedArray::is_used(std::uint32_t index) const {
  if (index >= series.count) return false;
  if (index - first + (is_ring_ && index < first ? series.count : 0) >= count) return false;
  return !drawing.used || evaluate(drawing.used, most_calls_searched, index).integer() != 0;
}

std::vector<DirectedArray::Cursor> DirectedArray::cursors() const {
  std::vector<Cursor> all;
  for (const Formula& formula : drawing.cursors) {
    const Operand operand = evaluate(formula, 1);
    std::int64_t index = operand.integer().value_or(-1);
    if (is_ring_ && index > 0 && series.count > 0) index %= series.count;
    if (index < 0 || index >= series.count) continue;
    all.push_back({formula.text(), static_cast<std::uint32_t>(index),
                   world_.was_written(operand.object.address, 1)});
  }
  return all;
}

bool is_vacant(const World& world, const Value& object, const Leaf& leaf) {
  if (leaf.lanes == 0 || leaf.drawing == nullptr || object.address == 0) return false;
  const std::uint64_t start =
      object.address + leaf.field.offset - std::uint64_t{leaf.lane} * leaf.field.type->size;
  return !DirectedArray(world, *leaf.drawing, start, {leaf.field.type, start, leaf.lanes})
              .is_used(leaf.lane);
}

}  // namespace picture
}  // namespace cachewalk
