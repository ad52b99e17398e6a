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
  static bool takes(const Op& op);
  static std::uint32_t plan(const Op& op);
  void run(const Op& op);

  [[nodiscard]] std::string caption(const Step& step) const;
  void draw(Canvas& canvas, const Step& step) const;  // in string_drawing.cpp
  void state(Json& json) const;
  void refine(Element& element) const;

  Equality equality = Equality::characters;

 private:
  NamedString& named(std::string_view name, bool may_add);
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
