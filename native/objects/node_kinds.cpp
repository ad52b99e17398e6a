#include "objects/node_kinds.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

// Its first base class, that one's first, and so on; null at the end.
const Type* first_base_of(const Type& type) {
  for (const Field& field : type.fields) {
    const bool is_base = *field.name == '\0' && field.offset == 0 && field.type != nullptr &&
                         field.type->kind == TypeKind::record && *field.type->name != '\0';
    if (is_base && library_kind(*field.type) == LibraryKind::none) return field.type;
  }
  return nullptr;
}

bool is_a(const Type& type, const Type* base) {
  const Type* each = &type;
  for (int depth = 0; each != nullptr && each != base && depth < deepest_type; ++depth) {
    each = first_base_of(*each);
  }
  return each != nullptr && each == base;
}

bool has_back_name(const Leaf& leaf) {
  constexpr std::array<std::string_view, 9> names{"prev", "previous", "parent", "par",        "up",
                                                  "back", "pred",     "father", "predecessor"};
  const std::string whole = lower_case(leaf.name);
  std::string_view name = whole;
  name.remove_prefix(name.find_last_of('.') + 1);
  if (name.starts_with("m_")) name.remove_prefix(2);
  while (name.starts_with('_')) name.remove_prefix(1);
  while (name.ends_with('_')) name.remove_suffix(1);
  return std::ranges::count(names, name) > 0 || name.find("prev") != std::string_view::npos ||
         name.find("parent") != std::string_view::npos;
}

// What an array or a container holds, from its type alone.
const Type* held_by(const Type& type) {
  if (type.kind == TypeKind::array) return type.element;
  const LibraryKind kind = library_kind(type);
  if (kind == LibraryKind::array && !type.fields.empty()) return type.fields[0].type->element;
  if (kind == LibraryKind::vector) return member({&type}, "begin").type->element;
  const Value first = member({&type}, "first");
  if (first.type == nullptr || first.type->element == nullptr) return nullptr;
  return item_of({first.type->element}).value.type;
}

}  // namespace

const Link* NodeKind::only_link() const {
  const auto is_forward = [](const Link& link) { return !link.is_back; };
  if (std::ranges::count_if(links, is_forward) != 1) return nullptr;
  const Link& link = *std::ranges::find_if(links, is_forward);
  return link.is_many ? nullptr : &link;
}

std::vector<const Type*> NodeKinds::targets_of(const Leaf& leaf) const {
  if (leaf.kind == LeafKind::pointer) return {target_type_of(*leaf.field.type)};
  const Type* const held = leaf.kind == LeafKind::nested ? held_by(*leaf.field.type) : nullptr;
  if (held == nullptr) return {};
  std::vector<const Type*> targets{held};
  for (const Leaf& part : leaves_of(*held, "", options_)) {
    if (part.kind == LeafKind::pointer) targets.push_back(target_type_of(*part.field.type));
  }
  return targets;
}

bool NodeKinds::leads_to(const Type& from, const Type& to) const {
  return std::ranges::any_of(leaves_of(from, "", options_, true), [&](const Leaf& leaf) {
    return std::ranges::any_of(targets_of(leaf), [&](const Type* each) { return is_a(to, each); });
  });
}

std::optional<Leaf> NodeKinds::link_in(const Type& element, const Type& node) const {
  if (is_a(node, &element)) return Leaf{"", {"", 0, &element}, Role::none, LeafKind::record};
  for (const Leaf& leaf : leaves_of(element, "", options_)) {
    if (leaf.kind == LeafKind::pointer && is_a(node, target_type_of(*leaf.field.type))) return leaf;
  }
  return std::nullopt;
}

NodeKind& NodeKinds::of(const Type& type) {
  const auto [place, is_new] = kinds_.try_emplace(&type);
  NodeKind& kind = place->second;
  if (!is_new) return kind;
  kind.family = &type;
  if (leaf_kind(type) != LeafKind::record) return kind;
  const bool is_library = is_library_node(library_kind(type));
  const bool points_to_itself = leads_to(type, type);
  // Of a class with a vptr and no links, such as an expression's leaf.
  for (int depth = 0; is_polymorphic(type) && first_base_of(*kind.family) && depth < 8; ++depth) {
    kind.family = first_base_of(*kind.family);
  }
  for (const Leaf& leaf : leaves_of(type, "", options_, true)) {
    const Type* kin = nullptr;
    for (const Type* const target : targets_of(leaf)) {
      if (target == nullptr || target->kind != TypeKind::record) continue;
      // Two types may lead to each other, as an owner and its pet do.
      const bool is_mutual = !points_to_itself && leaf.kind == LeafKind::pointer &&
                             leads_to(*target, type) && !leads_to(*target, *target);
      if (is_a(type, target) || is_mutual) kin = target;
    }
    if (kin == nullptr || (is_library && leaf.name.starts_with("value"))) {
      kind.data.push_back(leaf);
      continue;
    }
    kind.family = is_a(type, kin) ? kin : std::min(kind.family, kin, std::less<>());
    const bool is_weak = library_kind(*leaf.field.type) == LibraryKind::weak_ptr;
    const bool is_many = leaf.kind == LeafKind::nested;
    kind.links.push_back({leaf, is_many, !is_many && (is_weak || has_back_name(leaf))});
  }
  // Back links alone, as in a disjoint set or a stack, are the way forward.
  if (std::ranges::all_of(kind.links, &Link::is_back) && kind.is_node()) {
    kind.links[0].is_back = false;
  }
  return kind;
}

}  // namespace cachewalk::picture
