#include "scenes/containers/strings.hpp"

#include <algorithm>

namespace cachewalk {

using container_scene::String;

Type describe(Of<String> /*type*/) {
  return {"String",
          sizeof(String),
          {CACHEWALK_FIELD(String, data), CACHEWALK_FIELD(String, size),
           CACHEWALK_FIELD(String, hash), CACHEWALK_FIELD(String, local)}};
}

namespace container_scene {
namespace {

constexpr std::size_t most_strings = 8;
constexpr std::size_t longest_name = 24;

const Type& spilled_type() {
  static const Type type = [] {
    Type spilled = type_of<String>();
    spilled.fields.back() = field_of<std::uint32_t>("capacity", offsetof(String, heap_capacity));
    return spilled;
  }();
  return type;
}

void check_length(std::size_t bytes) {
  if (bytes > Strings::longest_text) fail("a string is limited to 1,000 bytes");
}

std::string character(const String* string, std::size_t index) {
  const auto byte = static_cast<std::uint8_t>(string->data[index]);
  return bold(byte > ' ' && byte < 0x7f ? glyph(string->data[index]) : hex(byte, 2));
}

}  // namespace

std::string_view Strings::name_in(const Op& op, std::size_t index) {
  const std::string& name = op.word(index);
  if (name.empty() || name.size() > longest_name) fail("a string's name takes 1 to 24 bytes");
  return name;
}

std::string_view Strings::text_in(const Op& op, std::size_t index) {
  check_length(op.word(index).size());
  return op.word(index);
}

NamedString& Strings::named(std::string_view name, bool may_add) {
  for (NamedString& entry : strings_) {
    if (entry.name == name) return entry;
  }
  if (!may_add) fail(cat("there is no string ", quoted(name), ". First write: string NAME TEXT"));
  if (strings_.size() == most_strings) fail("there can be at most 8 strings");
  auto* const string = new (Probe::allocate<String>(1, "string")) String;
  return strings_.emplace_back(NamedString{NoteString(name), string, false});
}

void Strings::hash_if_needed(NamedString& entry) const {
  if (entry.hashed || equality == Equality::characters) return;
  entry.hashed = true;
  entry.string->rehash();
}

void Strings::assign(std::string_view name, std::string_view text) {
  NamedString& entry = named(name, true);
  entry.hashed = false;
  if (view_ && view_->owner == entry.string) view_->overwritten = true;
  entry.string->assign(text);
  hash_if_needed(entry);
}

void Strings::append(std::string_view name, std::string_view text) {
  NamedString& entry = named(name);
  check_length(entry.string->size + text.size());
  entry.hashed = false;
  entry.string->append(text);
  hash_if_needed(entry);
}

void Strings::take_view(std::string_view name, std::uint32_t start, std::uint32_t size) {
  const String& string = *named(name).string;
  if (start + size > string.size)
    fail(cat(quoted(name), " has only ", counted(string.size, "byte")));
  view_.emplace(string, start, size).announce();
}

void Strings::read_view() {
  if (!view_) fail("there is no view yet. First write: view NAME START LENGTH");
  view_->read();
}

void Strings::compare(std::string_view first, std::string_view second) {
  NamedString& one = named(first);
  NamedString& other = named(second);
  hash_if_needed(one);
  hash_if_needed(other);
  equal_ = equal_strings(*one.string, *other.string, equality);
}

std::string Strings::name_of(const String* string) const {
  return bold(without_marks(cat(std::ranges::find(strings_, string, &NamedString::string)->name)));
}

std::string Strings::caption(const Step& step) const {
  if (step.is("start"))
    return "A string keeps short text inside itself, and long text on the heap.";
  const auto* const a = step.value<const String*>(0);
  const auto* const b = step.value<const String*>(1);
  if (a == nullptr) return {};
  const std::string name = name_of(a);
  const bool same = step.value(2) != 0;
  if (step.is("write")) {
    return cat(name, " now has ", counted(a->size, "byte"),
               a->is_local() ? ". Up to 15 fit inside the object, so nothing is allocated."
                             : cat(", in its heap buffer with room for ", a->capacity(), "."));
  }
  if (step.is("spill")) {
    return cat(step.value(1), " bytes do not fit in ",
               same ? cat("the 15 inside ", name,
                          ". The text spills to the heap, and the small "
                          "buffer is reused to hold the capacity.")
                    : cat("the buffer of ", name,
                          ". The text moves to a larger one, and the old "
                          "one is freed."));
  }
  if (step.is("hash")) {
    return cat("The hash of ", name, " is ", bold(a->hash), ". It reads every character, but only ",
               "once, when the text is set.");
  }
  if (step.is("view")) {
    return cat("The view copies nothing: it is a pointer to byte ", step.value(1), " of ", name,
               ", and the length ", view_->size, ".");
  }
  if (step.is("read-view")) {
    return cat("The text of ", name, " has not moved, so the view reads its ",
               counted(view_->size, "byte"), " in place.",
               a->size > view_->size_then ? " After an append, C++ does not promise that." : "");
  }
  if (step.is("stale-view") && !view_->dangles()) {
    const bool beyond = view_->data + view_->size > a->data + a->size;
    return cat("Fault: ", name, " was given new text, which invalidated the view. ",
               beyond
                   ? cat("It reaches past the end of the ", counted(a->size, "byte"), " now there.")
                   : "It would silently read the new text.");
  }
  if (step.is("stale-view")) {
    const bool inside = slot_in(a->local, view_->data) <= String::local_capacity;
    return cat("Fault: the text of ", name, " has moved, but the view still points at ",
               inside ? "the small buffer, which now holds the capacity and leftovers."
                      : "the old buffer, which has been freed.");
  }
  if (step.is("compare-sizes")) {
    return same
               ? cat("Both are ", bold(a->size), " bytes long, so the characters must be compared.")
               : cat("One is ", bold(a->size), " bytes long and one ", bold(b->size),
                     ", which settles it.");
  }
  if (step.is("compare-characters")) {
    const auto i = step.value<std::size_t>(3);
    return same ? cat("Byte ", i, " is ", character(a, i), " in both, which settles nothing yet.")
                : cat("Byte ", i, " differs: ", character(a, i), " against ", character(b, i), ".");
  }
  if (step.is("compare-hashes")) {
    if (!same)
      return "The hashes differ, so the strings do. One comparison, whatever their length.";
    return cat("Both hashes are ", bold(a->hash),
               equality == Equality::hash_only ? ", and that is taken for proof."
                                               : ". That proves nothing, so the text is checked.");
  }
  if (step.is("collision")) {
    return cat("Wrong answer: ", name, " and ", name_of(b), " are taken as equal. Their texts ",
               "differ, but their hashes collide.");
  }
  return cat("The answer: ", name, " and ", name_of(b), " are ", bold(same ? "equal" : "not equal"),
             ".");
}

void Strings::state(Json& json) const {
  json.key("strings").array();
  for (const NamedString& entry : strings_) {
    const String& string = *entry.string;
    json.object().field("name", std::string_view(entry.name)).field("text", string.text());
    json.field("capacity", string.capacity()).field("onHeap", !string.is_local()).key("hash");
    (entry.hashed ? json.value(string.hash) : json.null()).end();
  }
  json.end().key("viewValid");
  view_ ? json.value(view_->valid()) : json.null();
  json.key("equal");
  equal_ ? json.value(*equal_) : json.null();
}

void Strings::refine(Element& element) const {
  const auto* const string = element.as<String>();
  for (const NamedString& entry : strings_) {
    if (entry.string == string) element.name = entry.name.c_str();
    const auto* const byte = element.as<char>();
    const std::uintptr_t index = slot_in(entry.string->data, byte);
    if (byte != nullptr && index <= entry.string->capacity())
      element.vacant = index > entry.string->size;
  }
  if (string != nullptr && !string->is_local()) element.type = &spilled_type();
}

}  // namespace container_scene
}  // namespace cachewalk
