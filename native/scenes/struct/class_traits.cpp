#include "scenes/struct/class_traits.hpp"

#include <algorithm>

namespace cachewalk::struct_scene {
namespace {

void take_from(Declaration& whole, const Declaration& part) {
  whole.holds_empty |= part.holds_empty;
  whole.uses_library |= part.uses_library;
  whole.pod &= part.pod;
  whole.trivial &= part.trivial;
  whole.standard_layout &= part.standard_layout;
  whole.depth = std::max(whole.depth, part.depth + 1);
  if (whole.doubt.empty()) whole.doubt = part.doubt;
}

void add_base(Declaration& whole, const Declaration& base) {
  whole.pod = false;
  whole.dynamic |= base.dynamic;
  whole.empty &= base.empty;
  if (whole.has_fields && base.has_fields) whole.standard_layout = false;
  whole.has_fields |= base.has_fields;
}

// `first` is the class's first field that has a name.
void add_field(Declaration& whole, const Described& field, const Described& first) {
  if (field.access != "public" || field.initialised || field.is_reference) whole.pod = false;
  if (field.initialised) whole.trivial = false;
  if (field.access != first.access || field.is_reference) whole.standard_layout = false;
  if (!field.member.may_overlap || !field.member.record->empty) whole.empty = false;
  if (&field != &first) return;
  const auto is_its_type = [&field](const Described& part) {
    return part.member.kind == Member::Kind::base && part.declaration == field.declaration;
  };
  if (whole.has_fields || std::ranges::any_of(whole.parts, is_its_type)) {
    whole.standard_layout = false;
  }
  whole.has_fields = true;
}

}  // namespace

void derive_traits(Declaration& declaration, Methods methods, Target target) {
  declaration.empty = true;
  declaration.pod = methods.plain;
  declaration.trivial = methods.trivial;
  const Described* first = nullptr;
  for (const Described& part : declaration.parts) {
    if (part.declaration != nullptr) take_from(declaration, *part.declaration);
    if (part.member.kind == Member::Kind::base) {
      add_base(declaration, *part.declaration);
    } else if (part.member.named) {
      if (first == nullptr) first = &part;
      add_field(declaration, part, *first);
    } else if (part.member.width > 0) {
      declaration.empty = false;
    }
  }
  if (methods.any_virtual && !declaration.dynamic) {
    declaration.parts.insert(declaration.parts.begin(), vptr_of(target == Target::wasm32 ? 4 : 8));
    declaration.dynamic = true;
    declaration.empty = declaration.pod = declaration.trivial = declaration.standard_layout = false;
  }
  declaration.holds_empty |= declaration.empty;
  // The two differ in which edition of C++ they take "plain old data" from.
  declaration.keeps_tail = target == Target::wasm32
                               ? declaration.trivial && declaration.standard_layout
                               : declaration.pod;
  for (const Described& part : declaration.parts) declaration.members.push_back(part.member);
}

}  // namespace cachewalk::struct_scene
