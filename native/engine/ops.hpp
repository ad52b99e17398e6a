// Ops: words between spaces, ended by ";" or a line end. Quotes protect spaces and semicolons, a
// comma before a space is passed over, and a line that starts with "#" is a comment.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cachewalk {

struct Op {
  static constexpr std::size_t any_number = ~std::size_t{0};
  static constexpr std::size_t most_ops = 200'000;

  std::string name;
  std::vector<std::string> args;
  std::string text;           // as it was written
  bool first_quoted = false;  // tells insert "random" from insert random
  const char* usage = "";     // these two are of the form that it is written in
  std::size_t keywords = 0;   // the args before its values

  [[nodiscard]] bool is(std::string_view word) const { return name == word; }

  // Whether it is `focus`, `note` or `unfocus`.
  [[nodiscard]] bool points() const;

  // These check as they read, and fail with the op's usage.
  void expect(std::size_t least, std::size_t most) const;
  void expect(std::size_t count) const { expect(count, count); }
  [[nodiscard]] const std::string& word(std::size_t index) const;
  [[nodiscard]] double number(std::size_t index, double low = -1e12, double high = 1e12) const;
  [[nodiscard]] std::int64_t integer(std::size_t index, double low, double high) const;
  // The argument's place in `choices`, which is "a|b|c".
  [[nodiscard]] std::size_t choice(std::size_t index, const char* choices) const;
  // Its one value, as in "insert random 10".
  [[nodiscard]] std::uint32_t count(std::uint32_t most) const;
};

std::vector<Op> parse_ops(std::string_view text);

// Settles what the unquoted commas inside an op's values mean. They separate values, unless the
// scene accepts them only as text. Fails where a number is due and they could be part of it.
void settle_commas(Op& op, const std::function<bool(const Op&)>& accepts);

// `word` as an op's argument: in quotes, if it needs them.
std::string op_word(std::string_view word);

}  // namespace cachewalk
