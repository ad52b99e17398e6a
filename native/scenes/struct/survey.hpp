// The layout of every type in a table, and what reordering would make of each.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "scenes/struct/anatomy.hpp"
#include "scenes/struct/recorded_classes.hpp"

namespace cachewalk::struct_scene {

class Survey {
 public:
  // `target` is for declarations; a binary has its own.
  Survey(std::string table, Target target);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey() = default;

  [[nodiscard]] std::size_t count() const;
  // As a JSON object. Empty if that type is only a part of others.
  std::string layout(std::size_t index, bool with_fields);

 private:
  std::string table_;
  std::deque<Declaration> store_;
  std::optional<RecordedClasses> classes_;
  std::vector<RecordedClasses::Number> numbers_;
  std::optional<Declarations> declarations_;
};

}  // namespace cachewalk::struct_scene
