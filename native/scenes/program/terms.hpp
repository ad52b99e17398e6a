// What captions call lines, blocks, places and values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "objects/value_path.hpp"
#include "scenes/program/viewpoint.hpp"

namespace cachewalk::program_scene {

// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items);
std::string possessive(const std::string& name);
// Whether a value's text leaves nothing out.
bool is_whole_text(const std::string& text);
std::string type_text(const Type& type);
// "a Node", "an int".
std::string one_of(const Type& type);
// Whether it has a pointer to its own kind.
bool is_linked(const Type& type);

class Terms {
 public:
  explicit Terms(const Process& process);

  // "line 12", or "line 12 of list.h".
  [[nodiscard]] std::string line(SourceLine place) const;
  [[nodiscard]] std::string line(std::uint32_t index) const;  // in Program::lines
  [[nodiscard]] std::string function(std::uint32_t depth) const;
  // Whether the innermost call is the one that constructs globals.
  [[nodiscard]] bool is_start_up() const { return function(process.depth()) == "start-up"; }
  [[nodiscard]] const char* null() const;
  // A block that is too new to have a type gets that of a pointer to it in the innermost call.
  [[nodiscard]] Block typed(Block block) const;
  // "a Node (8 bytes)", "an array of 10 int (40 bytes)", "a block of 12 bytes".
  [[nodiscard]] std::string block(const Block& untyped) const;
  // "the node that holds 20"; empty for anything that is no such node.
  [[nodiscard]] std::string node(const Value& object) const;
  // What a pointer that is not null leads to, in words other than `*name`; or else empty.
  [[nodiscard]] std::string target(const Viewpoint& view, const Value& pointer,
                                   const std::string& name) const;
  // "the key 3", "v[2]", "the end".
  [[nodiscard]] std::string place_of(const Value& iterator, const std::string& name) const;
  [[nodiscard]] std::string value(const Value& value) const;
  // "count = 3", "head at the node that holds 20".
  [[nodiscard]] std::string binding(const Viewpoint& view, const std::string& name,
                                    const Value& value) const;

  // The bindings of the first few simple values that the line mentions, as a list.
  [[nodiscard]] std::string values_on_line() const;

  // The text names the function too, if the variable is not the innermost call's. It gives up after
  // a few dozen questions, so that a caption's work is bounded.
  [[nodiscard]] std::optional<ValuePath> path(const Viewpoint& view, std::uint64_t address,
                                              std::uint64_t size) const;
  // The `a` of `a[3]`, given such an element; or else empty.
  [[nodiscard]] std::string array_of(const Value& element) const;
  [[nodiscard]] bool is_spent() const { return paths_left_ == 0; }

  const Process& process;
  const Viewpoint after;
  const Viewpoint before;

 private:
  mutable int paths_left_ = 32;
};

}  // namespace cachewalk::program_scene
