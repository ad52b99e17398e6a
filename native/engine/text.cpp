#include "engine/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "engine/characters.hpp"
#include "memory/failure.hpp"

namespace cachewalk {
namespace {

std::string digits_of(std::uint64_t value, unsigned base) {
  std::string out;
  do {
    out.insert(out.begin(), "0123456789abcdef"[value % base]);
    value /= base;
  } while (value != 0);
  return out;
}

std::string print(const char* format, int precision, double value) {
  std::array<char, 48> buffer{};
  std::snprintf(buffer.data(), buffer.size(), format, precision, value);
  return buffer.data();
}

// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

void Piece::append_to(std::string& out) const {
  const bool negative = kind_ == Kind::whole && (bits_ >> 63) != 0;
  if (negative) out += '-';
  if (kind_ == Kind::text) {
    out += text_;
  } else if (kind_ == Kind::real) {
    out += significant(real_, 4);
  } else {
    out += digits_of(negative ? 0 - bits_ : bits_, 10);
  }
}

std::string join_pieces(std::initializer_list<Piece> pieces) {
  std::string out;
  for (const Piece& piece : pieces) piece.append_to(out);
  return out;
}

std::string bold(Piece piece) { return join_pieces({"\x01", piece, "\x02"}); }

std::string without_marks(std::string text) {
  std::erase_if(text, [](char c) { return c == '\x01' || c == '\x02'; });
  return text;
}

std::string quoted(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && is_continuation(text[length])) --length;
  return cat("\"", text.substr(0, length), length < text.size() ? "…\"" : "\"");
}

std::string hex(std::uint64_t value, int digits) { return "0x" + bare_hex(value, digits); }

std::string bare_hex(std::uint64_t value, int digits) {
  std::string out = digits_of(value, 16);
  while (static_cast<int>(out.size()) < digits) out.insert(out.begin(), '0');
  return out;
}

std::string grouped(std::uint64_t value) {
  std::string out = digits_of(value, 10);
  for (std::size_t end = out.size(); end > 3; end -= 3) out.insert(end - 3, ",");
  return out;
}

std::string compact(std::uint64_t value) {
  const auto real = static_cast<double>(value);
  if (value < 10'000) return grouped(value);
  if (value < 999'500) return significant(real / 1e3, 3) + "k";
  return value < 999'500'000 ? significant(real / 1e6, 3) + "M" : significant(real / 1e9, 3) + "G";
}

std::string fixed(double value, int decimals) { return print("%.*f", decimals, value); }

std::string significant(double value, int digits) {
  const double size = std::fabs(value);
  if (size == 0) return "0";
  double whole_from = 1;
  for (int i = 1; i < digits; ++i) whole_from *= 10;
  return size >= whole_from && size < 1e9 ? fixed(value, 0) : print("%.*g", digits, value);
}

std::string exact(double value) {
  if (std::fabs(value) < 1e15 && value == std::floor(value)) {
    return cat(static_cast<std::int64_t>(value));
  }
  for (int digits = 15; digits < 17; ++digits) {
    std::string out = print("%.*g", digits, value);
    if (parse_number(out) == value) return out;
  }
  return print("%.*g", 17, value);
}

std::string byte_size(std::uint64_t bytes) {
  const auto real = static_cast<double>(bytes);
  if (bytes < 1024) return cat(bytes, " B");
  if (bytes < (1 << 20)) return significant(real / 0x1p10, 3) + " KiB";
  if (bytes < (1 << 30)) return significant(real / 0x1p20, 3) + " MiB";
  return significant(real / 0x1p30, 3) + " GiB";
}

std::string percent(std::uint64_t part, std::uint64_t all) {
  return all == 0 ? "–" : cat((part * 200 + all) / (all * 2), " %");
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return cat("1 ", one);
  return many.empty() ? cat(grouped(count), " ", one, "s") : cat(grouped(count), " ", many);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text.size() > 19 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  std::uint64_t value = 0;
  for (const char c : text) value = value * 10 + static_cast<unsigned>(c - '0');
  if (value > (std::uint64_t{1} << 63) - (negative ? 0 : 1)) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - value : value);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    return std::nullopt;
  }
  // Up to 15 digits and a power of ten are both exact, so one division rounds correctly. It is
  // many times faster than wasm's strtod, which works in software quadruple precision.
  std::string copy(text);
  if (const std::size_t point = copy.find('.'); copy.size() <= 15) {
    double scale = 1;
    if (point != std::string::npos) copy.erase(point, 1);
    for (std::size_t i = point; i < copy.size(); ++i) scale *= 10;
    const std::optional<std::int64_t> whole = parse_integer(copy);
    if (whole && point != 0) return static_cast<double>(*whole) / scale;
    copy = text;
  }
  char* end = nullptr;
  const double value = std::strtod(copy.c_str(), &end);
  if (*end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string joined(const std::vector<std::string>& words) {
  std::string out;
  for (const std::string& word : words) out += cat(out.empty() ? "" : " ", word);
  return out;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
  return out;
}

std::string with_capital(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

bool is_called(std::string_view qualified, std::string_view name) {
  if (!qualified.ends_with(name)) return false;
  qualified.remove_suffix(name.size());
  return qualified.empty() || qualified.ends_with("::");
}

std::uint64_t hash_text(std::string_view text) { return hash_more(0xcbf29ce484222325, text); }

std::uint64_t hash_more(std::uint64_t hash, std::string_view text) {
  for (const char c : text) hash = (hash ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  return hash;
}

void fail_unknown(std::string_view what, std::string_view word,
                  const std::vector<std::string_view>& valid) {
  const std::string typed = lower_case(word.substr(0, 40));
  std::string_view nearest;
  std::size_t least = std::string::npos;
  std::string all;
  for (const std::string_view each : valid) {
    const std::string known = lower_case(each);
    const bool begins = typed.size() > 1 && known.starts_with(typed);
    const std::size_t distance = begins ? 1 : edit_distance(typed, known);
    if (distance < least) nearest = each;
    least = std::min(least, distance);
    all += cat(all.empty() ? "" : ", ", each);
  }
  const bool near = least <= std::max<std::size_t>(2, typed.size() / 2);
  fail(cat("unknown ", what, " ", quoted(word), ".",
           near ? cat(" Did you mean ", quoted(nearest), "?") : "",
           valid.empty() ? "" : cat(" Choose from: ", all, ".")));
}

}  // namespace cachewalk
