// Every class of some binaries, each once however many units describe it.
// docs/contributing/formats.md describes the table.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "debug_info/names.hpp"
#include "debug_info/source_lines.hpp"

namespace cachewalk::debug_info {

class ClassTable {
 public:
  // Adds the classes of the batch.
  void add(const Dwarf& dwarf);
  // Without its heading.
  [[nodiscard]] std::string rows() const;

 private:
  using Number = std::uint32_t;  // from 1

  // A member's row, but for the class that it is of, which may be defined in a later unit.
  struct Part {
    std::string_view kind;
    Number of = 0;
    std::string cells;
  };

  struct Class {
    std::string path;  // its name as the compiler has it, after those of its owners
    std::string name;
    std::string cells;  // between its name and its place
    std::string place;
    std::vector<Part> parts;
    bool is_defined = false;
    bool is_named = false;
  };

  // What is known only while a batch's entries are in memory.
  struct Batch {
    std::string_view machine;
    Names names{Names::Spelling::as_declared};
    SourceFiles files{{}, false};
    std::unordered_map<const Entry*, Number> numbers;
  };

  Number number_of(const Entry& record, Batch& batch);
  Class describe(const Entry& record, Batch& batch);
  Part field(const Entry& member, const Entry& record, Batch& batch);
  [[nodiscard]] Number defined(Number number) const;

  std::deque<Class> classes_;
  std::unordered_map<std::string, Number> by_key_;
  std::unordered_map<std::string, Number> by_glance_;
  std::unordered_map<std::string_view, Number> definitions_;  // by path
};

}  // namespace cachewalk::debug_info
