#include "scenes/struct/declarations.hpp"

#include <algorithm>
#include <bit>

#include "engine/table.hpp"
#include "scenes/struct/class_traits.hpp"
#include "scenes/struct/constant.hpp"
#include "scenes/struct/recorded_classes.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t most_rows = 200'000;

struct Scalar {
  std::string_view name;
  TypeKind kind;
  std::array<std::uint8_t, target_count> sizes;  // 0 where there is no such type
};

constexpr TypeKind with_sign = TypeKind::signed_integer;
constexpr TypeKind no_sign = TypeKind::unsigned_integer;
constexpr Scalar scalars[] = {
    {"bool", no_sign, {1, 1, 1, 1}},
    {"char", TypeKind::text, {1, 1, 1, 1}},
    {"signed char", with_sign, {1, 1, 1, 1}},
    {"short", with_sign, {2, 2, 2, 2}},
    {"int", with_sign, {4, 4, 4, 4}},
    {"long", with_sign, {8, 4, 8, 4}},
    {"long long", with_sign, {8, 8, 8, 8}},
    {"__int128", with_sign, {16, 0, 16, 16}},
    {"wchar_t", no_sign, {4, 2, 4, 4}},
    {"_Float16", TypeKind::raw, {2, 2, 2, 2}},
    {"float", TypeKind::real, {4, 4, 4, 4}},
    {"double", TypeKind::real, {8, 8, 8, 8}},
    {"long double", TypeKind::raw, {16, 8, 16, 16}},
    {"pointer", TypeKind::pointer, {8, 8, 8, 4}},
    {"reference", TypeKind::raw, {8, 8, 8, 4}},
};

// What a row comes to. A fault spreads to the rows that use it, and no further.
struct Node : Described {
  enum class Sort : std::uint8_t { nothing, type, constant, member, check, cautions, source };

  Sort sort = Sort::nothing;
  Constant value;
  std::vector<std::string> cautions;
  Source source;
  std::string fault;
};

class Evaluation {
 public:
  Evaluation(Target target, std::deque<Declaration>& declarations)
      : target_(target), declarations_(declarations) {}

  void add(const TableReader& row) {
    row_ = &row;
    node_ = {};
    evaluate(row.text(0));
    if (node_.member.size > largest_object) refuse("an object is limited to 1 GiB");
    nodes_.push_back(std::move(node_));
  }

  Verdict verdict(const TableReader& row) {
    const Node& node = earlier(row, 2);
    if (!node.fault.empty()) return {nullptr, node.fault};
    if (node.declaration == nullptr || node.member.is_array) row.reject("this is not a struct");
    return {node.declaration, {}};
  }

 private:
  using Sort = Node::Sort;

  void evaluate(std::string_view kind) {
    if (kind == "fault") return refuse(text(2));
    if (kind == "scalar") return scalar(text(2));
    if (kind == "array") return array();
    if (kind == "vector") return vector();
    if (kind == "aligned") return aligned();
    if (kind == "enum") return enumeration();
    if (kind == "base") return base();
    if (kind == "field") return field();
    if (kind == "record") return record();
    if (kind == "either") {
      copy_type(constant(2).bits != 0 ? 3 : 4, Sort::type);
    } else if (kind == "check") {
      if (constant(2).bits == 0) refuse(text(3));
      node_.sort = Sort::check;
    } else if (kind == "cautions") {
      for (std::size_t cell = 2; cell < row_->size(); ++cell) node_.cautions.push_back(text(cell));
      node_.sort = Sort::cautions;
    } else if (kind == "source") {
      node_.source = {text(3), line(), static_cast<std::uint32_t>(row_->integer(2, 0, 0x7fffffff))};
      node_.sort = Sort::source;
    } else if (kind != "type" && kind != "listed" && kind != "assume") {
      node_.value = expression(kind);
      node_.sort = Sort::constant;
    }
  }

  [[nodiscard]] const std::string& text(std::size_t cell) const { return row_->text(cell); }
  [[nodiscard]] bool given(std::size_t cell) const { return !text(cell).empty(); }
  [[nodiscard]] bool flagged(std::size_t cell, std::string_view flag) const {
    return std::ranges::count(split(text(cell), ' '), flag) > 0;
  }
  // A row's place is empty, or as in "line 12, column 3" or "vec2.h, line 12, column 3".
  [[nodiscard]] std::uint32_t line() const {
    const std::string_view place = text(1);
    const std::size_t at = place.rfind("line ");
    if (at == std::string_view::npos) return 0;
    const std::string_view number = split(place.substr(at), ',').front().substr(5);
    return static_cast<std::uint32_t>(parse_integer(number).value_or(0));
  }
  [[nodiscard]] bool failed() const { return !node_.fault.empty(); }
  void refuse(std::string_view why) {
    if (!failed()) node_.fault = cat(text(1), given(1) ? ": " : "", why);
  }

  [[nodiscard]] const Node& earlier(const TableReader& row, std::size_t cell) const {
    const auto last = static_cast<std::int64_t>(nodes_.size()) - 1;
    return nodes_[static_cast<std::size_t>(row.integer(cell, 0, last))];
  }
  const Node& use(std::size_t cell, Sort sort) {
    const Node& node = earlier(*row_, cell);
    if (node.fault.empty() && node.sort != sort) row_->reject("it names a row of the wrong kind");
    if (!failed()) node_.fault = node.fault;
    return node;
  }
  Constant constant(std::size_t cell) { return use(cell, Sort::constant).value; }
  // This row starts as a copy of a type.
  Member& copy_type(std::size_t cell, Sort sort) {
    static_cast<Described&>(node_) = use(cell, Sort::type);
    node_.sort = sort;
    node_.line = line();
    return node_.member;
  }
  Bytes alignment(std::size_t cell) {
    const Bytes value = given(cell) ? constant(cell).bits : 0;
    if (value == 0 || (std::has_single_bit(value) && value <= 65536)) return value;
    refuse("an alignment must be a power of two, up to 65,536");
    return 0;
  }

  void make_type(Bytes size, Bytes align, TypeKind kind) {
    node_.sort = Sort::type;
    node_.member = {.size = size, .align = align, .plain_align = align};
    node_.kind = kind;
    node_.lane = size;
  }

  void scalar(std::string_view name) {
    const bool is_unsigned = name.starts_with("unsigned ");
    const auto* found = std::ranges::find(scalars, name.substr(is_unsigned ? 9 : 0), &Scalar::name);
    if (found == std::end(scalars)) row_->reject(cat(quoted(name), " is not a built-in type"));
    const Bytes size = found->sizes[static_cast<std::size_t>(target_)];
    if (size == 0) return refuse(cat("MSVC has no ", name));
    const bool less_aligned = target_ == Target::wasm32 && name == "long double";  // by Emscripten
    make_type(size, less_aligned ? 8 : size, is_unsigned ? no_sign : found->kind);
    node_.is_bool = name == "bool";
    node_.is_reference = name == "reference";
  }

  void array() {
    Member& type = copy_type(2, Sort::type);
    const Constant length = given(3) ? constant(3) : Constant{};
    if (length.negative()) return refuse("an array's length cannot be negative");
    if (type.size % type.align != 0 && type.record == nullptr) {
      return refuse("an array's elements cannot be more aligned than they are large");
    }
    type.size = abi::round_up(type.size * std::min(length.bits, largest_object + 1), type.align);
    type.plain_align = type.align;
    type.is_array = true;
    node_.open_ended = length.bits <= 1;
  }

  void vector() {
    Member& type = copy_type(2, Sort::type);
    const Bytes size = alignment(3);
    if (size < type.size || size == 0 || type.record != nullptr) {
      return refuse("vector_size must be a power of two, and apply to a number");
    }
    type.size = size;
    type.align = type.plain_align =
        target_ == Target::linux_arm64 ? std::min<Bytes>(size, 16) : size;
  }

  void aligned() {
    Member& type = copy_type(2, Sort::type);
    if (const Bytes align = alignment(3); align > 0) type.align = type.required = align;
  }

  // One without a stated type takes the first that holds all its values.
  void enumeration() {
    if (target_ == Target::windows_x64) return make_type(4, 4, with_sign);
    std::vector<Constant> values;
    for (std::size_t cell = 3; cell < row_->size(); ++cell) values.push_back(constant(cell));
    const bool is_signed = std::ranges::any_of(values, &Constant::negative);
    std::uint32_t size = flagged(2, "packed") ? 1 : 4;
    for (const Constant value : values) {
      while (size < 8 && !value.fits(size * 8, is_signed)) size *= 2;
    }
    make_type(size, size, is_signed ? with_sign : no_sign);
  }

  // Whether a class's tail padding may be used depends on every member of it.
  void need_certainty(const Declaration& part, bool matters) {
    if (!matters || part.doubt.empty() || target_ == Target::windows_x64) return;
    refuse(cat("the layout depends on whether ", part.doubt,
               " has constructors. Add :plain or :class to its entry in the param \"sizes\""));
  }
  static bool has_tail(const Declaration& part) {
    return part.keeps_tail && abi::bytes_for(part.extent.cursor) < part.extent.size;
  }

  void base() {
    Member& member = copy_type(2, Sort::member);
    node_.name = text(3);
    if (member.record == nullptr || member.is_array || member.record->is_union) {
      return refuse(cat(node_.name, " is not a class, so it cannot be a base"));
    }
    member.kind = Member::Kind::base;
    need_certainty(*node_.declaration, has_tail(*node_.declaration));
  }

  void read_ties() {
    node_.position = static_cast<std::uint32_t>(row_->integer(10, 0, 0x7fffffff));
    node_.acts |= flagged(11, "acts");
    node_.ties.joined = flagged(11, "joined");
    node_.ties.pinned = flagged(11, "pinned");
    for (std::size_t cell = 12; cell < row_->size(); ++cell) {
      node_.ties.after.push_back(static_cast<std::uint32_t>(row_->integer(cell, 0, most_members)));
    }
  }

  void field() {
    Member& member = copy_type(2, Sort::member);
    node_.name = text(3);
    member.align_as = alignment(5);
    member.packed = flagged(6, "packed");
    member.may_overlap = flagged(6, "overlaps") && member.record != nullptr && !member.is_array;
    node_.initialised = flagged(6, "initialised");
    node_.access = text(7);
    node_.spelling = text(8);
    node_.code = text(9);
    if (row_->size() > 10) read_ties();
    if (member.may_overlap) need_certainty(*node_.declaration, has_tail(*node_.declaration));
    if (!given(4)) return;
    member.kind = Member::Kind::bit_field;
    member.named = given(3);
    member.width = constant(4).bits;
    if (!is_integer(node_) || member.align_as > 0 || member.align != member.size) {
      refuse("a bit-field must be an integer or an enum, without an alignment of its own");
    } else if (member.width > member.size * 8) {
      refuse("a bit-field that is wider than its type is not supported");
    }
  }

  void record() {
    if (row_->size() > most_members + 12) return refuse("a class is limited to 2,000 members");
    Declaration made;
    made.name = text(2);
    made.is_union = flagged(3, "union");
    made.is_c = flagged(3, "c");
    made.packed = flagged(3, "packed");
    made.empty_bases = flagged(3, "empty_bases");
    made.uses_library = flagged(3, "library");
    made.opaque = made.uses_library || flagged(3, "given");
    if (flagged(3, "doubtful")) made.doubt = made.name;
    made.pack = static_cast<Bytes>(row_->integer(4, 0, 16));
    made.align_as = alignment(5);
    made.opening = text(6);
    made.closing = text(7);
    made.access_before = text(8);
    made.access_after = text(9);
    for (std::size_t cell = 10; cell < row_->size(); ++cell) {
      const Sort sort = earlier(*row_, cell).sort;
      const bool is_remark = sort == Sort::check || sort == Sort::cautions || sort == Sort::source;
      const Node& part = use(cell, is_remark ? sort : Sort::member);
      if (sort == Sort::cautions) made.cautions = part.cautions;
      if (sort == Sort::source) made.source = part.source;
      if (is_remark || failed()) continue;
      if (!part.member.is_data() && !made.parts.empty() && made.parts.back().member.is_data()) {
        row_->reject("bases must come before fields");
      }
      made.parts.push_back(part);
      if (part.declaration != nullptr) need_certainty(*part.declaration, made.packed);
    }
    if (failed()) return;
    derive_traits(made, {flagged(3, "virtual"), !flagged(3, "code"), !flagged(3, "nontrivial")},
                  target_);
    if (made.depth > deepest_class) return refuse("classes are limited to 64 levels of nesting");
    abi::complete(target_, made);
    if (made.extent.too_involved) return refuse("it has too many empty classes in it to lay out");
    make_type(made.extent.size, made.extent.align, TypeKind::raw);
    if (made.align_as > 0) node_.member.required = made.extent.align;
    node_.acts = flagged(3, "acts") || std::ranges::any_of(made.parts, &Described::acts);
    for (const Described& part : made.parts) {
      const bool ends = made.is_union || &part == &made.parts.back();
      node_.open_ended |= ends && part.open_ended && !made.opaque;
    }
    node_.member.record = node_.declaration = &declarations_.emplace_back(std::move(made));
  }

  static bool is_integer(const Node& type) {
    const bool whole =
        type.kind == with_sign || type.kind == no_sign || type.kind == TypeKind::text;
    return whole && !type.member.is_array && type.lane == type.member.size;
  }

  Constant size_constant(Bytes value) const {
    return {value, target_ == Target::wasm32 ? 32U : 64U, false};
  }

  Constant number() {
    const auto high = static_cast<std::uint64_t>(row_->integer(2, 0, 0xffffffff));
    const auto low = static_cast<std::uint64_t>(row_->integer(3, 0, 0xffffffff));
    const bool long_is_wide = target_ == Target::linux_x64 || target_ == Target::linux_arm64;
    const bool wide = flagged(4, "ll") || (flagged(4, "l") && long_is_wide);
    return literal(high << 32 | low, wide ? 64 : 32, !flagged(4, "u"),
                   flagged(4, "u") || !flagged(4, "decimal"));
  }

  Constant cast() {
    const Node& type = use(2, Sort::type);
    const Constant value = constant(3);
    if (!is_integer(type) || type.member.size > 8) {
      refuse("a constant must be an integer of up to 64 bits");
      return {};
    }
    if (type.is_bool) return {value.bits != 0 ? 1U : 0U};
    const bool signed_char = type.kind == TypeKind::text && target_ != Target::linux_arm64;
    const auto width = static_cast<std::uint32_t>(type.member.size * 8);
    return value.as(width, type.kind == with_sign || signed_char);
  }

  // The side that is not taken may be faulty, as in `n == 0 ? 0 : 8 / n`.
  Constant choice() {
    const bool first = constant(2).bits != 0;
    const Constant other = earlier(*row_, first ? 4 : 3).value;
    const Constant zero{0, other.width, other.is_signed};
    return binary("+", constant(first ? 3 : 4), zero).value_or(zero);
  }

  Constant expression(std::string_view kind) {
    if (kind == "number") return number();
    if (kind == "cast") return cast();
    if (kind == "choice") return choice();
    if (kind == "sizeof") return size_constant(use(2, Sort::type).member.size);
    if (kind == "alignof") return size_constant(use(2, Sort::type).member.align);
    if (kind == "empty") {
      const Member& type = use(2, Sort::type).member;
      return {type.record != nullptr && type.record->empty && !type.is_array ? 1U : 0U};
    }
    if (kind == "enumerator") {
      const Constant value = constant(2);
      const bool is_int = target_ == Target::windows_x64 || value.fits(32, true);
      return is_int ? value.as(32, true) : value;
    }
    if (kind != "unary" && kind != "binary") row_->reject(cat("unknown row ", quoted(kind)));
    const Constant left = constant(3);
    const auto result = kind == "unary" ? unary(text(2), left) : binary(text(2), left, constant(4));
    if (!result) refuse(cat("this ", text(2), " has no defined result"));
    return result.value_or(Constant{});
  }

  Target target_;
  std::deque<Declaration>& declarations_;
  std::deque<Node> nodes_;
  const TableReader* row_ = nullptr;
  Node node_;
};

}  // namespace

void Described::take_type(const Declaration& type) {
  member.record = declaration = &type;
  member.size = lane = type.extent.size;
  member.align = member.plain_align = type.extent.align;
  open_ended = type.open_ended;
}

std::string_view cause_of(std::string_view fault) {
  const std::size_t end = fault.find(": ", fault.find(", column "));
  return end == std::string_view::npos ? fault : fault.substr(end + 2);
}

Described vptr_of(Bytes pointer) {
  return {
      .member = {Member::Kind::vptr, pointer, pointer, pointer}, .lane = pointer, .name = "vptr"};
}

Declarations::Declarations(std::string_view table, Target target) : rules(target) {
  Evaluation evaluation(target, declarations_);
  for (TableReader row(table); row.next(); evaluation.add(row)) {
    if (row.text(0) != "listed") continue;
    listed.push_back({row.text(1), evaluation.verdict(row), row.size() > 3 ? row.text(3) : ""});
  }
}

Declarations::Declarations(std::string_view table) {
  if (is_from_binary(table)) {
    RecordedClasses classes(table, declarations_);
    verdicts[0] = classes.at(classes.chosen()).verdict;
    if (verdicts[0].declaration == nullptr && verdicts[0].fault.empty())
      verdicts[0].fault = "it holds no struct";
    if (verdicts[0].declaration != nullptr) assumptions = verdicts[0].declaration->assumptions;
    machine = classes.machine();
    rules = classes.rules();
    from_reader = true;
    return;
  }
  for (std::size_t target = 0; target < target_count; ++target) {
    Evaluation evaluation(static_cast<Target>(target), declarations_);
    verdicts[target].fault = "it holds no struct";
    std::size_t rows = 0;
    for (TableReader row(table); row.next();) {
      if (++rows > most_rows) row.reject("a type is limited to 200,000 rows");
      if (row.text(0) == "type" && row.text(1) == target_names[target]) {
        verdicts[target] = evaluation.verdict(row);
        from_reader = row.size() > 3;
      }
      if (row.text(0) == "assume" && target == 0) assumptions.push_back(row.text(1));
      evaluation.add(row);
    }
  }
}

}  // namespace cachewalk::struct_scene
