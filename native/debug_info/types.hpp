// The types that are asked for and those that they lead to, each once however many units have it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "debug_info/entries.hpp"
#include "debug_info/names.hpp"
#include "debug_info/source_lines.hpp"

namespace cachewalk::debug_info {

using TypeNumber = std::uint32_t;  // from 1; 0 is void

struct Member {
  std::string_view name;
  std::uint64_t offset = 0;
  TypeNumber type = 0;
  std::uint64_t bit_offset = 0;  // 0 to 7
  std::uint64_t bit_width = 0;
};

struct EnumValue {
  std::string_view name;
  std::int64_t number = 0;
};

struct TypeLayout {
  std::string_view kind;  // as docs/contributing/formats.md names them
  std::string name;
  std::uint64_t size = 0;
  TypeNumber element = 0;
  std::string family;
  std::vector<Member> members;
  std::vector<TypeNumber> arguments;
  std::vector<EnumValue> values;
};

std::string_view kind_of_base_type(const Entry& type);

class Types {
 public:
  Types(const Dwarf& dwarf, Names& names, SourceFiles& files)
      : dwarf_(dwarf), names_(names), files_(files) {}

  TypeNumber number_of(const Entry* type);
  bool is_integer(TypeNumber type) const;
  // The program's own classes that have bases. It may hold one only through a pointer to a base.
  void add_derived_classes();
  // Adds the members of the classes that are numbered so far, and the types of those.
  const std::deque<TypeLayout>& complete();

 private:
  TypeNumber describe(const Entry& type);
  TypeNumber describe_array(const Entry& array);
  TypeNumber describe_enum(const Entry& type);
  TypeNumber describe_record(const Entry& record);
  TypeNumber add(TypeLayout layout, const std::string& distinction = "");
  std::string identity_of(const Entry& type);
  const Entry* definition_of(const Entry& declaration);
  std::vector<Member> members_of(const Entry& record);

  const Dwarf& dwarf_;
  Names& names_;
  SourceFiles& files_;
  std::deque<TypeLayout> layouts_;
  std::unordered_map<const Entry*, TypeNumber> by_entry_;
  std::unordered_map<std::string, TypeNumber> by_key_;
  std::unordered_map<std::string, int> namesakes_;
  std::unordered_multimap<std::string_view, const Entry*> definitions_;
  std::deque<std::pair<TypeNumber, const Entry*>> unopened_;
};

}  // namespace cachewalk::debug_info
