#include "objects/survey.hpp"

#include <algorithm>

#include "objects/part_names.hpp"
#include "objects/reach.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::uint32_t outer_frames_read = 4;
constexpr std::uint32_t inner_frames_read = 20;
constexpr std::uint32_t most_frames_reached = 48;
constexpr std::size_t most_variables_of_frame = 200;
constexpr std::size_t most_fields_of_variable = 16;
constexpr std::uint32_t reach_budget = 12'000;
constexpr std::size_t most_blocks_listed = 2000;
constexpr std::size_t most_loose_arrays = 12;
constexpr std::uint32_t last_order = ~0U - 1;

// Whether the struct that has this field has a container too.
bool has_containers(const FrameRows& frame, const Row& field) {
  const std::string_view variable =
      std::string_view(field.path).substr(0, field.path.find('.') + 1);
  return std::ranges::any_of(frame.rows, [&](const Row& row) {
    return row.kind == Row::Kind::owner && row.is_field && row.path.starts_with(variable);
  });
}

}  // namespace

Survey::Survey(Viewing& viewing) : viewing_(viewing), collection_(viewing) {
  if (viewing.options.has_only_blocks) {
    add_named_blocks();
  } else {
    find_owners();
    read_frames();
    follow_rows(false);
    follow_rows(true);
    add_unreached();
    add_fault();
    leave_room_for_tags();
  }
  exhibits = collection_.finish();
}

void Survey::find_owners() {
  const World& world = viewing_.world;
  if (world.live_blocks() == 0) return;
  const std::uint32_t spent = reach_blocks(world, reach_budget, [this](const Reached& reached) {
    if (reached.block.line == 0) return;
    owners_[reached.block.address] = {reached.owner.declaration, reached.depth};
    if (reached.block.type == nullptr && reached.type != nullptr)
      collection_.types[reached.block.address] = reached.type;
  });
  // One variable may have used up its share, which is at least half of the whole.
  reaches_all_ = spent < reach_budget / 2 && world.depth() <= most_frames_reached;
}

void Survey::read_frames() {
  const World& world = viewing_.world;
  const auto add = [this](FrameRows frame, const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) {
      const bool is_written =
          variable.value.type &&
          viewing_.world.was_written(variable.value.address, variable.value.type->size);
      if (frame.rows.size() < most_variables_of_frame || is_written) add_rows(frame, variable);
    }
    if (frame.depth > 0 || !frame.rows.empty()) frames.push_back(std::move(frame));
  };
  add({"globals"}, world.globals());
  for (std::uint32_t depth = 1; depth <= world.depth(); ++depth) {
    if (depth > outer_frames_read && world.depth() - depth >= inner_frames_read) {
      depth = world.depth() - inner_frames_read + 1;
    }
    const Frame frame = world.frame(depth);
    add({escaped(frame.function, 60), frame.line, depth}, frame.variables);
  }
}

void Survey::add_rows(FrameRows& frame, const Variable& variable) {
  const Drawings* const drawings = viewing_.options.drawings;
  const Drawing* const drawing = drawings != nullptr ? drawings->of(variable.declaration) : nullptr;
  const Value value = directed(variable.value, drawing);
  if (value.type == nullptr || (drawing != nullptr && drawing->is_hidden)) return;
  const std::string name = escaped(variable.name, 40);
  const std::vector<Leaf> leaves = leaves_of(*value.type, variable.name, viewing_.options);
  Row row{name,
          name,
          value,
          Row::Kind::value,
          leaves[0].role,
          false,
          blend(frame.depth, variable.declaration)};
  const auto kind_of = [](LeafKind kind) {
    if (kind == LeafKind::pointer) return Row::Kind::pointer;
    return kind == LeafKind::plain ? Row::Kind::value : Row::Kind::owner;
  };
  const auto add = [&](Row each) {
    const Drawing* const own = each.value.drawing;
    if (each.kind == Row::Kind::value && own != nullptr && own->shapes_an_array())
      each.kind = Row::Kind::owner;
    if (each.kind != Row::Kind::title)
      each.mark = viewing_.marks.at(each.value.address, each.value.type->size);
    declarations_[each.identity] = variable.declaration;
    frame.rows.push_back(std::move(each));
  };
  if (value.bytes == nullptr || !variable.is_set) {
    row.kind = variable.is_set ? Row::Kind::absent : Row::Kind::unset;
    if (variable.is_set && leaf_kind(*value.type) != LeafKind::plain) reaches_all_ = false;
    if (value.address != 0) viewing_.variables[value.address] = {name, value};
    return add(row);
  }
  if (value.address != 0) viewing_.variables[value.address] = {name, value};
  const LeafKind kind = leaf_kind(*value.type);
  if (kind != LeafKind::record || leaves[0].field.type == value.type) {
    if (kind != LeafKind::record) row.kind = kind_of(kind);
    return add(row);
  }
  if (collection_.is_node(*value.type) && value.address != 0) {
    row.kind = Row::Kind::owner;
    return add(row);
  }
  row.kind = Row::Kind::title;
  add(row);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Leaf& leaf = leaves[i];
    const Value field = leaf_in(value, leaf);
    if (field.type == nullptr) continue;
    const bool matters = leaf.kind >= LeafKind::pointer || viewing_.marks.of(field).written;
    if (i >= most_fields_of_variable && !matters) continue;
    // A text in a struct is only a value.
    add({leaf.name, cat(name, leaf.name.empty() ? "" : ".", leaf.name), field,
         leaf.kind == LeafKind::text ? Row::Kind::value : kind_of(leaf.kind), leaf.role, true,
         blend(row.identity, i + 1)});
  }
}

// A pointer to what another variable owns waits, so that the owner gives the shape and the name.
void Survey::follow_rows(bool borrowed) {
  std::uint32_t order = 0;
  for (FrameRows& frame : frames) {
    for (Row& row : frame.rows) {
      const Origin origin{++order, row.identity, frame.depth == viewing_.world.depth()};
      if (row.kind == Row::Kind::owner && !borrowed) {
        const bool is_node = leaf_kind(*row.value.type) == LeafKind::record;
        row.exhibit = is_node ? collection_.enter(row.value, origin)
                              : collection_.open(row.value, row.path, origin);
      }
      if (row.kind != Row::Kind::pointer) continue;
      const std::uint64_t target = target_of(viewing_.world, row.value).address;
      const std::optional<Block> block =
          target != 0 ? viewing_.world.block_at(target) : std::nullopt;
      const auto owner = block ? owners_.find(block->address) : owners_.end();
      // Of a struct's own pointers, some only point into its containers.
      const Type* const type = target_type_of(*row.value.type);
      const bool owns = owner != owners_.end() && owner->second.depth == frame.depth &&
                        owner->second.declaration == declarations_[row.identity] &&
                        (!row.is_field || (type != nullptr && collection_.is_node(*type)) ||
                         !has_containers(frame, row));
      const bool is_shaped = row.value.drawing != nullptr && row.value.drawing->shapes_an_array();
      if ((owns || is_shaped) == borrowed) continue;
      if (Exhibit* const exhibit = collection_.follow(row.value, row.path, origin)) {
        exhibit->outermost().is_near |= origin.is_near;
      }
      // A reference to a container brings that near too.
      const auto opened = collection_.opened.find({target, type});
      if (opened != collection_.opened.end()) opened->second->is_near |= origin.is_near;
    }
  }
}

void Survey::add_unreached() {
  const World& world = viewing_.world;
  const PictureOptions& options = viewing_.options;
  std::vector<Block> lost;
  for (const std::uint64_t address : options.leaked) {
    if (const std::optional<Block> block = world.block_at(address)) lost.push_back(*block);
  }
  if (world.depth() == 0 || options.is_selective() || !reaches_all_ ||
      world.live_blocks() <= owners_.size())
    return add_blocks(lost, true);
  std::size_t visited = 0;
  world.each_block([&](const Block& block) {
    // The library keeps some blocks for itself, and a container that has no name keeps its own.
    const bool is_users = block.type != nullptr && *part_name(*block.type) == '\0' &&
                          (*block.name != '\0' || block.type->kind == TypeKind::record);
    if (is_users && !owners_.contains(block.address) &&
        viewing_.claims.at(block.address) == nullptr)
      lost.push_back(block);
    return ++visited < reach_budget && lost.size() < most_blocks_listed;
  });
  // A line that has not ended may hold a block in a temporary, and so may a call's result.
  std::vector<Block> passing;
  std::erase_if(lost, [&](const Block& block) {
    const auto is_on_its_line = [&](const FrameRows& frame) {
      return frame.line == block.line && frame.depth < world.depth();
    };
    const bool is_passing = options.is_returning || std::ranges::any_of(frames, is_on_its_line);
    if (is_passing) passing.push_back(block);
    return is_passing;
  });
  add_blocks(lost, true);
  add_blocks(passing, false);
}

void Survey::add_named_blocks() {
  std::vector<Block> blocks;
  viewing_.world.each_block([&](const Block& block) {
    blocks.push_back(block);
    return blocks.size() < most_blocks_listed;
  });
  const std::uint64_t last = blocks.empty() ? 0 : blocks.back().address;
  for (const std::uint64_t address : viewing_.marks.trail()) {
    const std::optional<Block> block = viewing_.world.block_at(address);
    const auto later = std::span(blocks).subspan(std::min(blocks.size(), most_blocks_listed));
    if (!block || block->address <= last || later.size() == 64) continue;
    if (std::ranges::count(later, block->address, &Block::address) == 0) blocks.push_back(*block);
  }
  add_blocks(blocks, false);
}

// Objects that are alone in their blocks share a table with those of their name, type and line.
void Survey::add_blocks(const std::vector<Block>& unordered, bool are_lost) {
  std::vector<Block> blocks = unordered;
  std::ranges::make_heap(blocks, {}, &Block::serial);
  std::ranges::sort_heap(blocks, {}, &Block::serial);
  const bool are_named = viewing_.options.has_only_blocks;
  const std::span<const std::uint64_t> trail = viewing_.marks.trail();
  std::size_t arrays = 0;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    const Origin origin{are_named ? block->serial : last_order, block->serial};
    const bool is_alone = block->type != nullptr && block->type->size == block->size;
    Value object{block->type, block->address, block->bytes};
    const bool is_shared = is_alone && library_kind(*block->type) == LibraryKind::control;
    if (is_shared) object = member(object, "value");
    if (NodeExhibit* const nodes = is_alone ? collection_.enter(object, origin) : nullptr) {
      nodes->graph.nodes[nodes->graph.node_holding(object.address)].is_lost = are_lost;
      if (are_named && nodes->order == block->serial) nodes->name = escaped(block->name, 40);
      continue;
    }
    if (viewing_.claims.at(block->address) != nullptr || (is_shared && object.type == nullptr))
      continue;
    const bool is_in_use = !trail.empty() && trail[0] - block->address < block->size;
    if (++arrays > most_loose_arrays && !is_in_use) continue;
    Series like{block->type};
    for (auto other = block; other != blocks.end() && is_alone && !is_shared; ++other) {
      if (other->type == block->type && other->size == block->size && other->line == block->line &&
          std::string_view(other->name) == block->name &&
          viewing_.claims.at(other->address) == nullptr) {
        like.listed.push_back(other->address);
      }
    }
    like.count = static_cast<std::uint32_t>(like.listed.size());
    const std::string name = escaped(are_named     ? block->name
                                     : object.type ? object.type->name
                                                   : "block",
                                     40);
    Exhibit* const exhibit = like.count > 1 ? collection_.list(like, name, origin)
                                            : collection_.open_block(*block, name, origin);
    if (exhibit == nullptr) continue;
    if (like.count > 1)
      exhibit->detail = cat(counted(like.count, "block"), " of ", byte_size(block->size));
    if (!are_lost) continue;
    exhibit->alert = cat(viewing_.options.leaked.empty() ? "lost" : "never freed",
                         ", allocated at line ", block->line);
  }
}

void Survey::add_fault() {
  const PictureOptions& options = viewing_.options;
  const std::optional<Block> block =
      options.fault_block != 0 ? viewing_.world.block_at(options.fault_block) : std::nullopt;
  if (!block) return;
  Exhibit* exhibit = viewing_.claims.at(options.fault_address);
  if (exhibit == nullptr) exhibit = viewing_.claims.at(block->address);
  if (exhibit == nullptr) {
    exhibit =
        collection_.open_block(*block, *block->name != '\0' ? escaped(block->name, 40) : "block",
                               {last_order, block->serial});
  }
  if (exhibit == nullptr || block->line == 0) return;
  exhibit->outermost().alert =
      cat("allocated at line ", block->line,
          block->is_freed ? cat(", freed at line ", block->freed_line) : "");
}

// The first pointer to an exhibit needs no tag if that has its name.
void Survey::leave_room_for_tags() {
  for (const FrameRows& frame : frames) {
    for (const Row& row : frame.rows) {
      if (row.kind != Row::Kind::pointer) continue;
      const std::uint64_t target = target_of(viewing_.world, row.value).address;
      Exhibit* exhibit = viewing_.claims.at(target);
      if (exhibit == nullptr && target != 0 && !viewing_.variable_at(target))
        exhibit = viewing_.claims.at(target - 1);
      if (exhibit != nullptr && exhibit->name != row.path) exhibit->is_tagged = true;
    }
  }
}

}  // namespace cachewalk::picture
