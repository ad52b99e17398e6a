#include "machine/thrown.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/text.hpp"

namespace cachewalk::machine {
namespace {

constexpr std::size_t longest_message = 200;

template <class T>
T peeked(const AddressSpace& memory, std::uint32_t address) {
  T value{};
  if (const std::uint8_t* const bytes = memory.peek(address, sizeof(T))) {
    std::memcpy(&value, bytes, sizeof(T));
  }
  return value;
}

struct MangledName {
  std::string_view mangled;
  const char* name;
};

constexpr auto plain_types = std::to_array<MangledName>({
    {"b", "bool"},
    {"c", "char"},
    {"s", "short"},
    {"i", "int"},
    {"j", "unsigned"},
    {"l", "long"},
    {"m", "unsigned long"},
    {"x", "long long"},
    {"y", "unsigned long long"},
    {"f", "float"},
    {"d", "double"},
});

// From a mangled name, such as St12out_of_range, N4game5ErrorE or PKc, without template arguments.
NoteString class_name(std::string_view mangled) {
  const auto plain = std::ranges::find(plain_types, mangled, &MangledName::mangled);
  if (plain != plain_types.end()) return plain->name;
  if (mangled.starts_with('P')) return class_name(mangled.substr(1)) + "*";
  if (mangled.starts_with('K')) return "const " + class_name(mangled.substr(1));
  // The name of a class that is local to a function follows the function's.
  if (mangled.starts_with('Z')) mangled.remove_prefix(mangled.find('E', 1) + 1);
  if (mangled.starts_with('N')) mangled.remove_prefix(1);
  NoteString name;
  if (mangled.starts_with("St")) {
    name = "std";
    mangled.remove_prefix(2);
  }
  while (true) {
    std::size_t length = 0;
    for (; !mangled.empty() && mangled[0] >= '0' && mangled[0] <= '9'; mangled.remove_prefix(1)) {
      length = length * 10 + static_cast<std::size_t>(mangled[0] - '0');
    }
    if (length == 0 || length > mangled.size()) break;
    if (!mangled.starts_with("__") && !mangled.starts_with("_GLOBAL_")) {
      name.append(name.empty() ? "" : "::").append(mangled, 0, length);
    }
    mangled.remove_prefix(length);
  }
  return name == "std::basic_string" ? "std::string" : name;
}

}  // namespace

NoteString text_at(const AddressSpace& memory, std::uint32_t address) {
  NoteString text;
  while (text.size() < longest_message) {
    const char letter = peeked<char>(memory, address++);
    if (letter == 0) break;
    text += letter;
  }
  return text;
}

Fault fault_of_throw(const AddressSpace& memory, std::uint32_t object, std::uint32_t type,
                     std::uint32_t what) {
  Fault fault{Fault::Cause::exception};
  fault.name = class_name(text_at(memory, peeked<std::uint32_t>(memory, type + 4)));
  const auto first_word = peeked<std::uint32_t>(memory, object);
  if (fault.name == "const char*" || fault.name == "char*") what = first_word;
  // The top bit of a string says whether its letters lie elsewhere.
  if (fault.name == "std::string") {
    what = peeked<std::int8_t>(memory, object + 11) < 0 ? first_word : object;
  }
  fault.message = text_at(memory, what);
  if (fault.name == "int") fault.message = cat(static_cast<std::int32_t>(first_word));
  return fault;
}

Fault fault_of_abort(NoteString& errors) {
  const std::string_view text = errors;
  const std::size_t thrown = text.rfind(" was thrown in -fno-exceptions mode");
  if (thrown == std::string_view::npos) return {Fault::Cause::abort};
  // The program's own last line may have no end, but the library's begins with a type's name.
  const std::size_t start =
      text.substr(0, thrown).find_last_not_of("abcdefghijklmnopqrstuvwxyz_:") + 1;
  const std::size_t opening = text.find('"', thrown);
  const std::size_t closing = text.rfind('"');
  Fault fault{Fault::Cause::exception};
  fault.name.assign("std::").append(text.substr(start, thrown - start));
  if (opening < closing) fault.message = text.substr(opening + 1, closing - opening - 1);
  errors.resize(start);
  return fault;
}

}  // namespace cachewalk::machine
