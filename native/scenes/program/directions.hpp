// What a program's comments ask for. docs/directions.md describes them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "objects/drawing.hpp"
#include "scenes/program/outline.hpp"

namespace cachewalk::program_scene {

// A text with values in braces.
struct Template {
  struct Part {
    std::string words;
    Formula value;  // after the words, if there is one
    Notation notation = Notation::usual;
  };

  std::vector<Part> parts;
};

// A direction that belongs to some lines.
struct Cue {
  enum class Kind : std::uint8_t { say, skip, mark, flush, reset, footprints, focus, note };

  [[nodiscard]] bool is_action() const { return kind >= Kind::mark && kind <= Kind::footprints; }

  Kind kind = Kind::say;
  const SourceFile* file = nullptr;
  Lines lines;
  bool is_trailing = false;  // an action that follows its line's step, and does not precede it
  Formula condition;
  std::string name;  // of a mark
  Template text;
  std::vector<Formula> targets;
};

class Directions {
 public:
  // Fails at the first mistake, as a compiler would: "main.cpp:12:3: error: …". The sites that
  // have cues are announced from then on.
  explicit Directions(Program& program);

  // Those whose lines hold that site, or the call in which it is inlined.
  [[nodiscard]] const std::vector<const Cue*>& at(std::uint32_t site) const {
    return by_site_[site];
  }
  // Whether the path names a part of some variable.
  [[nodiscard]] bool knows(const Formula& path) const;
  [[nodiscard]] Formula formula(std::string_view text) const;

  std::deque<Cue> cues;
  Drawings drawings;
  bool skips_unsaid = false;  // only a line with a caption takes a step
  // By the name of each file that has directions: Outline::bare_text.
  std::map<std::string, std::string, std::less<>> bare_texts;

 private:
  const Program& program_;
  std::vector<std::vector<const Cue*>> by_site_;
};

// Takes the next word off `rest`. Brackets and quotes protect the characters in `ends`.
std::string_view take_word(std::string_view& rest, std::string_view ends = " \t");
std::string without_quotes(std::string_view word);

// The directions `draw`, `fields`, `hide` and `only`, in drawing_directions.cpp.
struct DrawingReader {
  // `rest` follows the verb.
  void read(std::string_view verb, std::string_view rest, SourceLine place) const;

  const Program& program;
  Directions& directions;
};

// The type of a variable of that name, wherever in the program it is; nothing if there is none.
std::optional<Operand> any_variable(const Program& program, std::string_view name);
// An optimised program may have lost the names that a formula uses.
void check_names(const Program& program, const Formula& formula, const Setting& setting);

}  // namespace cachewalk::program_scene
