// The prepared form of a user's declarations, and what it comes to on each target.
//
// Each row is a type, a constant or a member, and names earlier rows by their number from 0.
// web/input/cpp/rows.ts lists the kinds of row and writes them.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "memory/type.hpp"
#include "scenes/struct/abi/field_order.hpp"

namespace cachewalk::struct_scene {

using abi::Bits;
using abi::Bytes;
using abi::Member;
using abi::Target;

inline constexpr std::array target_names{"linux-x64", "windows-x64", "linux-arm64", "wasm32"};
inline constexpr std::size_t target_count = target_names.size();

inline constexpr Bytes largest_object = Bytes{1} << 30;
inline constexpr std::size_t most_members = 2000;
inline constexpr std::uint32_t deepest_class = 64;

struct Declaration;

// A member, or just a type, with what the layout rules do not need to know of it.
struct Described {
  Member member;
  const Declaration* declaration = nullptr;  // of its type, or of its elements
  TypeKind kind = TypeKind::raw;             // of the values in it
  Bytes lane = 0;                            // the size of one of them
  bool is_bool = false;
  bool is_reference = false;
  bool initialised = false;
  bool open_ended = false;  // it ends in an array that may run on past its length of 0 or 1
  bool acts = false;        // making or destroying it may affect other things
  bool is_closed = false;   // it is of a library's class, whose insides are not shown
  bool is_unknown = false;  // a binary only declares its class
  std::string name;
  std::string spelling;  // of its type
  std::string access;
  std::string code;
  std::uint32_t line = 0;      // on which its declaration begins
  std::uint32_t position = 0;  // of its code in the user's text
  abi::Ties ties;              // as its row gives them: `after` counts fields only

  void take_type(const Declaration& type);
};

Described vptr_of(Bytes pointer);

// The user's whole text, and the lines in it of the class that they chose.
struct Source {
  std::string text;
  std::uint32_t opening = 0;
  std::uint32_t closing = 0;
};

struct Declaration : abi::Record {
  std::string name;
  Source source;
  std::string opening;        // its code up to the fields
  std::string closing;        // empty for a type from elsewhere, such as the standard library
  std::string access_before;  // in force where the fields go, and needed after them
  std::string access_after;
  std::vector<std::string> cautions;  // what to check once its fields have moved
  std::vector<Described> parts;       // one for each member
  bool opaque = false;                // from the standard library, or known only by its size
  bool uses_library = false;
  bool open_ended = false;
  std::string doubt;  // a type in it of which it is not known whether it has constructors
  std::uint32_t depth = 1;

  // Only of a class from a binary.
  std::vector<std::string> assumptions;
  std::vector<const Declaration*> virtual_bases;  // its own and those of its bases
  std::vector<const Declaration*> sharing_bases;  // those that are nothing but another's vptr

  // What makes a class plain old data in WebAssembly.
  bool trivial = true;
  bool standard_layout = true;
  bool has_fields = false;
};

// A type on one target, or why it has no layout there.
struct Verdict {
  const Declaration* declaration = nullptr;
  std::string fault;
};

// A fault without the place in the user's text that it may begin with.
std::string_view cause_of(std::string_view fault);

struct Listed {
  std::string name;
  Verdict verdict;
  std::string place;  // as in "body.h:12", if its file has a name
};

class Declarations {
 public:
  explicit Declarations(std::string_view table);
  // Every type that the table has a row `listed` for, on one target.
  Declarations(std::string_view table, Target target);

  std::array<Verdict, target_count> verdicts;
  std::vector<std::string> assumptions;
  std::vector<Listed> listed;
  std::string machine;  // of a binary, whose one layout takes the place of the first target's
  Target rules = Target::linux_x64;  // for that layout
  bool from_reader = false;          // which has then chosen the type that was asked for

 private:
  std::deque<Declaration> declarations_;
};

}  // namespace cachewalk::struct_scene
