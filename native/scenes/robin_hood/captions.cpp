#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

// Follows "one key is 2 slots from home and another".
std::string less_far(std::uint32_t length) {
  return length == 0 ? "is at home" : cat("only ", length);
}

// Most steps give the key, a slot or bucket, and the distance from home, in that order.
struct Narrator {
  const TableView& table;
  const Step& step;
  std::string key = bold(name_of(step.value<Key>(0)));
  std::uint32_t slot = step.value<std::uint32_t>(1);
  std::uint32_t distance = step.value<std::uint32_t>(2);

  [[nodiscard]] const Entry& entry() const { return table.entries[slot]; }
  [[nodiscard]] std::string resident() const { return bold(name_of(entry().key)); }
  [[nodiscard]] bool steps_by_one() const { return table.probing <= Probing::linear; }
  [[nodiscard]] std::string from_home(std::uint32_t length) const {
    return length == 0 ? "at home"
                       : counted(length, steps_by_one() ? "slot" : "hop") + " from home";
  }

  [[nodiscard]] std::string home() const {
    const auto hash = step.value<std::uint64_t>(3);
    const Key subject = step.value<Key>(0);
    const bool own_hash = !table.mixed && !is_word(subject) && step.value(0) >= 0;
    const std::string sum =
        own_hash ? cat(name_of(subject), " mod ", table.count(), " = ", slot)
                 : cat("its hash, ", hex(hash, 16), ", mod ", table.count(), " = ", slot);
    const std::string place = cat(table.chained() ? "bucket " : "slot ", bold(slot));
    if (table.rehashing()) return cat(key, " moves over. Its home is now ", place, ": ", sum, ".");
    if (table.purpose == Purpose::insert)
      return cat(key, " has its home at ", place, ": ", sum, ".");
    return cat("The search for ", key, " starts at its home, ", place, ": ", sum, ".");
  }

  [[nodiscard]] std::string onwards() const {
    if (table.probing == Probing::quadratic) return "hops on, one slot further each time";
    if (table.probing == Probing::double_hashing) return "hops on by a stride from a second hash";
    return slot + 1 == table.count() ? "wraps round to slot 0" : "moves on";
  }

  [[nodiscard]] std::string probe() const {
    if (table.chained()) {
      return cat("This node holds ", bold(name_of(table.node(slot, distance)->key)), ", not ", key,
                 ", so the search follows its pointer to wherever the next one lies.");
    }
    if (!entry().occupied()) {
      return cat("Slot ", slot, " is a tombstone. ", key, " could lie beyond it, so the search ",
                 onwards(), ".");
    }
    if (table.probing != Probing::robin_hood) {
      return cat("Slot ", slot, " is taken by ", resident(), ", so ", key, " ", onwards(), ".");
    }
    if (table.purpose != Purpose::insert) {
      return cat("Slot ", slot, " holds ", resident(), ", not ", key, ", so the search ", onwards(),
                 ".");
    }
    const auto length = static_cast<std::uint32_t>(entry().probe_length);
    const std::string standing =
        length == distance
            ? cat(resident(), " and ", key, " are both ", from_home(length))
            : cat(resident(), " is ", from_home(length), " and ", key, " ", less_far(distance));
    return cat(standing, ", so ", resident(), " keeps slot ", slot, " and ", key, " ", onwards(),
               ".");
  }

  [[nodiscard]] std::string absent() const {
    if (table.chained())
      return cat("The list of bucket ", slot, " ends without ", key, ": it is not here.");
    if (entry().probe_length != Entry::empty)
      return cat("Every slot is tried: ", key, " is not here.");
    return cat("Slot ", slot, " is empty. ", key,
               " would have taken it, so it is not in the table.");
  }

  [[nodiscard]] std::string grow() const {
    if (slot == table.count()) {
      return cat("Tombstones have used up the free slots, so the table is rebuilt without them ",
                 "before ", key, " goes in.");
    }
    return cat("With ", key, " there would be ", counted(table.size + 1, "key"), " in ",
               counted(slot, "bucket"), ", past the load limit of ", table.max_load,
               ", so the table doubles to ", bold(grouped(table.count())), ".");
  }

  [[nodiscard]] std::string placing() const {
    if (step.is("compare")) {
      const int length = entry().probe_length;
      return cat(key, " is ", from_home(distance), " and ", resident(), " ",
                 less_far(static_cast<std::uint32_t>(length)), ", so ", key, " gets slot ", slot,
                 ".");
    }
    if (step.is("swap")) {
      return cat(resident(), " is ", from_home(static_cast<std::uint32_t>(entry().probe_length)),
                 " and ", key, distance == 0 ? " was at home" : cat(" only ", distance), ", so ",
                 resident(), " takes the slot and ", key, " has to find another.");
    }
    if (step.is("link") && table.rehashing()) {
      return cat("The node of ", key, " is relinked into bucket ", slot,
                 ". It stays where it is in memory.");
    }
    if (step.is("link")) {
      return cat(key, " gets a heap node of its own, linked in at the front of bucket ", slot, ".");
    }
    if (step.value<bool>(3))
      return cat(key, " is new, so it reuses the first tombstone it passed, slot ", slot, ".");
    return cat("Slot ", slot, " is empty, so ", key, " settles there, ", from_home(distance), ".");
  }

  [[nodiscard]] std::string erasing() const {
    if (step.is("remove")) {
      return cat(key, " leaves slot ", slot,
                 ". A hole would cut off the keys behind it, so they are checked next.");
    }
    if (step.is("shift")) {
      const bool wrapped = step.value<std::uint32_t>(3) < slot;
      return cat(key, " was ", from_home(distance + 1), ", so it shifts back ",
                 wrapped ? "across the wrap " : "", "into slot ", slot, ", one nearer.");
    }
    if (step.is("shift-end")) {
      return cat(
          entry().occupied() ? cat(resident(), " is at home") : cat("Slot ", slot, " is empty"),
          ", so the shifting stops. No tombstone is left behind.");
    }
    if (step.is("tombstone")) {
      return cat(key, " is erased. Slot ", slot,
                 " becomes a tombstone: if it were empty, searches would stop short there.");
    }
    if (step.is("unlink"))
      return cat("The pointer to ", key, " now skips it, and its node is freed.");
    return {};
  }

  [[nodiscard]] std::string tell() const {
    if (step.is("home")) return home();
    if (step.is("probe")) return probe();
    if (step.is("absent")) return absent();
    if (step.is("grow")) return grow();
    if (step.is("grown"))
      return cat("Every key has its new place, and the old array is freed. Now ", key,
                 " can go in.");
    if (step.is("present")) return cat(key, " is already here, so nothing changes.");
    if (step.is("found")) return cat(key, " is found after ", counted(distance + 1, "probe"), ".");
    if (step.is("early-exit")) {
      return cat(key, " would be ", from_home(distance), " here, and ", resident(),
                 " is closer to its own. ", key,
                 " would have taken this slot, so the search stops early: it is not here.");
    }
    const bool places =
        step.is("compare") || step.is("swap") || step.is("place") || step.is("link");
    return places ? placing() : erasing();
  }
};

}  // namespace

std::string caption_of(const TableView& table, const Step& step) {
  if (step.is("start")) {
    return cat("An empty hash table of ", counted(table.count(), "bucket"),
               ". A key's hash picks its ", bold("home"),
               " bucket. The question is what to do when that one is taken.");
  }
  if (step.is("hash-word")) {
    const auto* word = step.value<const char*>(0);
    return cat("The ", counted(std::strlen(word), "byte"), " of ", bold(word),
               " are folded into one number, its hash: ", hex(step.value<std::uint64_t>(1), 16),
               ".");
  }
  return Narrator{table, step}.tell();
}

}  // namespace cachewalk::hash_scene
