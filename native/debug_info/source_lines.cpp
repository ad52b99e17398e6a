#include "debug_info/source_lines.hpp"

#include <utility>

#include "debug_info/locations.hpp"
#include "engine/text.hpp"

namespace cachewalk::debug_info {
namespace {

// Absolute, and without "." and "..".
std::string normal_path(std::string_view path) {
  std::string result;
  for (const std::string_view part : split(path, '/')) {
    if (part == "..") {
      result.resize(result.empty() ? 0 : result.rfind('/'));
    } else if (!part.empty() && part != ".") {
      result.append("/").append(part);
    }
  }
  return result;
}

// Runs of consecutive code, by their first addresses. Each ends in a row with no line.
using Sequences = std::map<std::uint64_t, std::vector<LineRow>>;

void read_sequences(const Unit& unit, Sequences& sequences) {
  Dwarf_Unsigned version = 0;
  Dwarf_Small tables = 0;
  Dwarf_Line_Context context = nullptr;
  if (!ask(dwarf_srclines_b, unit.root->die(), &version, &tables, &context)) return;
  Dwarf_Line* lines = nullptr;
  Dwarf_Signed count = 0;
  ask(dwarf_srclines_from_linecontext, context, &lines, &count);
  std::vector<LineRow> rows;
  for (Dwarf_Line each : std::span(lines, count)) {
    Dwarf_Addr address = 0;
    Dwarf_Unsigned file = 0;
    Dwarf_Unsigned line = 0;
    Dwarf_Bool ends = 0;
    ask(dwarf_lineaddr, each, &address);
    ask(dwarf_line_srcfileno, each, &file);
    ask(dwarf_lineendsequence, each, &ends);
    if (ends == 0) ask(dwarf_lineno, each, &line);
    rows.push_back(
        {address, &unit, static_cast<std::uint32_t>(file), static_cast<std::uint32_t>(line)});
    if (ends == 0) continue;
    const std::uint64_t start = rows.front().address;
    if (start != 0 && !is_dropped(start, unit)) sequences.try_emplace(start, std::move(rows));
    rows.clear();
  }
  dwarf_srclines_dealloc_b(context);
}

}  // namespace

SourceFiles::SourceFiles(std::vector<std::string> own, bool lists_others)
    : paths_(std::move(own)), own_count_(paths_.size()), lists_others_(lists_others) {
  for (std::uint32_t index = 0; index < own_count_; ++index) {
    const std::string path = normal_path(paths_[index]);
    by_path_.try_emplace(path, File{path, index + 1});
  }
}

SourceFiles::File* SourceFiles::find(const Unit& unit, std::uint64_t file) {
  const auto [known, is_new] = by_unit_.try_emplace(&unit);
  std::vector<File*>& files = known->second;
  if (is_new) {
    if (unit.version < 5) files.push_back(nullptr);
    char** names = nullptr;
    Dwarf_Signed count = 0;
    ask(dwarf_srcfiles, unit.root->die(), &names, &count);
    for (char* name : std::span(names, count)) {
      const std::string path = normal_path(name);
      files.push_back(&by_path_.try_emplace(path, File{path}).first->second);
      dwarf_dealloc(unit.dwarf->handle(), name, DW_DLA_STRING);
    }
    if (names != nullptr) {
      dwarf_dealloc(unit.dwarf->handle(), static_cast<void*>(names), DW_DLA_LIST);
    }
  }
  return file < files.size() ? files[file] : nullptr;
}

SourceFiles::File* SourceFiles::file_of(const Entry& entry) {
  const Entry& holder = entry.holder_of(DW_AT_decl_file);
  const std::optional<std::uint64_t> file = holder.constant(DW_AT_decl_file);
  return file ? find(*holder.unit, *file) : nullptr;
}

Place SourceFiles::place(const Unit& unit, std::uint64_t file, std::uint64_t line) {
  File* const found = line == 0 ? nullptr : find(unit, file);
  if (found == nullptr) return {};
  if (found->number == 0) {
    if (!lists_others_) return {};
    paths_.push_back(found->path);
    found->number = paths_.size();
  }
  return {found->number, static_cast<std::uint32_t>(line)};
}

Place SourceFiles::declared_at(const Entry& entry) {
  const Entry& holder = entry.holder_of(DW_AT_decl_file);
  const std::optional<std::uint64_t> file = holder.constant(DW_AT_decl_file);
  if (!file) return {};
  return place(*holder.unit, *file,
               entry.holder_of(DW_AT_decl_line).constant(DW_AT_decl_line).value_or(0));
}

Place SourceFiles::called_at(const Entry& inlined) {
  return place(*inlined.unit, inlined.constant(DW_AT_call_file).value_or(0),
               inlined.constant(DW_AT_call_line).value_or(0));
}

bool SourceFiles::is_declared_in_own_file(const Entry& entry) {
  const File* file = file_of(entry);
  return file != nullptr && file->number != 0 && file->number <= own_count_;
}

std::string_view SourceFiles::path_of(const Entry& entry) {
  const File* file = file_of(entry);
  return file != nullptr ? std::string_view(file->path) : "";
}

std::vector<LineRow> read_line_table(const Dwarf& dwarf) {
  Sequences sequences;
  for (const Unit& unit : dwarf.units()) read_sequences(unit, sequences);
  std::vector<LineRow> table;
  for (const auto& [start, rows] : sequences) {
    for (const LineRow& row : rows) {
      // Of several rows for one address, the last holds.
      while (!table.empty() && table.back().address >= row.address) table.pop_back();
      table.push_back(row);
    }
  }
  return table;
}

}  // namespace cachewalk::debug_info
