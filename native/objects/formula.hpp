// An author's expression over typed memory: C's operators, members, indices and `size()`.
// Working one out only reads, and the cache does not see it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "objects/world.hpp"

namespace cachewalk {

struct Operand {
  enum class Kind : std::uint8_t { unknown, whole, natural, truth, real, text, object };

  static Operand of(std::int64_t number) { return {.kind = Kind::whole, .whole = number}; }
  static Operand of(const Value& value) { return {.kind = Kind::object, .object = value}; }

  // A number or a text in place of the object that holds it; unknown if that cannot be read.
  [[nodiscard]] Operand loaded() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] bool holds() const;  // as a condition; what is unknown does not

  Kind kind = Kind::unknown;
  std::int64_t whole = 0;  // a natural one is unsigned
  double real = 0;
  std::string text;
  Value object;
  std::uint64_t end = 0;  // of `a[2..5]`: the address after its last element
};

// What a formula's names mean.
struct Setting {
  // Without one, objects have types but no bytes, and a formula is only checked.
  const World* world = nullptr;
  // Nothing if there is no such name.
  std::function<std::optional<Operand>(std::string_view name)> named;
  const Setting* before = nullptr;  // for `old(x)`
};

// A variable of the call at that depth, a member of its `this`, or a global. No type if none is.
Value variable_named(const World& world, std::uint32_t depth, std::string_view name);

class Formula {
 public:
  // The number that a name stands for, if it is an enumerator.
  using Constants = std::function<std::optional<std::int64_t>(std::string_view name)>;

  Formula() = default;
  // Fails if it is not well formed.
  explicit Formula(std::string_view text, const Constants& constants = {});

  explicit operator bool() const { return !nodes_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool looks_back() const;  // it uses `old`

  [[nodiscard]] Operand evaluate(const Setting& setting) const;
  // The first name or member that does not exist, as a message; empty if all do.
  [[nodiscard]] std::string mistake(const Setting& setting) const;

 private:
  friend class FormulaParser;
  friend class FormulaWorker;

  struct Node {
    enum class Kind : std::uint8_t {
      constant,
      name,
      member,
      size,
      old,
      index,  // with a third operand, a range
      unary,
      binary,
      choice
    };

    Kind kind = Kind::constant;
    std::string word;  // a name or a sign
    Operand constant;
    std::vector<std::uint32_t> operands;
  };

  std::string text_;
  std::vector<Node> nodes_;  // each after its operands
};

}  // namespace cachewalk
