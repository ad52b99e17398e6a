// The scene's types, and a read-only look at its colony for captions and drawing.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "memory/step_filter.hpp"
#include "structures/pools/colony.hpp"
#include "structures/pools/pinned_vector.hpp"

namespace cachewalk {
namespace colony_scene {

// A whole number is itself. A word is its hash, moved below the numbers: a string id.
using Value = std::int64_t;
inline constexpr Value lowest_number = -(Value{1} << 62);
using Words = std::map<Value, std::string>;

// The vector takes steps and lies in the same heap, but the cache's figures are the colony's alone.
using VectorProbe = Filtered<ArenaProbe, every_step>;
using TracedColony = Colony<Value, TracingProbe>;
using Block = ColonyBlock<Value>;
using Slot = ColonySlot<Value>;
using Place = ColonyPlace<Value>;

inline Value& value_at(Place place) { return place.block->slots[place.index].value; }

struct Pin {
  Place place;
  PinnedVector<Value, VectorProbe> vector;
};

enum class SlotUse : std::uint8_t { live, links, erased, unused };

struct ColonyView {
  const TracedColony& colony;
  const Words& words;
  const std::optional<Pin>& pin;
  bool jumps;      // the skip field counts jumps, and is not boolean
  bool backwards;  // the latest iteration's direction
  Value subject;   // of the current unit
  std::size_t visited;
  std::uint64_t reads;  // of the skip field, in the latest iteration

  [[nodiscard]] std::string name(Value value) const {
    const auto word = words.find(value);
    return word == words.end() ? cat(value) : word->second;
  }
  [[nodiscard]] SlotUse use(const Block& block, std::uint32_t i) const {
    if (i >= block.used) return SlotUse::unused;
    if (block.skip[i] == 0) return SlotUse::live;
    return !jumps || i == 0 || block.skip[i - 1] == 0 ? SlotUse::links : SlotUse::erased;
  }
};

// What a step is about. Most give a block and a slot, then the runs to the left and the right.
struct Action {
  explicit Action(const Step& step);

  const Block* block = nullptr;
  std::optional<std::uint32_t> slot;
  bool iterating = false;
};

std::string caption_of(const ColonyView& view, const Step& step);
void draw_colony(Canvas& canvas, const ColonyView& view, const Step& step);

inline constexpr Role value_role = Role::field0;
inline constexpr Role skip_role = Role::field2;
inline constexpr Role link_role = Role::field3;
inline constexpr Role vector_role = Role::field7;

Description describe_scene(std::vector<OpForm> ops);

}  // namespace colony_scene

inline Type describe(Of<colony_scene::Slot> /*type*/) {
  using colony_scene::Slot;
  return {"Slot", sizeof(Slot), {CACHEWALK_FIELD(Slot, value)}};
}

// What an erased slot holds when it is the first of its run.
inline Type describe(Of<RunLinks> /*type*/) {
  return {"Slot",
          sizeof(colony_scene::Slot),
          {field_of<SlotIndex>("links.previous", offsetof(RunLinks, previous)),
           field_of<SlotIndex>("links.next", offsetof(RunLinks, next))}};
}

inline Type describe(Of<colony_scene::Block> /*type*/) {
  using colony_scene::Block;
  return {"Block",
          sizeof(Block),
          {field_of<void*>("slots pointer", offsetof(Block, slots)),
           field_of<void*>("skip pointer", offsetof(Block, skip)), CACHEWALK_FIELD(Block, next),
           CACHEWALK_FIELD(Block, previous), CACHEWALK_FIELD(Block, next_holed),
           CACHEWALK_FIELD(Block, previous_holed), CACHEWALK_FIELD(Block, number),
           CACHEWALK_FIELD(Block, capacity), CACHEWALK_FIELD(Block, used),
           CACHEWALK_FIELD(Block, size), CACHEWALK_FIELD(Block, free_run)}};
}

}  // namespace cachewalk
