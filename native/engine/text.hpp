// Building and reading text without iostreams or std::format, which would triple a module's size.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cachewalk {

// One argument of `cat`: text, a whole number, or a real number to four significant digits.
class Piece {
 public:
  Piece(const char* text) : text_(text) {}
  template <class Allocator>
  Piece(const std::basic_string<char, std::char_traits<char>, Allocator>& text) : text_(text) {}
  Piece(std::string_view text) : text_(text) {}
  Piece(double number) : kind_(Kind::real), real_(number) {}
  template <std::integral T>
  Piece(T number)
      : kind_(std::is_signed_v<T> ? Kind::whole : Kind::natural),
        bits_(static_cast<std::uint64_t>(number)) {}

  void append_to(std::string& out) const;

 private:
  enum class Kind : std::uint8_t { text, whole, natural, real };

  Kind kind_ = Kind::text;
  std::string_view text_;
  std::uint64_t bits_ = 0;
  double real_ = 0;
};

std::string join_pieces(std::initializer_list<Piece> pieces);

template <class... Pieces>
std::string cat(const Pieces&... pieces) {
  return join_pieces({Piece(pieces)...});
}

// Stressed in a caption. The marks are control characters, so users' text cannot be taken for them.
std::string bold(Piece piece);
std::string without_marks(std::string text);

std::string quoted(std::string_view text);             // for messages: in quotes, and cut if long
std::string hex(std::uint64_t value, int digits = 0);  // 0x100040
std::string bare_hex(std::uint64_t value, int digits = 0);  // 100040
std::string grouped(std::uint64_t value);                   // 1,000,000
std::string compact(std::uint64_t value);                   // 9,999, then 12.3k and 1.23M
std::string fixed(double value, int decimals);              // 0.50
std::string significant(double value, int digits);          // 1234.5 to two digits is 1235
std::string exact(double value);                            // the shortest that reads back the same
std::string byte_size(std::uint64_t bytes);                 // 512 B, 32 KiB
std::string percent(std::uint64_t part, std::uint64_t all);  // 28 %
// "1 slot", "2 slots". The plural defaults to the singular with an s.
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});
// What comes before item `index` of `count`, as in "a, b and c".
inline const char* list_joint(std::size_t index, std::size_t count) {
  return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);  // finite and decimal

std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& words);  // with spaces between
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string with_capital(std::string text);
// Whether `name` is all of a qualified name or its last parts: `calls` is that of `find::calls`.
bool is_called(std::string_view qualified, std::string_view name);
std::uint64_t hash_text(std::string_view text);
// Of a text in pieces: `hash` is that of those before.
std::uint64_t hash_more(std::uint64_t hash, std::string_view text);

// Fails with `unknown WHAT "word"`, the nearest of `valid`, and the list of them.
[[noreturn]] void fail_unknown(std::string_view what, std::string_view word,
                               const std::vector<std::string_view>& valid);

}  // namespace cachewalk
