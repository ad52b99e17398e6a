// The classes of a binary, from the table that docs/contributing/formats.md describes.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table.hpp"
#include "scenes/struct/recorded_layout.hpp"

namespace cachewalk::struct_scene {

bool is_from_binary(std::string_view table);

// A class is read when it is first asked for, since a table may hold 100,000.
class RecordedClasses {
 public:
  using Number = std::uint32_t;

  // Both must outlast it.
  RecordedClasses(std::string_view table, std::deque<Declaration>& declarations);

  [[nodiscard]] const std::string& machine() const { return machine_name_; }
  [[nodiscard]] Target rules() const { return machine_.rules; }
  [[nodiscard]] Number chosen() const { return chosen_; }
  [[nodiscard]] std::vector<Number> all() const;

  struct Class {
    std::string_view rows;
    std::string name;
    std::string place;  // of its definition: body.h:12
    bool is_listed = false;
    bool is_library = false;
    bool is_read = false;
    std::string body;  // its code on one line, if it has no name to stand for that
    Verdict verdict;   // empty for one that is only declared
  };

  const Class& at(Number number);

 private:
  void read(Class& into);
  // False if that class has a fault, which is then that of `whole`.
  bool take_class(const Class& of, Described& part, Class& whole);
  bool add_field(const TableReader& row, Declaration& made, Class& whole);

  std::deque<Declaration>& declarations_;
  std::map<Number, Class> classes_;
  std::string machine_name_;
  Machine machine_;
  Number chosen_ = 0;
  std::uint32_t depth_ = 0;
};

}  // namespace cachewalk::struct_scene
