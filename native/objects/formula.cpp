// Working a formula out.
#include "objects/formula.hpp"

#include <algorithm>

#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "objects/containers.hpp"
#include "objects/leaves.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk {
namespace {

using Kind = Operand::Kind;

constexpr std::uint64_t most_entries_searched = 10'000;
constexpr std::uint32_t longest_compared_text = 1000;

Operand truth(bool holds) { return {.kind = Kind::truth, .whole = holds ? 1 : 0}; }

double real_in(const Operand& number) {
  if (number.kind == Kind::real) return number.real;
  return number.kind == Kind::natural
             ? static_cast<double>(static_cast<std::uint64_t>(number.whole))
             : static_cast<double>(number.whole);
}

template <class T>
Operand compared(std::string_view sign, const T& a, const T& b) {
  if (sign == "==" || sign == "!=") return truth((a == b) == (sign == "=="));
  if (sign == "<" || sign == "<=") return truth(a < b || (sign == "<=" && a == b));
  return sign == ">" || sign == ">=" ? truth(b < a || (sign == ">=" && a == b)) : Operand{};
}

Operand of_reals(std::string_view sign, double a, double b) {
  if (sign.find_first_of("+-*/") != 0) return compared(sign, a, b);
  const double result = sign == "+" ? a + b : sign == "-" ? a - b : sign == "*" ? a * b : a / b;
  return {.kind = Kind::real, .real = result};
}

// In 64 bits, which wrap round.
Operand of_wholes(std::string_view sign, std::int64_t a, std::int64_t b, bool is_natural) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  const auto result = [is_natural](auto bits) {
    return Operand{is_natural ? Kind::natural : Kind::whole, static_cast<std::int64_t>(bits)};
  };
  if (sign == "<<" || sign == ">>") {
    if (y >= 64) return {};
    return sign == "<<" ? result(x << y) : is_natural ? result(x >> y) : result(a >> y);
  }
  switch (sign[0]) {
    case '+':
      return result(x + y);
    case '-':
      return result(x - y);
    case '*':
      return result(x * y);
    case '&':
      return result(x & y);
    case '|':
      return result(x | y);
    case '^':
      return result(x ^ y);
    case '/':
    case '%':
      if (b == 0 || (b == -1 && a == INT64_MIN)) return {};
      if (is_natural) return result(sign == "/" ? x / y : x % y);
      return result(sign == "/" ? a / b : a % b);
    default:
      return is_natural ? compared(sign, x, y) : compared(sign, a, b);
  }
}

const Variable* find(const std::vector<Variable>& variables, std::string_view name) {
  const auto found = std::find_if(variables.rbegin(), variables.rend(),
                                  [&](const Variable& each) { return is_called(each.name, name); });
  return found != variables.rend() ? &*found : nullptr;
}

}  // namespace

Value variable_named(const World& world, std::uint32_t depth, std::string_view name) {
  std::vector<Variable> variables = depth > 0 ? world.frame(depth).variables : world.globals();
  if (depth > 0 && find(variables, name) == nullptr) {
    const Variable* const self = find(variables, "this");
    const Value field = self != nullptr ? member(pointee(world, self->value), name) : Value{};
    if (field.type != nullptr) return referent(world, field);
    variables = world.globals();
  }
  const Variable* const variable = find(variables, name);
  if (variable == nullptr) return {};
  return variable->is_set ? referent(world, variable->value)
                          : Value{variable->value.type, variable->value.address};
}

Operand Operand::loaded() const {
  if (kind != Kind::object) return *this;
  if (object.type == nullptr || object.bytes == nullptr) return {};
  const Type& type = *object.type;
  if (type.kind == TypeKind::real) return {.kind = Kind::real, .real = real_of(object)};
  if (type.kind > TypeKind::text) return {};
  const bool is_natural = type.kind == TypeKind::unsigned_integer && type.size >= 8;
  return {is_natural ? Kind::natural : Kind::whole, integer_of(object)};
}

std::optional<std::int64_t> Operand::integer() const {
  const Operand number = loaded();
  const bool is_whole = number.kind >= Kind::whole && number.kind <= Kind::truth;
  return is_whole ? std::optional(number.whole) : std::nullopt;
}

bool Operand::holds() const {
  const Operand number = loaded();
  return number.whole != 0 || number.real != 0;
}

class FormulaWorker {
 public:
  FormulaWorker(const Formula& formula, const Setting& setting, std::string& mistake)
      : formula_(formula), setting_(setting), world_(setting.world), mistake_(mistake) {}

  Operand work(std::size_t index) {
    using Step = Formula::Node::Kind;
    const Formula::Node& node = formula_.nodes_[index];
    if (node.kind == Step::old) {
      const Setting& then = setting_.before != nullptr ? *setting_.before : setting_;
      return FormulaWorker(formula_, then, mistake_).work(node.operands[0]);
    }
    std::vector<Operand> operands;
    for (const std::uint32_t each : node.operands) operands.push_back(work(each));
    switch (node.kind) {
      case Step::name:
        return named(node.word);
      case Step::member:
        return member_of(operands[0].object, node.word);
      case Step::size:
        return size_of(operands[0].object);
      case Step::index:
        return indexed(operands);
      case Step::unary:
        return unary(node.word, operands[0]);
      case Step::binary:
        return binary(node.word, plain(operands[0]), plain(operands[1]));
      case Step::choice:
        if (plain(operands[0]).kind == Kind::unknown) return {};
        return operands[plain(operands[0]).holds() ? 1 : 2];
      default:
        return node.constant;
    }
  }

 private:
  Operand refuse(std::string message) {
    if (mistake_.empty()) mistake_ = std::move(message);
    return {};
  }

  // A reference is what it refers to, and the bytes are those of the setting's time.
  [[nodiscard]] Operand object(Value value) const {
    if (value.type == nullptr) return {};
    if (world_ != nullptr && value.bytes != nullptr && value.address != 0) {
      value.bytes = world_->bytes_at(value.address, value.type->size);
    }
    if (!is_reference(*value.type)) return Operand::of(value);
    return object(value.bytes != nullptr ? referent(*world_, value) : Value{value.type->element});
  }

  // As an operator takes it: a smart pointer is its address, and a string its text.
  [[nodiscard]] Operand plain(const Operand& operand) const {
    const Value& value = operand.object;
    if (value.bytes == nullptr || value.type->kind < TypeKind::record) return operand.loaded();
    if (auto text = text_in(*world_, value, longest_compared_text)) {
      return {.kind = Kind::text, .text = std::move(*text)};
    }
    if (picture::leaf_kind(*value.type) != picture::LeafKind::pointer) return {};
    return Operand::of(static_cast<std::int64_t>(picture::target_of(*world_, value).address));
  }

  Operand named(const std::string& name) {
    const std::optional<Operand> found = setting_.named(name);
    if (!found) return refuse(cat("there is no variable ", quoted(name), " here"));
    return found->kind == Kind::object ? object(found->object) : *found;
  }

  Operand member_of(const Value& record, const std::string& name) {
    if (record.type == nullptr) return {};
    const Value field = member(record, name);
    if (field.type != nullptr) return object(field);
    const std::string type = escaped(record.type->name, 40);
    if (is_pointer(*record.type)) return refuse(cat(type, " is a pointer, so write ->", name));
    std::vector<std::string_view> names;
    for (const Field& each : flat_fields(*record.type)) names.emplace_back(each.name);
    if (names.empty()) return refuse(cat(type, " has no members"));
    return refuse(attempt([&] { fail_unknown(cat("member of ", type), name, names); })
                      .value_or(Failure{})
                      .message);
  }

  Operand size_of(const Value& value) {
    if (value.type == nullptr) return {};
    if (value.type->kind == TypeKind::array) return Operand::of(length_of(*value.type));
    if (library_kind(*value.type) == LibraryKind::none) {
      return refuse("size() is known only of arrays and the standard containers");
    }
    if (value.bytes == nullptr) return {};
    return Operand::of(static_cast<std::int64_t>(Container(*world_, value).size()));
  }

  Operand element_of(const Value& whole, const Operand& key) {
    if (whole.type == nullptr) return {};
    const Type& type = *whole.type;
    const bool is_plain = type.kind == TypeKind::array || is_pointer(type);
    if (!is_plain && library_kind(type) == LibraryKind::none) {
      return refuse(cat(escaped(type.name, 40), " is no array, pointer or standard container"));
    }
    const std::optional<std::int64_t> index = key.integer();
    if (whole.bytes == nullptr || (is_plain && !index)) {
      const bool is_vector = library_kind(type) == LibraryKind::vector && !type.arguments.empty();
      return object({is_vector ? type.arguments[0] : is_plain ? type.element : nullptr});
    }
    if (is_pointer(type)) return object(pointee(*world_, whole, index.value_or(0)));
    const Container container(*world_, whole);
    Value found;
    if (container.is_map()) {
      container.each(0, most_entries_searched, [&](const Item& item) {
        if (binary("==", plain(Operand::of(item.key)), plain(key)).holds()) found = item.value;
        return found.type == nullptr;
      });
    } else if (index && *index >= 0) {
      for (const Item& item : container.items(1, *index)) found = item.value;
    }
    return object(found);
  }

  Operand indexed(const std::vector<Operand>& operands) {
    Operand first = element_of(operands[0].object, operands[1]);
    if (operands.size() == 2) return first;
    const Value last = element_of(operands[0].object, operands[2]).object;
    if (last.type == nullptr || last.address < first.object.address) return {};
    first.end = last.address + last.type->size;
    return first;
  }

  Operand unary(std::string_view sign, const Operand& operand) {
    if (sign == "*") {
      const Value& pointer = operand.object;
      if (pointer.type == nullptr) return {};
      if (picture::leaf_kind(*pointer.type) != picture::LeafKind::pointer) {
        return element_of(pointer, Operand::of(0));
      }
      if (pointer.bytes != nullptr) return object(picture::target_of(*world_, pointer));
      return object({is_pointer(*pointer.type) ? pointer.type->element : nullptr});
    }
    if (sign == "!") return binary("==", plain(operand), Operand::of(0));
    return binary(sign == "-" ? "-" : "^", Operand::of(sign == "-" ? 0 : -1), plain(operand));
  }

  static Operand binary(std::string_view sign, const Operand& a, const Operand& b) {
    if (a.kind == Kind::unknown) return {};
    const bool is_logical = sign == "&&" || sign == "||";
    if (is_logical && a.holds() == (sign == "||")) return truth(a.holds());
    if (b.kind == Kind::unknown || (a.kind == Kind::text) != (b.kind == Kind::text)) return {};
    if (is_logical) return truth(b.holds());
    if (a.kind == Kind::text) return compared(sign, a.text, b.text);
    if (a.kind == Kind::real || b.kind == Kind::real) return of_reals(sign, real_in(a), real_in(b));
    return of_wholes(sign, a.whole, b.whole, a.kind == Kind::natural || b.kind == Kind::natural);
  }

  const Formula& formula_;
  const Setting& setting_;
  const World* world_;
  std::string& mistake_;
};

bool Formula::looks_back() const {
  return std::ranges::count(nodes_, Node::Kind::old, &Node::kind) > 0;
}

Operand Formula::evaluate(const Setting& setting) const {
  std::string mistake;
  return nodes_.empty() ? Operand{}
                        : FormulaWorker(*this, setting, mistake).work(nodes_.size() - 1);
}

std::string Formula::mistake(const Setting& setting) const {
  std::string mistake;
  if (!nodes_.empty()) FormulaWorker(*this, setting, mistake).work(nodes_.size() - 1);
  return mistake;
}

}  // namespace cachewalk
