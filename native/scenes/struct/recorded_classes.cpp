#include "scenes/struct/recorded_classes.hpp"

#include <algorithm>
#include <bit>

#include "memory/failure.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t longest_body = 300;

RecordedClasses::Number number_in(const TableReader& row) {
  return static_cast<RecordedClasses::Number>(row.integer(1, 0, 0x7fffffff));
}

// Whatever is too large counts as only just so, which is refused later and cannot overflow.
Bytes bytes_in(const TableReader& row, std::size_t cell, Bytes unit = 1) {
  return std::min(static_cast<Bytes>(parse_integer(row.text(cell)).value_or(-1)),
                  (largest_object + 1) * unit);
}

Bytes alignment_in(const TableReader& row, std::size_t cell) {
  return std::bit_floor(std::min<Bytes>(bytes_in(row, cell), 65536));
}

TypeKind kind_of(std::string_view name, Bytes lane) {
  if (name == "pointer") return TypeKind::pointer;
  if (!std::has_single_bit(lane) || lane > 8) return TypeKind::raw;
  if (name == "real") return lane >= 4 ? TypeKind::real : TypeKind::raw;
  if (name == "char" && lane == 1) return TypeKind::text;
  if (name == "signed") return TypeKind::signed_integer;
  return name == "raw" ? TypeKind::raw : TypeKind::unsigned_integer;
}

void write_code(Declaration& made, std::string_view key, std::string_view bases,
                std::string_view place) {
  const bool is_aligned = made.align_as > 1 && std::ranges::none_of(made.members, [&](auto& each) {
                            return std::max(each.align, each.align_as) >= made.align_as;
                          });
  const bool has_pragma = made.pack > 0 && !made.is_fixed;
  made.opening = cat("// The fields, from the debug information", place.empty() ? "" : ": ", place,
                     "\n", has_pragma ? cat("#pragma pack(push, ", made.pack, ")\n") : "", key, " ",
                     is_aligned ? cat("alignas(", made.align_as, ") ") : "",
                     made.packed ? "__attribute__((packed)) " : "",
                     std::string_view(made.name).substr(0, made.name.find(" [")), bases, " {");
  const bool has_vptr = !made.members.empty() && made.members[0].kind == Member::Kind::vptr;
  if (has_vptr && made.virtual_bases.empty()) made.opening += "\n  virtual void its_functions();";
  for (std::size_t i = 0; i < made.parts.size(); ++i) {
    std::string& code = made.parts[i].code;
    if (made.members[i].may_overlap) code.insert(2, "[[no_unique_address]] ");
    if (made.members[i].packed) code.insert(code.size() - 1, " __attribute__((packed))");
  }
  made.closing = has_pragma ? "};\n#pragma pack(pop)" : "};";
  made.access_before = key == "class" ? "private" : "public";
  made.cautions = {
      "a binary does not say what relies on the order: initialisers, constructors, offsetof, files "
      "and protocols."};
}

}  // namespace

bool is_from_binary(std::string_view table) {
  TableReader row(table);
  return row.next() && row.text(0) == "machine";
}

RecordedClasses::RecordedClasses(std::string_view table, std::deque<Declaration>& declarations)
    : declarations_(declarations) {
  TableReader row(table);
  row.next();
  machine_name_ = row.text(1);
  const bool is_arm = machine_name_ == "linux-arm64" || machine_name_ == "arm32";
  machine_ = {.rules = is_arm ? Target::linux_arm64 : Target::linux_x64,
              .pointer = row.integer(2, 4, 8) == 8 ? 8U : 4U,
              .has_newer_pod = machine_name_ == "wasm32" || machine_name_ == "macos-arm64",
              .omits_much = row.size() > 3};
  if (row.next() && row.text(0) == "chosen") chosen_ = number_in(row);
  constexpr std::string_view opening = "\nclass\t";
  for (std::size_t at = table.find(opening); at != table.npos;) {
    const std::size_t end = table.find(opening, at + 1);
    const std::string_view rows = table.substr(at + 1, end - at);
    const auto number = parse_integer(rows.substr(6, rows.find('\t', 6) - 6));
    classes_[static_cast<Number>(number.value_or(0))].rows = rows;
    at = end;
  }
}

std::vector<RecordedClasses::Number> RecordedClasses::all() const {
  std::vector<Number> numbers;
  for (const auto& [number, each] : classes_) numbers.push_back(number);
  return numbers;
}

const RecordedClasses::Class& RecordedClasses::at(Number number) {
  const auto found = classes_.find(number);
  if (found == classes_.end()) fail(cat("data: the table of types has no class ", number));
  Class& wanted = found->second;
  if (std::exchange(wanted.is_read, true)) return wanted;
  // This stands if the class turns out to hold itself.
  wanted.verdict.fault = "classes are limited to 64 levels of nesting";
  if (++depth_ <= deepest_class) read(wanted);
  --depth_;
  return wanted;
}

void RecordedClasses::read(Class& into) {
  TableReader row(into.rows);
  row.next();
  const std::string all_flags = row.text(3);
  const std::vector<std::string_view> flags = split(all_flags, ' ');
  const auto flagged = [&flags](std::string_view flag) {
    return std::ranges::count(flags, flag) > 0;
  };
  into.name = row.text(2);
  into.place = row.text(6);
  into.is_library = flagged("library");
  into.is_listed = !flagged("unnamed") && !flagged("declared") && !flagged("sized");
  if (flagged("declared")) return void(into.verdict = {});

  Declaration made;
  made.name = into.name;
  made.is_union = flagged("union");
  made.opaque = flagged("sized");
  made.trivial = !flagged("constructors");
  made.recorded_size = bytes_in(row, 4);
  made.align_as = alignment_in(row, 5);
  std::string bases;
  while (row.next()) {
    if (row.text(0) == "vptr") {
      made.dynamic = true;
    } else if (row.text(0) == "field") {
      if (!add_field(row, made, into)) return;
    } else if (row.text(0) == "base") {
      const Class& of = at(number_in(row));
      Described base{.member = {.kind = Member::Kind::base}, .name = of.name};
      if (!take_class(of, base, into)) return;
      base.member.is_virtual = row.text(2) == "virtual";
      base.member.recorded = base.member.is_virtual ? 0 : bytes_in(row, 2, 8);
      bases += cat(bases.empty() ? " : " : ", ", base.member.is_virtual ? "virtual " : "", of.name);
      made.parts.push_back(std::move(base));
    }
  }
  into.verdict.fault = explain_layout(made, machine_, declarations_);
  if (!into.verdict.fault.empty()) return;
  const std::string_view key = made.is_union ? "union" : flagged("class") ? "class" : "struct";
  write_code(made, key, bases, into.place);
  if (flagged("unnamed")) {
    std::string fields;
    for (const Described& part : made.parts) fields += cat(trimmed(part.code), " ");
    into.body = cat(key, " { ", fields.size() <= longest_body ? fields : "/* … */ ", "}");
  }
  into.verdict.declaration = &declarations_.emplace_back(std::move(made));
}

bool RecordedClasses::take_class(const Class& of, Described& part, Class& whole) {
  if (!of.verdict.fault.empty()) {
    whole.verdict.fault = of.verdict.fault;
    return false;
  }
  part.spelling = of.name;
  part.is_unknown = of.verdict.declaration == nullptr;
  if (!part.is_unknown) part.take_type(*of.verdict.declaration);
  return true;
}

bool RecordedClasses::add_field(const TableReader& row, Declaration& made, Class& whole) {
  Described field{.name = row.text(4), .access = row.text(6)};
  Member& member = field.member;
  const std::string& pattern = row.text(5);
  const std::size_t mark = std::min(pattern.rfind('@'), pattern.size());
  std::string stem = pattern.substr(0, mark);
  const std::string rest = pattern.substr(std::min(mark + 1, pattern.size()));
  std::string body;
  if (number_in(row) != 0) {
    const Class& of = at(number_in(row));
    if (!take_class(of, field, whole)) return false;
    field.is_closed = of.name.starts_with("std::") && !whole.is_library && !field.name.empty();
    body = of.body;
    if (!body.empty()) stem = body.substr(0, body.find(' '));
  } else {
    member.size = bytes_in(row, 11);
    field.lane = std::min(bytes_in(row, 10), member.size);
    field.kind = kind_of(row.text(9), field.lane);
    field.is_bool = row.text(9) == "bool";
  }
  if (const Bytes align = alignment_in(row, 12); align > 0)
    member.align = member.plain_align = align;
  if (!row.text(8).empty()) {
    member.is_array = true;
    member.size = std::min(member.size * bytes_in(row, 8), largest_object + 1);
    field.open_ended = bytes_in(row, 8) <= 1;
  }
  member.recorded = bytes_in(row, 2, 8);
  member.align_as = alignment_in(row, 7);
  member.width = number_in(row) == 0 ? std::min(bytes_in(row, 3), member.size * 8) : 0;
  if (member.width > 0) member.kind = Member::Kind::bit_field;
  member.named = !field.name.empty() || number_in(row) != 0;
  field.spelling = stem + rest;
  field.code =
      cat("  ", member.align_as > member.align ? cat("alignas(", member.align_as, ") ") : "",
          body.empty() ? stem : body, field.name.empty() || rest.starts_with(')') ? "" : " ",
          field.name, rest, member.width > 0 ? cat(" : ", member.width) : "", ";");
  made.parts.push_back(std::move(field));
  return true;
}

}  // namespace cachewalk::struct_scene
