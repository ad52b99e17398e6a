#include "objects/collection.hpp"

#include <algorithm>

#include "objects/matrix_exhibit.hpp"
#include "objects/table_exhibit.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t most_exhibits = 96;
constexpr std::uint32_t most_hops = 5;
constexpr std::size_t longest_trail = 24;
constexpr std::uint32_t most_pointers_sampled = 256;
constexpr std::uint32_t longest_text_row = 200;

bool ends_in_open_array(const Type& type) {
  return !type.fields.empty() && type.fields.back().type != nullptr &&
         type.fields.back().type->kind == TypeKind::array && type.fields.back().type->size == 0;
}

}  // namespace

bool Collection::is_full() const { return exhibits_.size() >= most_exhibits; }

bool Collection::is_freed(std::uint64_t address) const {
  const std::optional<Block> block = viewing_.world.block_at(address);
  return block && block->is_freed;
}

// As the memory pane names plain values.
std::string Collection::colour_name_at(std::uint64_t address, const std::string& name) const {
  const std::optional<Block> block = viewing_.world.block_at(address);
  if (!block) return name;
  return *block->name != '\0' ? block->name : block->type != nullptr ? block->type->name : "block";
}

void Collection::find_trail(Exhibit& exhibit) const {
  exhibit.trail.clear();
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  for (std::size_t i = 0; i < trail.size() && exhibit.trail.size() < longest_trail; ++i) {
    if (viewing_.claims.at(trail[i]) == &exhibit) exhibit.trail.push_back(trail[i]);
  }
}

Exhibit* Collection::adopt(std::unique_ptr<Exhibit> made, const std::string& name,
                           const Origin& origin) {
  Exhibit& exhibit = *exhibits_.emplace_back(std::move(made));
  exhibit.name = name;
  exhibit.order = origin.order;
  exhibit.is_near = origin.is_near;
  exhibit.identity = blend(origin.identity, hash_text(name));
  exhibit.is_minor = origin.hops > 0 && name.find('[') != std::string::npos;
  return &exhibit;
}

void Collection::open_insides(Exhibit& exhibit, Origin origin) {
  if (++origin.hops > most_hops || exhibit.is_freed) return;
  find_trail(exhibit);
  for (const auto& [name, value] : exhibit.insides()) {
    if (value.type == nullptr || value.bytes == nullptr) continue;
    // A text in a cell says all there is to say.
    if (text_in(viewing_.world, value, 1) && name.find('[') != std::string::npos) continue;
    leaf_kind(*value.type) == LeafKind::pointer ? follow(value, name, origin)
                                                : open(value, name, origin);
  }
}

bool Collection::has_rows(const Series& series) const {
  const Type& type = *series.type;
  if (series.count == 0) return false;
  if (leaf_kind(type) == LeafKind::nested) {
    const Container first(viewing_.world, series.at(viewing_.world, 0));
    return first && !first.is_map() && first.element_type() != nullptr;
  }
  if (leaf_kind(type) != LeafKind::text || series.count < 3) return false;
  // Texts that are all as long, and not words of different lengths, are a board or a maze.
  const auto length = [&](std::uint32_t index) {
    return text_in(viewing_.world, series.at(viewing_.world, index), longest_text_row)
        .value_or("")
        .size();
  };
  if (type.kind == TypeKind::array) {
    return length(0) == length(1) || length(0) == type.size || type.size <= 4;
  }
  for (std::uint32_t index = 1; index < std::min(series.count, 16U); ++index) {
    if (length(index) != length(0)) return false;
  }
  return length(0) >= 4;
}

bool Collection::heads_chains(const std::vector<Value>& heads, const Link& next) const {
  return std::ranges::none_of(heads, [&](const Value& head) {
    const std::uint64_t second = target_of(viewing_.world, leaf_in(head, next.leaf)).address;
    return viewing_.claims.at(head.address) != nullptr ||
           std::ranges::count(heads, second, &Value::address) > 0;
  });
}

// Of an array of pointers, what they lead to decides the shape. Null for a plain table.
Exhibit* Collection::show_pointers(const Series& series, const std::string& name,
                                   const Origin& origin) {
  const World& world = viewing_.world;
  const Type* const type = target_type_of(*series.type);
  const LibraryKind kind = library_kind(*series.type);
  if (type == nullptr || type->size == 0 || is_character(*type) || series.count == 0 ||
      kind == LibraryKind::iterator || kind == LibraryKind::weak_ptr) {
    return nullptr;
  }
  std::vector<Value> targets;
  bool are_own = true;  // they lead to blocks that nothing else shows
  bool are_rows = leaf_kind(*type) == LeafKind::plain && kind == LibraryKind::none;
  for (std::uint32_t index = 0; index < std::min(series.count, most_pointers_sampled); ++index) {
    const Value target = target_of(world, series.at(world, index));
    if (target.bytes == nullptr) continue;
    targets.push_back(target);
    const std::optional<Block> block = world.block_at(target.address);
    are_own = are_own && block && viewing_.claims.at(target.address) == nullptr;
    are_rows =
        are_rows || (block && block->size >= 2 * type->size && block->address == target.address &&
                     (block->type == type || leaf_kind(*type) == LeafKind::plain));
  }
  const std::string colour =
      colour_name_at(targets.empty() ? series.address : targets[0].address, name);
  if (const NodeKind& node = kinds_.of(*type); node.is_node()) {
    const Link* const next = node.only_link();
    if (next == nullptr || !series.listed.empty() || !heads_chains(targets, *next)) return nullptr;
    return adopt(make_matrix(viewing_, {series, colour, next->leaf}), name, origin);
  }
  if (!are_own) return nullptr;
  if (are_rows && series.listed.empty())
    return adopt(make_matrix(viewing_, {series, colour}), name, origin);
  if (targets.empty()) return nullptr;
  return adopt(make_table(viewing_, {.series = series, .colour_name = colour, .is_indirect = true}),
               name, origin);
}

Exhibit* Collection::show(const Series& series, const std::string& name, const Origin& origin) {
  const World& world = viewing_.world;
  const bool is_gone = series.listed.empty() && is_freed(series.address);
  const bool points = leaf_kind(*series.type) == LeafKind::pointer && !is_gone;
  Exhibit* exhibit = points ? show_pointers(series, name, origin) : nullptr;
  const std::string colour = colour_name_at(series.address_of(0), name);
  if (exhibit == nullptr && !is_gone && series.listed.empty() && has_rows(series)) {
    exhibit = adopt(make_matrix(viewing_, {series, colour, {}, series.notation}), name, origin);
  }
  if (exhibit == nullptr) {
    exhibit = adopt(make_table(viewing_, {series, colour}), name, origin);
    for (std::uint32_t index = 0; points && index < std::min(series.count, most_pointers_sampled);
         ++index) {
      enter(target_of(world, series.at(world, index)), origin);
    }
  }
  exhibit->is_freed = is_gone;
  open_insides(*exhibit, origin);
  return exhibit;
}

Exhibit* Collection::list(Series series, const std::string& name, const Origin& origin) {
  const bool is_single = series.count == 1;
  const bool is_gone = is_freed(series.address_of(0));
  const std::string colour = colour_name_at(series.address_of(0), name);
  Exhibit* const exhibit =
      adopt(make_table(viewing_, {std::move(series), colour, !is_single, is_single}), name, origin);
  exhibit->is_freed = is_gone;
  open_insides(*exhibit, origin);
  return exhibit;
}

Exhibit* Collection::open(const Value& value, const std::string& name, const Origin& origin) {
  if (value.address == 0 || value.bytes == nullptr || is_full()) return nullptr;
  if (const auto known = opened.find({value.address, value.type}); known != opened.end())
    return known->second;
  const Type& type = *value.type;
  Exhibit* exhibit = show_directed(value, name, origin);
  std::string summary;
  if (exhibit != nullptr) {
    if (type.kind == TypeKind::record) summary = container_summary(viewing_.world, value);
  } else if (type.kind == TypeKind::array && type.size == 0) {
    const std::optional<Block> block = viewing_.world.block_at(value.address);
    if (!block || type.element->size == 0) return nullptr;
    const auto bytes = static_cast<std::uint32_t>(block->address + block->size - value.address);
    exhibit = show({type.element, value.address, bytes / type.element->size}, name, origin);
  } else {
    const Container container(viewing_.world, value);
    if (!container.is_sound() || container.element_type() == nullptr ||
        container.element_type()->size == 0)
      return nullptr;
    exhibit = show_container(container, name, origin, value.notation);
    if (container.kind() != LibraryKind::array) summary = container_summary(viewing_.world, value);
    if (container.is_short()) summary += ", in its small buffer";
  }
  if (exhibit == nullptr) return nullptr;
  if (!viewing_.options.internals) summary = summary.substr(0, summary.find(" ·"));
  const std::string type_name = escaped(type.name, 38);
  exhibit->detail = cat(type_name, summary.empty() ? "" : " · ", summary,
                        exhibit->detail.empty() ? "" : " · ", exhibit->detail);
  if (value.drawing != nullptr && !value.drawing->title.empty()) {
    exhibit->detail = value.drawing->title;
  }
  exhibit->is_minor |= leaf_kind(type) == LeafKind::text && !exhibit->is_directed;
  return opened[{value.address, value.type}] = exhibit;
}

NodeExhibit* Collection::enter(const Value& object, const Origin& origin) {
  if (object.type == nullptr || object.type->kind != TypeKind::record ||
      is_library_node(library_kind(*object.type)))
    return nullptr;
  const Value node = NodeGraph::node_at(viewing_, object);
  if (node.type == nullptr) return nullptr;
  const NodeKind& kind = kinds_.of(*node.type);
  const auto known = families_.find(kind.family);
  NodeExhibit* exhibit = known != families_.end() ? known->second : nullptr;
  if (exhibit != nullptr) {
    exhibit->is_near |= origin.is_near;
    return exhibit->graph.enter(node, origin.order) != no_node ? exhibit : nullptr;
  }
  if (!kind.is_node()) return nullptr;
  auto made = std::make_unique<NodeExhibit>(viewing_, kinds_);
  exhibit = made.get();
  if (exhibit->graph.enter(node, origin.order) == no_node) return nullptr;
  // It has the same ids whichever variable leads to it.
  adopt(std::move(made), escaped(kind.family->name, 30), {origin.order, 0, origin.is_near});
  graphs_.push_back(exhibit);
  return families_[kind.family] = exhibit;
}

Exhibit* Collection::follow(const Value& pointer, const std::string& name, const Origin& origin) {
  const Value target = target_of(viewing_.world, pointer);
  if (target.address == 0) return nullptr;
  if (library_kind(*pointer.type) == LibraryKind::weak_ptr &&
      Container(viewing_.world, pointer).size() == 0) {
    return nullptr;
  }
  const bool is_shaped = pointer.drawing != nullptr && pointer.drawing->shapes_an_array();
  if (is_shaped && viewing_.claims.at(target.address) == nullptr) {
    const Value whole = directed(referent(viewing_.world, pointer), pointer.drawing);
    if (Exhibit* const shape = open(whole, name, origin)) return shape;
  }
  if (Exhibit* const nodes = enter(target, origin)) return nodes;
  if (Exhibit* const known = viewing_.claims.at(target.address)) return known;
  const std::optional<Block> block = viewing_.world.block_at(target.address);
  // A reference may be all that leads to a temporary, or to what the optimiser left without a name.
  if (!block && is_reference(*pointer.type) && viewing_.variable_at(target.address) == nullptr &&
      target.type != nullptr && leaf_kind(*target.type) == LeafKind::nested) {
    return open(target, name, origin);
  }
  // What the library made before any line ran, such as argv, is left to its pointer's cell.
  if (!block || (block->line == 0 && !viewing_.options.has_only_blocks)) return nullptr;
  // What a freed block held is known from the pointer that still leads to its start.
  if (block->is_freed && target.address == block->address && target.type != nullptr &&
      target.type->size > 0 && block->size % target.type->size == 0) {
    types.try_emplace(block->address, target.type);
  }
  return open_block(*block, name, origin);
}

Exhibit* Collection::open_block(const Block& block, const std::string& name, const Origin& origin) {
  if (is_full() || block.bytes == nullptr) return nullptr;
  const auto found = types.find(block.address);
  const Type* type = block.type != nullptr  ? block.type
                     : found != types.end() ? found->second
                                            : nullptr;
  if (type != nullptr && (type->size == 0 || type->size > block.size)) type = nullptr;
  Series series{type != nullptr ? type : &scalar_type(TypeKind::raw, 1), block.address};
  series.count = ends_in_open_array(*series.type) ? 1 : block.size / series.type->size;
  Value first{series.type, block.address, block.bytes};
  std::string more;
  if (library_kind(*series.type) == LibraryKind::control && member(first, "value").type) {
    more = cat(" · ", counted(integer_of(member(first, "owners")) + 1, "owner"));
    first = member(first, "value");
    series = {first.type, first.address, 1};
  } else if (std::string_view(series.type->name).ends_with(']') && member(first, "count").type) {
    first = member(first, "elements");
    series = {first.type->element, first.address, length_of(*first.type)};
    first.type = series.type;
  }
  const bool is_alone = series.count == 1;
  if (is_alone && !block.is_freed && leaf_kind(*series.type) >= LeafKind::text &&
      first.type->kind == TypeKind::record && Container(viewing_.world, first) &&
      !Container(viewing_.world, first).is_single()) {
    Exhibit* const inner = open(first, "*" + name, origin);
    if (inner != nullptr) viewing_.claims.add(block.address, block.size, *inner);
    return inner;
  }
  if (NodeExhibit* const nodes = is_alone ? enter(first, origin) : nullptr) return nodes;
  Exhibit* const exhibit = is_alone ? list(series, name, origin) : show(series, name, origin);
  if (series.address != block.address)
    viewing_.claims.add(block.address, series.address - block.address, *exhibit);
  const std::string what = escaped(series.type->name, 30);
  exhibit->detail = type == nullptr ? cat(counted(block.size, "byte"), " of unknown type")
                    : is_alone      ? cat(what, what.empty() ? "" : ", ", byte_size(block.size))
                                    : cat(grouped(series.count), " × ",
                                          what.empty() ? byte_size(series.type->size)
                                                       : cat(what, ", ", byte_size(block.size)));
  exhibit->detail += more;
  if (block.is_freed)
    exhibit->alert = cat("freed", block.freed_line != 0 ? cat(" at line ", block.freed_line) : "");
  return exhibit;
}

std::vector<Exhibit*> Collection::finish() {
  // Opening one may add others.
  for (std::size_t next = 0; next < graphs_.size(); ++next) {
    NodeExhibit& each = *graphs_[next];
    each.graph.follow_trail();
    open_insides(each, {each.order, each.identity, each.is_near, 1});
  }
  for (const auto& exhibit : exhibits_) exhibit->trail.clear();
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  for (std::size_t i = 0; i < trail.size(); ++i) {
    Exhibit* const exhibit = viewing_.claims.at(trail[i]);
    if (exhibit == nullptr || exhibit->trail.size() == longest_trail) continue;
    exhibit->trail.push_back(trail[i]);
    exhibit->rank = std::min(exhibit->rank, i);
    exhibit->outermost().rank = std::min(exhibit->outermost().rank, i);
  }
  std::vector<Exhibit*> all;
  for (const auto& exhibit : exhibits_) {
    exhibit->settle();
    if (exhibit->whole != nullptr) continue;
    all.insert(std::ranges::upper_bound(all, exhibit->order, {}, &Exhibit::order), exhibit.get());
  }
  return all;
}

}  // namespace cachewalk::picture
