// The part of formula.hpp that reads a formula's text.
#include <algorithm>
#include <array>

#include "engine/characters.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "objects/formula.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t longest_formula = 400;
// Each level takes a dozen calls, and a module's stack is small.
constexpr int deepest_nesting = 64;

// From those that bind least.
constexpr std::array<std::string_view, 10> sign_levels{
    "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
constexpr std::array<std::string_view, 10> long_signs{
    "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "->", ".."};

std::size_t token_size(std::string_view rest) {
  std::size_t size = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (size < rest.size() && rest[size] != rest[0]) size += rest[size] == '\\' ? 2 : 1;
    if (size >= rest.size()) fail("a quote is never closed");
    return size + 1;
  }
  if (!is_name_letter(rest[0])) return std::ranges::count(long_signs, rest.substr(0, 2)) + 1;
  while (size < rest.size()) {
    const std::string_view next = rest.substr(size, 2);
    const bool is_point = is_digit(rest[0]) && next[0] == '.' && next != "..";
    if (next != "::" && !is_point && !is_name_letter(next[0])) break;
    size += next == "::" ? 2 : 1;
  }
  return size;
}

std::string unquoted(std::string_view token) {
  std::string text;
  for (std::size_t i = 1; i + 1 < token.size(); ++i) {
    const bool is_escaped = token[i] == '\\';
    const char letter = token[i += is_escaped ? 1 : 0];
    text += !is_escaped ? letter : letter == '0' ? '\0' : letter == 'n' ? '\n' : letter;
  }
  return text;
}

Operand number_in(std::string_view token) {
  const std::string lower = lower_case(token);
  const std::uint64_t base = lower.starts_with("0x") ? 16 : lower.starts_with("0b") ? 2 : 10;
  std::string_view digits = std::string_view(lower).substr(base == 10 ? 0 : 2);
  digits = digits.substr(0, digits.find_last_not_of(base == 10 ? "ulf" : "ul") + 1);
  if (const auto real = parse_number(digits); real && digits.find('.') != std::string_view::npos) {
    return {.kind = Operand::Kind::real, .real = *real};
  }
  std::uint64_t whole = 0;
  for (const char digit : digits) {
    const std::uint64_t value = std::string_view("0123456789abcdef").find(digit);
    if (value >= base) fail(cat(quoted(token), " is not a number"));
    whole = whole * base + value;
  }
  return Operand::of(static_cast<std::int64_t>(whole));
}

}  // namespace

class FormulaParser {
 public:
  FormulaParser(Formula& formula, const Formula::Constants& constants)
      : nodes_(formula.nodes_), constants_(constants), rest_(formula.text_) {
    take();
  }

  void parse() {
    choice();
    if (token_ == "=") fail("a value cannot be changed here; to compare, write ==");
    if (!token_.empty()) fail(cat(quoted(token_), " is out of place"));
  }

 private:
  using Kind = Formula::Node::Kind;

  std::string_view take() {
    const std::string_view taken = token_;
    rest_ = trimmed(rest_);
    token_ = rest_.substr(0, rest_.empty() ? 0 : token_size(rest_));
    rest_.remove_prefix(token_.size());
    return taken;
  }

  bool take(std::string_view sign) { return token_ == sign && !take().empty(); }

  void expect(std::string_view sign) {
    if (!take(sign)) fail(cat(quoted(sign), " is missing"));
  }

  std::uint32_t add(Kind kind, std::string_view word, std::vector<std::uint32_t> operands,
                    Operand constant = {}) {
    nodes_.push_back({kind, std::string(word), std::move(constant), std::move(operands)});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  std::uint32_t choice() {
    if (nesting_++ > deepest_nesting) fail("it is nested too deeply");
    std::uint32_t whole = binary(0);
    if (take("?")) {
      const std::uint32_t then = choice();
      expect(":");
      whole = add(Kind::choice, "", {whole, then, choice()});
    }
    --nesting_;
    return whole;
  }

  std::uint32_t binary(std::size_t level) {
    if (level == sign_levels.size()) return unary();
    std::uint32_t left = binary(level + 1);
    while (std::ranges::count(split(sign_levels[level], ' '), token_) > 0) {
      const std::string_view sign = take();
      left = add(Kind::binary, sign, {left, binary(level + 1)});
    }
    return left;
  }

  std::uint32_t unary() {
    if (token_.size() == 1 && std::string_view("-!~*").find(token_) != std::string_view::npos) {
      const std::string_view sign = take();
      return add(Kind::unary, sign, {unary()});
    }
    std::uint32_t whole = primary();
    while (true) {
      if (take("[")) {
        std::vector<std::uint32_t> operands{whole, choice()};
        if (take("..")) operands.push_back(choice());
        expect("]");
        whole = add(Kind::index, "", std::move(operands));
      } else if (token_ == "." || token_ == "->") {
        if (take() == "->") whole = add(Kind::unary, "*", {whole});
        whole = part_of(whole);
      } else {
        return whole;
      }
    }
  }

  std::uint32_t part_of(std::uint32_t whole) {
    if (token_.empty() || !is_name_letter(token_[0])) fail("the name of a member is missing");
    const std::string_view name = take();
    if (!take("(")) return add(Kind::member, name, {whole});
    if (name != "size") fail_call(name);
    expect(")");
    return add(Kind::size, name, {whole});
  }

  [[noreturn]] static void fail_call(std::string_view name) {
    fail(cat(name, "() cannot be called here; only size() and old(x) can"));
  }

  std::uint32_t primary() {
    if (token_.empty()) fail("a value is missing");
    const std::string_view token = take();
    const auto constant = [this](Operand value) {
      return add(Kind::constant, "", {}, std::move(value));
    };
    if (is_digit(token[0])) return constant(number_in(token));
    if (token[0] == '"') return constant({.kind = Operand::Kind::text, .text = unquoted(token)});
    if (token[0] == '\'') return constant(Operand::of(unquoted(token).c_str()[0]));
    if (token == "nullptr" || token == "NULL") return constant(Operand::of(0));
    if (token == "true" || token == "false") {
      return constant({.kind = Operand::Kind::truth, .whole = token == "true" ? 1 : 0});
    }
    if (token == "(" || (is_name_letter(token[0]) && take("("))) {
      if (token != "(" && token != "old") fail_call(token);
      const std::uint32_t inner = choice();
      expect(")");
      return token == "(" ? inner : add(Kind::old, "", {inner});
    }
    if (!is_name_letter(token[0])) fail(cat(quoted(token), " is out of place"));
    const std::optional<std::int64_t> number = constants_ ? constants_(token) : std::nullopt;
    return number ? constant(Operand::of(*number)) : add(Kind::name, token, {});
  }

  std::vector<Formula::Node>& nodes_;
  const Formula::Constants& constants_;
  std::string_view rest_;
  std::string_view token_;
  int nesting_ = 0;
};

Formula::Formula(std::string_view text, const Constants& constants) : text_(trimmed(text)) {
  if (text_.size() > longest_formula) fail("a value is limited to 400 characters");
  const auto failure = attempt([&] { FormulaParser(*this, constants).parse(); });
  if (failure) fail(cat("in ", quoted(text_), ": ", failure->message));
}

}  // namespace cachewalk
