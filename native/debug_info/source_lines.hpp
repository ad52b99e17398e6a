// The source files that are listed, and the compiler's table of lines.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "debug_info/entries.hpp"

namespace cachewalk::debug_info {

struct Place {
  std::uint32_t file = 0;
  std::uint32_t line = 0;

  bool operator==(const Place&) const = default;
};

// Files are numbered from 1, and one that is not listed is 0.
class SourceFiles {
 public:
  // With `lists_others`, any other file is listed from when it is first asked for.
  SourceFiles(std::vector<std::string> own, bool lists_others);

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

  // Each is 0 and 0 unless the file is listed. `file` is the unit's own number for it.
  Place place(const Unit& unit, std::uint64_t file, std::uint64_t line);
  Place declared_at(const Entry& entry);
  Place called_at(const Entry& inlined);

  bool is_declared_in_own_file(const Entry& entry);
  // Whether it is listed or not. Empty if the entry does not say.
  std::string_view path_of(const Entry& entry);

 private:
  struct File {
    std::string path;
    std::uint32_t number = 0;
  };

  File* find(const Unit& unit, std::uint64_t file);
  File* file_of(const Entry& entry);

  std::vector<std::string> paths_;
  std::size_t own_count_;
  bool lists_others_;
  std::map<std::string, File> by_path_;
  std::map<const Unit*, std::vector<File*>> by_unit_;
};

struct LineRow {
  std::uint64_t address = 0;
  const Unit* unit = nullptr;
  std::uint32_t file = 0;  // the unit's own number
  std::uint32_t line = 0;  // 0 for code that has none
};

// Of all units, by address. Each row holds until the next.
std::vector<LineRow> read_line_table(const Dwarf& dwarf);

}  // namespace cachewalk::debug_info
