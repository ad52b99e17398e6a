#include "engine/ops.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "engine/params.hpp"
#include "engine/text.hpp"
#include "memory/breath.hpp"
#include "memory/failure.hpp"

namespace cachewalk {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  // The values of one op, with each comma outside quotes and brackets taken as a separator.
  static std::vector<std::string> values_between_commas(std::string_view text) {
    Parser parser(text);
    parser.commas_separate_ = true;
    return parser.op().args;
  }

  // The values of one op, with nothing in place of those that have quotes.
  static std::vector<std::string> bare_values(std::string_view text) {
    Parser parser(text);
    parser.blanks_quoted_ = true;
    return parser.op().args;
  }

  std::vector<Op> ops() {
    std::vector<Op> all;
    while (at_ < text_.size()) {
      if (space() || take(";") || take("\n")) continue;
      if (take("#")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
        continue;
      }
      if (all.size() == Op::most_ops)
        fail("there are more than 200,000 ops; give the rest as data");
      all.push_back(op());
    }
    return all;
  }

 private:
  bool take(std::string_view what) {
    const bool there = text_.substr(at_).starts_with(what);
    if (there) at_ += what.size();
    return there;
  }
  [[nodiscard]] bool ends_op(std::size_t at) const {
    return at >= text_.size() || text_[at] == ';' || text_[at] == '\n' || text_[at] == '\r';
  }
  // No-break spaces and curly quotes come from phones' keyboards and from blog engines.
  bool space() { return take(" ") || take("\t") || take("\r") || take("\u00a0") || take("\ufeff"); }
  bool separator() {
    const bool any_comma = ends_op(at_ + 1) || (commas_separate_ && open_brackets_ == 0);
    return space() || take(", ") || (any_comma && take(","));
  }

  Op op() {
    Op made;
    const std::size_t start = at_;
    made.name = word();
    std::size_t end = at_;
    while (!ends_op(at_)) {
      if (separator()) continue;
      made.args.push_back(word());
      if (made.args.size() == 1) made.first_quoted = was_quoted_;
      end = at_;
    }
    made.text = text_.substr(start, end - start);
    return made;
  }

  std::string word() {
    std::string out;
    was_quoted_ = false;
    while (!ends_op(at_)) {
      breathe_and_go_on();
      const std::size_t here = at_;
      if (separator()) {
        at_ = std::max(here, out.empty() && !was_quoted_ ? at_ : here);
        break;
      }
      if (take("\"")) {
        quotation(out, here, "\"");
      } else if (take("“")) {
        quotation(out, here, "”");
      } else if (out.empty() && take("'")) {
        quotation(out, here, "'");
      } else {
        count_bracket(text_[at_]);
        out += text_[at_++];
      }
    }
    open_brackets_ = 0;
    return blanks_quoted_ && was_quoted_ ? "" : out;
  }

  // The comma in Map<K,V> belongs to the name.
  void count_bracket(char c) {
    const auto among = [c](std::string_view all) { return all.find(c) != std::string_view::npos; };
    if (among("<([{")) ++open_brackets_;
    if (among(">)]}") && open_brackets_ > 0) --open_brackets_;
  }

  void quotation(std::string& out, std::size_t start, std::string_view closing) {
    was_quoted_ = true;
    while (!take(closing)) {
      if (at_ == text_.size()) fail(cat(place(start), ": this quote is never closed"));
      if (take("\\\\")) {
        out += '\\';
      } else if (take("\\\"")) {
        out += '"';
      } else {
        out += text_[at_++];
      }
    }
  }

  [[nodiscard]] std::string place(std::size_t at) const {
    const std::string_view before = text_.substr(0, at);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const std::size_t column = character_count(line);
    return cat("ops, line ", std::ranges::count(before, '\n') + 1, ", column ", column + 1);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t open_brackets_ = 0;  // in this word
  bool was_quoted_ = false;
  bool commas_separate_ = false;
  bool blanks_quoted_ = false;
};

enum class Thousands : std::uint8_t { no, perhaps, surely };

// 12,345.6 may be one number or two. 1,000 and 1,000,5 are no lists, which would not write 000.
Thousands thousands_in(std::string_view value) {
  if (value.starts_with('-') || value.starts_with('+')) value.remove_prefix(1);
  std::vector<std::string_view> groups = split(value, ',');
  groups.back() = groups.back().substr(0, groups.back().find('.'));
  bool all = groups.size() > 1 && groups[0].size() <= 3 && !groups[0].starts_with('0');
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!parse_integer(groups[i])) return Thousands::no;
    if (i == 0) continue;
    const bool three_digits = groups[i].size() == 3 && groups[i][0] >= '0';
    if (three_digits && groups[i][0] == '0') return Thousands::surely;
    all = all && three_digits;
  }
  return all ? Thousands::perhaps : Thousands::no;
}

[[noreturn]] void fail_ambiguous(std::string_view value, const char* advice) {
  fail(cat(quoted(value), " could be one number or several. Write ", advice,
           ", and put spaces between numbers"));
}

}  // namespace

std::vector<Op> parse_ops(std::string_view text) { return Parser(text).ops(); }

void settle_commas(Op& op, const std::function<bool(const Op&)>& accepts) {
  if (op.text.find(',') == std::string::npos) return;
  Op separated = op;
  separated.args = Parser::values_between_commas(op.text);
  if (separated.args == op.args) return;
  const bool as_text = accepts(op);
  if (as_text && !accepts(separated)) return;
  const std::vector<std::string> bare = Parser::bare_values(op.text);
  Op decimal = op;
  std::string_view first_decimal;
  for (std::size_t i = 0; i < bare.size(); ++i) {
    const Thousands thousands = thousands_in(bare[i]);
    // An op that takes words is never refused for its commas: stored runs have such words.
    if (as_text && thousands == Thousands::surely) return;
    if (!as_text && thousands != Thousands::no) fail_ambiguous(bare[i], "thousands without commas");
    std::string pointed = bare[i];
    std::ranges::replace(pointed, ',', '.');
    if (pointed == bare[i] || !parse_number(pointed)) continue;
    decimal.args[i] = pointed;
    if (first_decimal.empty()) first_decimal = bare[i];
  }
  if (!as_text && !first_decimal.empty() && accepts(decimal)) {
    fail_ambiguous(first_decimal, "decimals with a point");
  }
  op = std::move(separated);
}

std::string op_word(std::string_view word) {
  const bool plain = !word.empty() && word != "random" && std::ranges::all_of(word, [](char c) {
    return c > ' ' && c < 0x7f && std::string_view("\"';,\\#").find(c) == std::string_view::npos;
  });
  if (plain) return std::string(word);
  std::string out = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + "\"";
}

bool Op::points() const { return is("focus") || is("note") || is("unfocus"); }

void Op::expect(std::size_t least, std::size_t most) const {
  if (args.size() >= least && args.size() <= most) return;
  fail(cat(args.size() < least ? "too few" : "too many", " values. Write it as: ", usage));
}

const std::string& Op::word(std::size_t index) const {
  breathe_and_go_on();
  expect(index + 1, any_number);
  return args[index];
}

double Op::number(std::size_t index, double low, double high) const {
  return number_within(cat("value ", index + 1), word(index), low, high, false);
}

std::int64_t Op::integer(std::size_t index, double low, double high) const {
  const double value = number_within(cat("value ", index + 1), word(index), low, high, true);
  return static_cast<std::int64_t>(value);
}

std::size_t Op::choice(std::size_t index, const char* choices) const {
  const std::vector<std::string_view> words = split(choices, '|');
  const auto found = std::ranges::find(words, word(index));
  if (found == words.end()) fail_unknown("word", word(index), words);
  return static_cast<std::size_t>(found - words.begin());
}

std::uint32_t Op::count(std::uint32_t most) const {
  if (keywords > 0 && args.size() != keywords + 1) {
    fail(cat(args.front(), " takes one count, as in: ", name, " ", args.front(), " 10"));
  }
  expect(keywords + 1);
  return static_cast<std::uint32_t>(number_within("the count", args.back(), 0, most, true));
}

}  // namespace cachewalk
