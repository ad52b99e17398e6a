// A record of every block and variable, kept apart from them, by which faults
// are found before they happen. AddressSanitizer and LeakSanitizer do as much.
//
// An allocator could not: by the time of a second free, the block may well
// belong to somebody else. So the ledger marks pointers, not blocks.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "structures/allocators/memory_range.hpp"

namespace cachewalk {

enum class AllocatorCounter : std::uint8_t {
  failures,
  double_frees,
  bad_uses,
};

struct Allocation {
  enum class Status : std::uint8_t {
    unbuilt,
    live,
    dead,  // destroyed or freed, but its bytes are not yet reclaimed
    leaked,
  };

  Address address = null_address;
  std::uint32_t size = 0;
  const std::uint8_t* bytes = nullptr;
  Status status = Status::live;
  bool rooted = true;  // the program has a name for it
  bool dangling = false;
  std::uint8_t pointer_count = 0;
  std::array<std::uint8_t, 2> pointer_offsets{};

  [[nodiscard]] Address pointer(std::size_t which) const {
    Address target = null_address;
    std::memcpy(&target, bytes + pointer_offsets[which], sizeof(target));
    return target;
  }
  [[nodiscard]] bool points_at(Address target) const {
    for (std::size_t i = 0; i < pointer_count; ++i) {
      if (pointer(i) == target) return status == Status::live && !dangling;
    }
    return false;
  }
};

// `Record` is derived from Allocation.
template <class Record, class Probe, class Allocator>
class AllocationLedger {
 public:
  Record* find(Address address) {
    const auto found = std::ranges::find(records, address, &Record::address);
    return found != records.end() ? &*found : nullptr;
  }

  void forget(Address address) {
    std::erase_if(records, [&](auto& each) { return each.address == address; });
  }

  // Whatever else points at a block that is being freed dangles from now on.
  void mark_dangling(Address block, Address except) {
    for (Record& holder : records) {
      if (holder.address == except || !holder.may_alias()) continue;
      if (holder.points_at(block)) holder.dangling = true;
    }
  }

  static bool may_free(Address block, bool dangling) {
    if (block == null_address) return false;  // which is allowed
    if (dangling) {
      probe.count(AllocatorCounter::double_frees);
      probe.step("double-free", block);  // mark: next
    }
    return !dangling;
  }

  // Null if the pointer must not be followed.
  const Record* use(Address block, bool dangling) {
    if (block == null_address || dangling) {
      probe.count(AllocatorCounter::bad_uses);
      probe.step("bad-use", block);
      return nullptr;
    }
    const Record* const target = find(block);
    probe.read(target->bytes, target->size);
    probe.step("use", block);
    return target;
  }

  // A block that has no name and that nothing points at can never be freed.
  void find_leaks() {
    for (Record& block : records) {
      if (block.rooted || block.status != Record::Status::live) continue;
      const auto holds = [&](auto& it) { return it.points_at(block.address); };
      if (std::ranges::any_of(records, holds)) continue;
      block.status = Record::Status::leaked;
      probe.step("leak", block.address);
    }
  }

  std::vector<Record, Allocator> records;  // in order of allocation

 private:
  static constexpr Probe probe{};
};

}  // namespace cachewalk
