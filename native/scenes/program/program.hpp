// A compiled program, read from the table that docs/contributing/formats.md describes.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.hpp"
#include "memory/type.hpp"

namespace cachewalk::program_scene {

using Expression = std::vector<std::uint8_t>;  // DWARF's

struct SourceFile {
  std::string name;
  std::string text;
  bool is_library = false;
  std::vector<std::uint32_t> line_starts;

  // Empty if there is no such line.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
};

struct SourceLine {
  const SourceFile* file = nullptr;
  std::uint32_t number = 0;
};

struct Declaration {
  struct Where {
    std::uint32_t from;
    std::uint32_t to;  // 0 for everywhere
    Expression location;
  };

  std::string name;
  const Type* type = nullptr;
  SourceLine line;
  std::uint32_t scope = 0;
  bool is_parameter = false;
  std::vector<Where> places;
  Expression length;      // of a variable-length array
  std::uint32_t tag = 0;  // if the cache sees it: one more than its place in Program::cached
};

struct Scope {
  enum class Kind : std::uint8_t { function, inlined, block };

  std::uint32_t parent = 0;
  Kind kind = Kind::block;
  std::string name;
  SourceLine line;  // where it is defined; or, if it is inlined, called
  const Type* result = nullptr;
  Expression frame_base;
  std::vector<std::uint32_t> variables;
  std::uint32_t root = 0;   // the outermost scope around it
  std::uint32_t depth = 0;  // of calls, within that
  bool sees_varying_array = false;
};

struct Allocator {
  std::uint32_t from;
  std::uint32_t to;
  const Type* type;
};

// Everything is numbered from 1, and the first item of each list stands for none.
class Program {
 public:
  explicit Program(std::string_view table);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  [[nodiscard]] const SourceFile& main_file() const { return files[1]; }
  // What the code at `address` allocates, if that is known.
  [[nodiscard]] const Type* allocated_at(std::uint32_t address) const;
  // The type of a variable-length array. It lasts.
  [[nodiscard]] const Type& array_of(const Type& element, std::uint32_t count) const;

  std::vector<std::uint8_t> module;
  std::deque<SourceFile> files{1};
  std::vector<Type> types;
  std::vector<Scope> scopes{1};
  std::vector<Declaration> declarations{1};
  std::vector<Allocator> allocators;  // ascending

  std::vector<SourceLine> lines{1};           // as machine::Site numbers them
  std::vector<std::uint32_t> site_scopes{0};  // by site
  std::vector<std::uint32_t> globals;         // statics among them
  std::vector<std::uint32_t> cached;          // the globals and the local arrays
  machine::SourceMap source_map;
  std::optional<machine::Image> image;

 private:
  friend class ProgramReader;

  mutable std::deque<std::string> names_;  // those of types and fields
  mutable std::map<std::pair<const Type*, std::uint32_t>, Type> arrays_;
};

struct CodeRow {
  std::uint32_t address;
  SourceLine line;
  std::uint32_t scope;
};

// Fills in what the machine needs to know: the members from `lines` to `source_map`.
void map_source(Program& program, const std::vector<CodeRow>& rows);

}  // namespace cachewalk::program_scene
