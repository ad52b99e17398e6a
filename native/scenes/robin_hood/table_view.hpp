// A read-only look at whichever of the five tables is running, for captions and drawing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "draw/overview.hpp"
#include "draw/split.hpp"
#include "engine/description.hpp"
#include "memory/step.hpp"
#include "scenes/robin_hood/keys.hpp"
#include "structures/hashing/open_addressing.hpp"

namespace cachewalk::hash_scene {

enum class Probing : std::uint8_t { robin_hood, linear, quadratic, double_hashing, chained };
enum class Purpose : std::uint8_t { insert, find, erase };

// The order in which a flat table tries its slots.
inline Sequence sequence_of(Probing probing) {
  if (probing == Probing::quadratic) return Sequence::quadratic;
  return probing == Probing::double_hashing ? Sequence::double_hashing : Sequence::linear;
}

struct LengthSummary {
  std::size_t longest = 0;
  double mean = 0;
  double variance = 0;

  // `counts` says how many keys have each probe length.
  explicit LengthSummary(const std::vector<std::uint32_t>& counts) {
    if (counts.empty()) return;
    longest = counts.size() - 1;
    double keys = 0;
    double squares = 0;
    for (std::uint32_t length = 0; length <= longest; ++length) {
      const double count = counts[length];
      keys += count;
      mean += count * length;
      squares += count * length * length;
    }
    mean /= keys;
    variance = squares / keys - mean * mean;
  }
};

struct TableView {
  Probing probing = Probing::robin_hood;
  bool mixed = false;
  double max_load = 1;
  Purpose purpose = Purpose::insert;
  std::uint32_t size = 0;
  // One of these pairs is in use. The second of each is the old array during a rehash.
  std::span<const Entry> entries;
  std::span<const Entry> old_entries;
  std::uint32_t rehashed = 0;
  std::span<Node* const> heads;
  std::span<Node* const> old_heads;

  [[nodiscard]] bool chained() const { return probing == Probing::chained; }
  [[nodiscard]] bool rehashing() const { return !old_entries.empty() || !old_heads.empty(); }
  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(chained() ? heads.size() : entries.size());
  }
  [[nodiscard]] const Node* node(std::uint32_t bucket, std::uint32_t depth) const {
    const Node* at = heads[bucket];
    for (; at != nullptr && depth > 0; --depth) at = at->next;
    return at;
  }
  // The probe length of a slot's key, or of a chain's last; negative if there is none.
  [[nodiscard]] int length_at(std::uint32_t slot) const {
    if (!chained()) return entries[slot].probe_length;
    int length = -1;
    for (const Node* at = heads[slot]; at != nullptr; at = at->next) ++length;
    return length;
  }
  [[nodiscard]] ProbeCursor home_of(Key key) const {
    return {sequence_of(probing), BucketCount(count(), {}), Keys<NullProbe>{mixed}.hash(key)};
  }
  // The stored key that equals `key`. This is bookkeeping, so the probe does not see it.
  [[nodiscard]] std::optional<Key> look_up(Key key) const {
    ProbeCursor at = home_of(key);
    for (const Node* each = chained() ? heads[at.slot] : nullptr; each != nullptr;
         each = each->next) {
      if (Keys<NullProbe>::equal(each->key, key)) return each->key;
    }
    for (; at.distance < entries.size(); at.advance(sequence_of(probing), count())) {
      const Entry& entry = entries[at.slot];
      if (entry.probe_length == Entry::empty) break;
      if (entry.occupied() && Keys<NullProbe>::equal(entry.key, key)) return entry.key;
    }
    return std::nullopt;
  }
  // How many keys have each probe length. In a chain, that is a key's depth.
  [[nodiscard]] std::vector<std::uint32_t> probe_lengths() const {
    std::vector<std::uint32_t> counts;
    const auto add = [&counts](std::size_t length) {
      if (length >= counts.size()) counts.resize(length + 1);
      ++counts[length];
    };
    for (const Entry& entry : entries) {
      if (entry.occupied()) add(static_cast<std::size_t>(entry.probe_length));
    }
    for (const Node* at : heads) {
      for (std::size_t depth = 0; at != nullptr; at = at->next) add(depth++);
    }
    return counts;
  }
};

inline constexpr Role key_role = Role::field0;
inline constexpr Role length_role = Role::field2;
inline constexpr Role link_role = Role::field3;

// These show the table as a whole.
OverviewOptions map_of(const TableView& table);
Share footer_share(const Canvas& canvas, const TableView& table);
void draw_footer(Canvas& canvas, Rect area, const TableView& table);

std::string caption_of(const TableView& table, const Step& step);
void draw_table(Canvas& canvas, const TableView& table, const Step& step);

Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::hash_scene
