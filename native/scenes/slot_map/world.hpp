// The slot map, the registry over it, and the references that a game keeps into it.
#pragma once

#include <array>
#include <optional>

#include "engine/words.hpp"
#include "panes/scene.hpp"
#include "structures/pools/resource_registry.hpp"

namespace cachewalk::slot_scene {

using Probe = TracingProbe;
using Pool = SlotMap<Resource, Probe>;
using Slot = Pool::Slot;
using Registry = ResourceRegistry<Probe>;
using Entry = Registry::Table::Entry;

constexpr Role object_role = Role::field0;
constexpr Role version_role = Role::field2;
constexpr Role free_role = Role::field3;
constexpr Role index_role = Role::field1;
constexpr Role key_role = Role::field4;

enum class Purpose : std::uint8_t { insert, get, erase, acquire, find, release };
// What following a reference would come to.
enum class Finding : std::uint8_t { valid, caught, wrong_object, free_slot };

struct Reference {
  NoteString name;  // of the object that it was made for
  Handle handle;
  std::uint32_t last_use = 0;  // 0 if only the registry has had to do with it
};

struct World {
  Pool pool;
  std::optional<Registry> registry;  // from its first use
  NoteVector<Reference> references;
  bool versioned = true;  // or else a reference is a bare index
  Purpose purpose = Purpose::insert;
  std::array<char, longest_word + 1> subject{};  // the name that the unit is about

  [[nodiscard]] Finding finding(const Reference& reference) const {
    const Slot& slot = pool.peek(reference.handle.index);
    if (versioned && (!slot.live() || slot.version != reference.handle.version)) {
      return Finding::caught;
    }
    if (!slot.live()) return Finding::free_slot;
    return reference.name == slot.object.name ? Finding::valid : Finding::wrong_object;
  }
  // Whether the slot holds the object that the unit is about.
  [[nodiscard]] bool holds_subject(const Slot& slot) const {
    return slot.live() && std::string_view(slot.object.name) == subject.data();
  }
  [[nodiscard]] bool on_registry() const { return purpose >= Purpose::acquire; }
};

// The table's steps begin with a key, and the pool's with a slot's index.
inline bool is_pool_step(const Step& step) {
  return step.is_any({"add-page", "take-slot", "stale", "resolve", "bare-index", "retire",
                      "free-slot", "share", "unshare"});
}

std::string caption_of(const World& world, const Step& step);
void draw_world(Canvas& canvas, const World& world, const Step& step);

Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::slot_scene
