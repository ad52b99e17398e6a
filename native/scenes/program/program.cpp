#include "scenes/program/program.hpp"

#include <algorithm>
#include <array>

#include "engine/table.hpp"
#include "memory/failure.hpp"
#include "objects/library.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::int64_t most_number = 0xffffffff;
constexpr std::uint32_t deepest_type = 200;
constexpr std::uint32_t most_members = 200'000;

struct KindName {
  std::string_view name;
  TypeKind kind;
  Type::Form form = Type::Form::plain;
};

constexpr auto kind_names = std::to_array<KindName>({
    {"signed", TypeKind::signed_integer},
    {"unsigned", TypeKind::unsigned_integer},
    {"real", TypeKind::real},
    {"char", TypeKind::text},
    {"bool", TypeKind::unsigned_integer, Type::Form::boolean},
    {"pointer", TypeKind::pointer},
    {"reference", TypeKind::pointer, Type::Form::reference},
    {"array", TypeKind::array},
    {"struct", TypeKind::record},
    {"union", TypeKind::record, Type::Form::overlapping},
    {"raw", TypeKind::raw},
});

// Reads digits of 4 bits (hexadecimal) or of 6 (base64).
std::vector<std::uint8_t> decoded(const TableReader& row, std::size_t cell, int width) {
  const std::string_view digits =
      width == 4 ? "0123456789abcdef"
                 : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  for (std::size_t i = 0; i < digits.size(); ++i) {
    values[static_cast<std::uint8_t>(digits[i])] = static_cast<std::uint8_t>(i + 1);
  }
  std::vector<std::uint8_t> bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const char digit : row.text(cell)) {
    if (digit == '=') break;
    const std::uint32_t value = values[static_cast<std::uint8_t>(digit)];
    if (value == 0) row.reject("its bytes are damaged");
    bits = bits << width | (value - 1);
    count += width;
    if (count >= 8) bytes.push_back(static_cast<std::uint8_t>(bits >> (count -= 8)));
  }
  return bytes;
}

std::size_t count_rows(std::string_view table, std::string_view opening) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = table.find(opening, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

struct Extent {
  std::uint32_t depth = 0;
  std::uint32_t parts = 1;  // an array's elements count as one
};

// All who read values rely on parts lying within their wholes, and on coming to the end of them.
Extent check_type(const Type& type, std::span<const Type> all, std::vector<Extent>& extents,
                  std::uint32_t level) {
  Extent& known = extents[static_cast<std::size_t>(&type - all.data())];
  if (level + known.depth > deepest_type) machine::fail_damaged("a type holds itself");
  if (known.depth > 0) return known;
  Extent extent{1};
  const auto add = [&](const Type& part) {
    const Extent inner = check_type(part, all, extents, level + 1);
    extent = {std::max(extent.depth, inner.depth + 1), extent.parts + inner.parts};
    if (extent.parts > most_members) machine::fail_damaged("a type has too many members");
  };
  if (type.kind == TypeKind::array) add(*type.element);
  for (const Field& field : type.fields) add(*field.type);
  return known = extent;
}

void settle_type(Type& type) {
  // Such as a base whose tail is shared, or an empty member at the very end.
  std::erase_if(type.fields, [&](const Field& field) {
    return std::uint64_t{field.offset} + field.size() > type.size;
  });
  const bool is_scalar = type.kind != TypeKind::record && type.kind != TypeKind::array;
  const bool is_uneven =
      type.kind == TypeKind::array &&
      (type.element == nullptr ||
       (type.size > 0 && (type.element->size == 0 || type.size % type.element->size != 0)));
  if (is_uneven || (is_scalar && type.size == 0)) type.kind = TypeKind::raw;
  // References are followed until something else is reached.
  const auto refers = [](const Type* each) {
    return each != nullptr && each->form == Type::Form::reference;
  };
  if (refers(&type) && refers(type.element)) machine::fail_damaged("a reference leads to another");
}

}  // namespace

class ProgramReader {
 public:
  ProgramReader(Program& program, std::string_view table) : program_(program), row_(table) {
    program.types.resize(count_rows(table, "\ntype\t") + 1, {.kind = TypeKind::raw});
  }

  void read() {
    while (row_.next() && row_.text(0) != "end") read_row(row_.text(0));
    if (row_.size() == 0 || row_.text(0) != "end") fail("the compiled program is cut off");
    if (program_.files.size() < 2) machine::fail_damaged("it has no source");
    std::vector<Extent> extents(program_.types.size());
    for (Type& type : program_.types) settle_type(type);
    for (const Type& type : program_.types) check_type(type, program_.types, extents, 0);
    name_library_types(program_.types);
    if (!std::ranges::is_sorted(rows_, {}, &CodeRow::address)) {
      machine::fail_damaged("its lines are out of order");
    }
    map_source(program_, rows_);
  }

 private:
  std::uint32_t number(std::size_t cell, std::int64_t most = most_number) const {
    return static_cast<std::uint32_t>(row_.integer(cell, 0, most));
  }
  std::uint32_t index(std::size_t cell, std::size_t count) const {
    return number(cell, static_cast<std::int64_t>(count) - 1);
  }
  const char* name(std::size_t cell) const {
    return cell < row_.size() ? program_.names_.emplace_back(row_.text(cell)).c_str() : "";
  }
  const Type* type(std::size_t cell) const {
    const std::uint32_t which = index(cell, program_.types.size());
    return which == 0 ? nullptr : &program_.types[which];
  }
  const Type* some_type(std::size_t cell) const {
    return &program_.types[index(cell, program_.types.size())];
  }
  SourceLine line(std::size_t cell) const {
    const std::uint32_t file = index(cell, program_.files.size());
    return file == 0 ? SourceLine{} : SourceLine{&program_.files[file], number(cell + 1)};
  }
  Expression expression(std::size_t cell) const {
    return cell < row_.size() ? decoded(row_, cell, 4) : Expression{};
  }

  void read_row(const std::string& kind) {
    Type& last_type = program_.types[types_read_];
    if (kind == "line") {
      rows_.push_back({number(1), line(2), index(4, program_.scopes.size())});
    } else if (kind == "built") {
      program_.source_map.is_optimised = row_.text(2) != "0";
    } else if (kind == "module") {
      program_.module = decoded(row_, 1, 6);
    } else if (kind == "file") {
      read_file();
    } else if (kind == "type" && types_read_ + 1 < program_.types.size()) {
      read_type(program_.types[++types_read_]);
    } else if (kind == "member" && last_type.kind == TypeKind::record) {
      last_type.fields.push_back({name(1), number(2), some_type(3),
                                  static_cast<std::uint8_t>(number(4, 7)),
                                  static_cast<std::uint8_t>(number(5, 128))});
    } else if (kind == "argument") {
      last_type.arguments.push_back(some_type(1));
    } else if (kind == "value") {
      last_type.enumerators.push_back({parse_integer(row_.text(2)).value_or(-1), name(1)});
    } else if (kind == "scope") {
      read_scope();
    } else if (kind == "variable") {
      const auto scope = static_cast<std::uint32_t>(program_.scopes.size() - 1);
      program_.declarations.push_back(
          {row_.text(1), some_type(2), line(3), scope, row_.text(5) == "parameter"});
    } else if (kind == "where") {
      program_.declarations.back().places.push_back({number(1), number(2), expression(3)});
    } else if (kind == "length") {
      program_.declarations.back().length = expression(1);
    } else if (kind == "allocates") {
      const Allocator allocator{number(1), number(2), type(3)};
      auto& all = program_.allocators;
      all.insert(std::ranges::upper_bound(all, allocator.from, {}, &Allocator::from), allocator);
    } else {
      row_.reject(cat(quoted(kind), " is not a row of a compiled program, or is out of place"));
    }
  }

  void read_file() {
    SourceFile& file = program_.files.emplace_back(SourceFile{
        row_.text(1), row_.size() > 3 ? row_.text(3) : "", row_.text(2) == "library", {0}});
    for (std::uint32_t at = 0; at < file.text.size(); ++at) {
      if (file.text[at] == '\n') file.line_starts.push_back(at + 1);
    }
  }

  void read_type(Type& read) const {
    const auto kind = std::ranges::find(kind_names, row_.text(1), &KindName::name);
    if (kind == kind_names.end()) row_.reject(cat(quoted(row_.text(1)), " is no kind of type"));
    read = {.name = name(2),
            .size = number(3),
            .kind = kind->kind,
            .element = type(4),
            .form = kind->form,
            .family = name(5)};
  }

  void read_scope() {
    using Kind = Scope::Kind;
    const std::string& word = row_.text(2);
    const Kind kind = word == "function" ? Kind::function
                      : word == "block"  ? Kind::block
                                         : Kind::inlined;
    const auto own = static_cast<std::uint32_t>(program_.scopes.size());
    Scope scope{index(1, own), kind, row_.text(3), line(4), type(6), expression(7)};
    const Scope& parent = program_.scopes[scope.parent];
    scope.root = scope.parent == 0 ? own : parent.root;
    scope.depth = parent.depth + (kind == Kind::block && scope.parent != 0 ? 0 : 1);
    program_.scopes.push_back(std::move(scope));
  }

  Program& program_;
  TableReader row_;
  std::size_t types_read_ = 0;
  std::vector<CodeRow> rows_;
};

std::string_view SourceFile::line(std::uint32_t number) const {
  if (number == 0 || number > line_starts.size()) return {};
  const std::string_view rest = std::string_view(text).substr(line_starts[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

Program::Program(std::string_view table) {
  ProgramReader(*this, table).read();
  image.emplace(module, source_map);
}

const Type* Program::allocated_at(std::uint32_t address) const {
  auto after = std::ranges::upper_bound(allocators, address, {}, &Allocator::from);
  // One may be inlined in another.
  for (int tries = 0; tries < 4 && after != allocators.begin(); ++tries) {
    if (address < (--after)->to) return after->type;
  }
  return nullptr;
}

const Type& Program::array_of(const Type& element, std::uint32_t count) const {
  Type& type = arrays_[{&element, count}];
  if (type.element != nullptr) return type;
  std::string name = element.name;
  name.insert(std::min(name.find('['), name.size()), cat("[", count, "]"));
  return type = {.name = names_.emplace_back(name).c_str(),
                 .size = element.size * count,
                 .kind = TypeKind::array,
                 .element = &element};
}

}  // namespace cachewalk::program_scene
