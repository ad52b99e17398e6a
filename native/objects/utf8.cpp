#include "objects/utf8.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "engine/text.hpp"

namespace cachewalk {
namespace {

// Those that are not seen, or that would turn the text around them: C0 and C1, and the marks of
// direction and the separators from U+2028 to U+202E and from U+2066 to U+2069.
bool is_control(std::string_view character) {
  const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(character[i]); };
  if (character.size() == 1) return byte(0) < ' ' || byte(0) == 0x7f;
  if (character.size() == 2) return byte(0) == 0xc2 && byte(1) < 0xa0;
  return byte(0) == 0xe2 && ((byte(1) == 0x80 && byte(2) >= 0xa8 && byte(2) <= 0xae) ||
                             (byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9));
}

std::string escaped_byte(char c) {
  if (c == '\n') return "\\n";
  if (c == '\t') return "\\t";
  if (c == '\r') return "\\r";
  return c == '\0' ? "\\0" : "\\x" + bare_hex(static_cast<std::uint8_t>(c), 2);
}

}  // namespace

std::size_t character_size(std::string_view bytes) {
  if (bytes.empty()) return 0;
  const auto lead = static_cast<std::uint8_t>(bytes[0]);
  if (lead < 0x80) return 1;
  const std::size_t size = lead < 0xc2   ? 0
                           : lead < 0xe0 ? 2
                           : lead < 0xf0 ? 3
                           : lead < 0xf5 ? 4
                                         : 0;
  if (size == 0 || size > bytes.size()) return 0;
  std::uint32_t code = lead & 0x7fU >> size;
  for (const char c : bytes.substr(1, size - 1)) {
    if (!is_continuation(c)) return 0;
    code = code << 6 | (c & 0x3f);
  }
  const bool is_too_long = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  return is_too_long || code > 0x10ffff || code >> 11 == 0x1b ? 0 : size;
}

void append_utf8(std::string& out, std::uint64_t code) {
  if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | code >> 6 * more);
  for (int i = more; i-- > 0;) out += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

std::string escaped(std::string_view bytes, std::size_t room, char quote) {
  std::string out;
  std::size_t count = 0;
  std::size_t cut = 0;  // the end of what still leaves room for "…"
  while (!bytes.empty()) {
    const std::size_t size = character_size(bytes);
    const std::string_view character = bytes.substr(0, std::max<std::size_t>(size, 1));
    bytes.remove_prefix(character.size());
    std::string piece;
    if (size == 0 || is_control(character)) {
      for (const char c : character) piece += escaped_byte(c);
    } else {
      if (quote != 0 && (character[0] == quote || character[0] == '\\')) piece = "\\";
      piece += character;
    }
    count += character_count(piece);
    if (count > room) return room == 0 ? "" : out.substr(0, cut) + "…";
    out += piece;
    if (count < room) cut = out.size();
  }
  return out;
}

}  // namespace cachewalk
