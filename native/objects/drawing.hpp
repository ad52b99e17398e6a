// How an author wants a variable or a field to be drawn.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "objects/formula.hpp"

namespace cachewalk {

struct Drawing {
  enum class Form : std::uint8_t { row, tree, grid, lines, ring };

  [[nodiscard]] bool shapes_an_array() const {
    return !forms.empty() || count || first || used || !cursors.empty();
  }

  std::vector<Form> forms;  // one under another
  Notation notation = Notation::usual;
  bool is_hidden = false;
  bool is_sorted = false;  // a tree whose root is the middle element
  std::string title;
  Formula first;  // the elements that are in use
  Formula count;
  Formula used;  // of element `$i`
  Formula columns;
  Formula children;  // of a tree's node
  Formula keys;
  std::vector<Formula> cursors;  // indices, each of which gets a tag

  // Of a field. The formulas may name the record's other fields.
  const Type* record = nullptr;
  std::uint32_t offset = 0;
};

inline Value directed(Value value, const Drawing* drawing) {
  value.drawing = drawing;
  value.notation = drawing != nullptr ? drawing->notation : Notation::usual;
  return value;
}

struct Drawings {
  [[nodiscard]] const Drawing* of(std::uint32_t declaration) const {
    const auto found = variables.find(declaration);
    return found != variables.end() ? &found->second : nullptr;
  }
  [[nodiscard]] const Drawing* of(const Field& field) const {
    const auto found = fields.find(&field);
    return found != fields.end() ? &found->second : nullptr;
  }

  std::map<std::uint32_t, Drawing> variables;  // by declaration
  std::map<const Field*, Drawing> fields;
  bool is_selective = false;                  // the author has listed the variables to show
  std::vector<const Drawing*> listed_values;  // those of them that are no array or container
};

// The digits of a whole number of `bits` bits: "0x2f" or "0010 1111". Bare, "2f" or "00101111".
std::string in_notation(std::uint64_t number, std::uint32_t bits, Notation notation, bool is_bare);

}  // namespace cachewalk
