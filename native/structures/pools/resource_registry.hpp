// A registry of resources by name: a Robin Hood table from name to handle,
// over a slot map that holds the resources.
//
// A flat table moves its entries all the time, and all of them when it grows.
// Here an entry is only a name and a handle, so the resources stay put.
//
// Each resource counts its users. Two levels that share one load it once, and
// it goes when the last of them does.
#pragma once

#include <cstring>

#include "structures/hashing/robin_hood.hpp"
#include "structures/pools/slot_map.hpp"

namespace cachewalk {

struct Resource {
  char* name;  // its own, on the heap
  std::uint32_t users;
};

template <class Probe>
Resource make_resource(const char* name, std::uint32_t users) {
  const std::size_t size = std::strlen(name) + 1;
  char* const copy = Probe::template allocate<char>(size, "name text");
  std::memcpy(copy, name, size);
  Probe::write(copy, size);
  return {copy, users};
}

template <class Probe>
void destroy_resource(SlotMap<Resource, Probe>& pool, std::uint32_t index) {
  Probe::release(Probe::load(pool.peek(index).object.name));
  pool.erase(index);
}

template <class Probe>
class ResourceRegistry {
 public:
  struct Names {
    static std::uint64_t hash(const char* name) {
      return hash_word<Probe>(name);
    }
    static bool equal(const char* a, const char* b) {
      return same_word<Probe>(a, b);
    }
  };
  using Table = RobinHood<const char*, Handle, Names, Probe>;

  ResourceRegistry(SlotMap<Resource, Probe>& pool, BucketCount buckets)
      : pool_(&pool), table_(buckets) {}

  Handle acquire(const char* name) {
    if (const auto* const entry = table_.find(name)) {
      Resource& shared = *pool_->find(entry->value);
      probe.store(shared.users, probe.load(shared.users) + 1);
      probe.step("share", entry->value.index, shared.users);
      return entry->value;
    }
    const Resource resource = make_resource<Probe>(name, 1);
    const Handle handle = pool_->insert(resource);
    table_.insert(resource.name, handle);
    return handle;
  }

  // Null if there is none of that name.
  const Resource* find(const char* name) const {
    const auto* const entry = table_.find(name);
    return entry != nullptr ? pool_->find(entry->value) : nullptr;
  }

  void release(const char* name) {
    const auto* const entry = table_.find(name);
    if (entry == nullptr) return;
    const Handle handle = entry->value;
    Resource& resource = *pool_->find(handle);
    probe.store(resource.users, probe.load(resource.users) - 1);
    probe.step("unshare", handle.index, resource.users);
    if (resource.users > 0) return;
    table_.erase(name);
    destroy_resource(*pool_, handle.index);
  }

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  static constexpr Probe probe{};
  SlotMap<Resource, Probe>* pool_;
  Table table_;
};

}  // namespace cachewalk
