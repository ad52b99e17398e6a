// Why each step happens, in the step's own values.
#include "scenes/slot_map/world.hpp"

namespace cachewalk::slot_scene {
namespace {

std::string named(const char* name) { return bold(without_marks(name)); }

std::string following(const World& world, const Step& step, const Slot& slot) {
  const std::string subject = named(world.subject.data());
  const std::string where = cat("slot ", step.value(0));
  if (step.is("stale")) {
    const std::string why = slot.version != step.value(1)
                                ? cat(where, " is at version ", bold(slot.version))
                                : cat(where, " is no longer in use");
    return cat("The handle to ", subject, " has version ", bold(step.value(1)), ", but ", why,
               ". It is caught as stale, and gives nothing.");
  }
  if (!slot.live()) {
    return cat("Fault: the index of ", subject, " leads to ", where,
               ", which is free. A bare index has no way to tell.");
  }
  const bool same = world.holds_subject(slot);
  if (same && step.is("resolve")) {
    return cat("The handle and ", where, " are both at version ", bold(slot.version),
               ", so this is still ", subject, ".");
  }
  if (same) return cat("The index leads to ", where, ", which still holds ", subject, ".");
  return cat("Fault: ",
             step.is("resolve") ? "the version has come round again, so the old handle to "
                                : "the old index of ",
             subject, " silently finds ", named(slot.object.name), " in ", where, ".");
}

std::string pool_caption(const World& world, const Step& step) {
  const std::int64_t index = step.value(0);
  const std::int64_t number = step.value(1);
  const Slot& slot = world.pool.peek(step.value<std::uint32_t>(0));
  const std::string subject = named(world.subject.data());
  if (step.is("add-page")) {
    return cat("No slot is free, so a page of ", number, " is added to the free list.",
               index > 0 ? " The other pages stay where they are." : "");
  }
  if (step.is("take-slot")) {
    const bool handle = world.versioned || world.on_registry();
    return cat(subject, " takes slot ", bold(index), ", the first on the free list. ",
               handle ? cat("Its handle is that index, with version ", bold(number), ".")
                      : "That index is all that is kept.");
  }
  if (step.is("free-slot")) {
    return cat("Slot ", bold(index), " is freed, and goes to the front of the free list. ",
               number == 0 ? "Its version wraps round to 0, which old handles still have."
                           : cat("Its version rises to ", bold(number),
                                 world.versioned ? ", so no older handle matches."
                                                 : ", but a bare index never looks at that."));
  }
  if (step.is("retire")) {
    return cat("Slot ", bold(index), " has used its last version, ", number,
               ". It is retired for good, so that no old handle can match again.");
  }
  if (step.is("share")) {
    return cat(subject, " is loaded already, so it is shared: it now has ", bold(number),
               " users.");
  }
  if (step.is("unshare")) {
    return number > 0
               ? cat(subject, " still has ", counted(number, "user"), ", so it stays loaded.")
               : cat("That was the last user of ", subject, ", so it will be unloaded.");
  }
  return following(world, step, slot);
}

std::string table_caption(const World& world, const Step& step) {
  const Registry::Table& table = world.registry->table();
  const std::string key = named(step.value<const char*>(0));
  const std::string bucket = cat("bucket ", step.value(1));
  const bool rehashing = !table.retiring.empty();
  if (step.is("hash-word")) {
    return cat(rehashing ? "The entry for " : "The name ", key,
               rehashing ? " leaves the old table, and its name is hashed again."
                         : " is hashed, to choose a bucket.");
  }
  if (step.is("home")) return cat("By its hash, ", key, " belongs in ", bucket, ".");
  if (step.is("probe")) return cat("Another name has ", bucket, ", so ", key, " tries the next.");
  if (step.is("compare")) {
    return cat(key, " is further from home than the entry in ", bucket, ", so it takes the place.");
  }
  if (step.is("swap")) return cat("The entry for ", key, " moves on. Its resource does not move.");
  if (step.is("place") || step.is("found")) {
    const Handle handle = table.buckets()[step.value<std::size_t>(1)].value;
    if (rehashing) {
      return cat("The entry for ", key, " lands in ", bucket, ". The resource is still in slot ",
                 bold(handle.index), ", untouched.");
    }
    return cat(step.is("place") ? "Now " : "Found: ", bucket, " maps ", key,
               " to the handle for slot ", bold(handle.index), ", version ", handle.version, ".");
  }
  if (step.is("absent") || step.is("early-exit")) {
    return cat("The search ends at ", bucket, ": ", key, " is not loaded",
               world.purpose == Purpose::acquire ? " yet." : ".");
  }
  if (step.is("remove")) return cat("The entry for ", key, " is taken out of ", bucket, ".");
  if (step.is("shift"))
    return cat("The entry for ", key, " shifts back to ", bucket, ", nearer home.");
  if (step.is("shift-end")) return "No more entries need to shift back.";
  if (step.is("grow")) {
    return cat("With ", key, " the table would be too full, so it doubles to ",
               bold(table.buckets().size()), " buckets. Every entry has to move.");
  }
  return cat("The rehash moved ", bold(counted(table.size(), "entry", "entries")),
             " and no resource, so every handle and pointer into the pool is still good.");
}

}  // namespace

std::string caption_of(const World& world, const Step& step) {
  if (step.is("start")) return "A pool gives each object a slot, and uses the slot again after it.";
  if (*step.event.file == '\0') return {};
  return is_pool_step(step) ? pool_caption(world, step) : table_caption(world, step);
}

}  // namespace cachewalk::slot_scene
