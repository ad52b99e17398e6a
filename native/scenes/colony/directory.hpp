// Finds places in the colony behind the probe's back. A program that erases from a colony holds an
// iterator already, so the search is no part of what the scene shows.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "scenes/colony/colony_view.hpp"
#include "scenes/colony/prefix_sums.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::colony_scene {

class Directory {
 public:
  explicit Directory(const TracedColony& colony) : colony_(&colony) {}

  void inserted(Place place) {
    if (place.index == 0) owners_[{address_of(place.block->slots), 0}] = place.block;
    if (indexed_) values_[key_of(place)] = place.block;
    if (counted_) count(place.block, 1);
  }
  void erasing(Place place) {
    values_.erase(key_of(place));
    if (!counted_) return;
    count(place.block, -1);
    if (place.block->size == 1) blocks_[place.block->number] = nullptr;
  }

  // The first in iteration order. The index is made only once somebody asks.
  std::optional<Place> find(Value value) {
    if (!std::exchange(indexed_, true)) {
      each_place([this](Place place) { values_[key_of(place)] = place.block; });
      ArenaProbe::worked(colony_->size());
    }
    const auto found = values_.lower_bound(Key{value, 0});
    if (found == values_.end() || found->first.first != value) return std::nullopt;
    return Place{found->second, static_cast<SlotIndex>(found->first.second)};
  }

  std::optional<Place> at(std::uint32_t number, std::uint32_t index) {
    count_blocks();
    Block* const block = number < blocks_.size() ? blocks_[number] : nullptr;
    if (block == nullptr || index >= block->used || block->skip[index] != 0) return std::nullopt;
    return Place{block, index};
  }

  // Any element, each as likely as the others. The colony must not be empty.
  Place pick(Random& random) {
    count_blocks();
    Block* const block = blocks_[sizes_.index_of(random.below(colony_->size()))];
    std::uint32_t hops = 0;
    std::uint32_t index = random.below(block->used);
    for (; block->skip[index] != 0; ++hops) index = random.below(block->used);
    ArenaProbe::worked(hops / 16);
    return {block, index};
  }

  // The block whose slots begin at `address`. The last may be too new to have been filed.
  [[nodiscard]] const Block* owner(std::uint64_t address) const {
    const Block* const last = colony_->last_block();
    if (address_of(last->slots) == address) return last;
    const auto found = owners_.find(Key{address, 0});
    return found == owners_.end() ? nullptr : found->second;
  }

  template <class Visit>
  void each_place(Visit visit) const {
    for (Block* block = colony_->first_block(); block != nullptr; block = block->next) {
      for (std::uint32_t i = 0; i < block->used; ++i) {
        if (block->skip[i] == 0) visit(Place{block, i});
      }
    }
  }

 private:
  using Key = std::pair<Value, std::uint64_t>;
  using Index = std::map<Key, Block*, std::less<>, NoteAllocator<std::pair<const Key, Block*>>>;

  static Key key_of(Place place) {
    return {value_at(place), std::uint64_t{place.block->number} << 16 | place.index};
  }

  // Like the index of values, this is made only once somebody asks.
  void count_blocks() {
    if (std::exchange(counted_, true)) return;
    for (Block* block = colony_->first_block(); block != nullptr; block = block->next) {
      count(block, block->size);
      ArenaProbe::worked(1);
    }
  }

  void count(Block* block, int change) {
    if (block->number >= blocks_.size()) blocks_.resize(block->number + 1);
    blocks_[block->number] = block;
    sizes_.add(block->number, change);
  }

  const TracedColony* colony_;
  Index values_;               // by value, then by place in the order of iteration
  Index owners_;               // by the address of their slots
  NoteVector<Block*> blocks_;  // these two are by the blocks' numbers
  PrefixSums sizes_;
  bool indexed_ = false;
  bool counted_ = false;
};

}  // namespace cachewalk::colony_scene
