// The scene's strings: a few by name, one view, and the comparison of two.
#pragma once

#include "scenes/containers/contents.hpp"
#include "structures/sequences/small_string.hpp"

namespace cachewalk::container_scene {

using String = SmallString<Probe>;

struct NamedString {
  NoteString name;
  String* string;
  bool hashed;  // its hash is that of its text
};

class Strings {
 public:
  static constexpr std::size_t longest_text = 1000;

  // Readers for the op table.
  static std::string_view name_in(const Op& op, std::size_t index);
  static std::string_view text_in(const Op& op, std::size_t index);

  void assign(std::string_view name, std::string_view text);
  void append(std::string_view name, std::string_view text);
  void take_view(std::string_view name, std::uint32_t start, std::uint32_t size);
  void read_view();
  void compare(std::string_view first, std::string_view second);

  [[nodiscard]] std::string caption(const Step& step) const;
  void draw(Canvas& canvas, const Step& step) const;  // in string_drawing.cpp
  void state(Json& json) const;
  void refine(Element& element) const;

  Equality equality = Equality::characters;

 private:
  NamedString& named(std::string_view name, bool may_add = false);
  void hash_if_needed(NamedString& entry) const;
  [[nodiscard]] std::string name_of(const String* string) const;

  NoteVector<NamedString> strings_;
  std::optional<StringView<Probe>> view_;
  std::optional<bool> equal_;
};

// A byte as one cell shows it: a printable character, or else a dot.
inline std::string glyph(char byte) {
  if (byte == '\0') return "∅";
  return byte >= ' ' && byte < 0x7f ? std::string(1, byte) : "·";
}

}  // namespace cachewalk::container_scene
