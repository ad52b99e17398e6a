// Counts each access against its line, and against the variable that owns its memory.
//
// A global or a local array has an account of its own. Heap blocks that were allocated by the same
// chain of calls share one, and every so often a census follows the pointers from the variables, to
// learn whose it is and what type it holds. So the counts do not grow with the length of a run.
#pragma once

#include <cstdint>
#include <map>

#include "objects/world.hpp"
#include "scenes/program/fields.hpp"
#include "scenes/program/program.hpp"

namespace cachewalk::program_scene {

struct Counts {
  std::uint64_t accesses = 0;
  std::uint64_t misses = 0;
  std::uint64_t fetches = 0;     // the misses that brought a line in
  std::uint64_t bytes_used = 0;  // of those lines

  void operator+=(const Counts& more) {
    accesses += more.accesses;
    misses += more.misses;
    fetches += more.fetches;
    bytes_used += more.bytes_used;
  }
};

struct Account {
  static constexpr std::uint32_t no_rank = ~0U;

  std::uint32_t owner = 0;  // a declaration; 0 if none is known
  const Type* type = nullptr;
  const FieldMap* fields = nullptr;
  std::uint32_t whole = 0;        // its counts that are of no one field
  std::uint32_t first_field = 0;  // and those by field
  FieldTable table;               // a short way to `fields`, if it has one
  std::uint32_t step_misses = 0;  // in the step `missed_at`
  std::uint32_t missed_at = 0;

  // Only for the heap.
  bool is_heap = false;
  std::uint32_t line = 0;
  std::uint64_t callers = 0;
  std::uint32_t sibling = 0;       // the first account of the same allocating line
  std::uint32_t rank = no_rank;    // of the owner; the lower has the better claim
  std::uint32_t confirmed_at = 0;  // the last census that found the owner to lead here
};

class Ledger {
 public:
  // Account 0 is for the library's own globals. Those of Program::cached follow.
  explicit Ledger(const Program& program);

  // Sends them through the cache, and adds to the wear of their words. Returns how many
  // accesses they are.
  std::uint32_t count(std::span<const machine::Touch> touches, machine::AddressSpace& memory);
  // The account for a block that is being allocated.
  std::uint32_t account_for(const machine::Machine& machine);
  void reset_counts();
  // At the end of each step that is not quiet. While a census is due, none may be.
  void note_step(const World& world, machine::Machine& machine);
  [[nodiscard]] bool is_census_due() const { return censuses_due_ > 0; }

  [[nodiscard]] std::span<const Account> accounts() const { return accounts_; }
  [[nodiscard]] std::span<const Counts> counts() const { return counts_; }
  [[nodiscard]] std::span<const Counts> lines() const { return lines_; }
  [[nodiscard]] Counts total_of(const Account& account) const;
  // What a block holds, if that is known.
  [[nodiscard]] const Type* type_of(const machine::Allocation& block) const;

 private:
  [[nodiscard]] std::uint32_t index_of(const machine::Touch& touch) const;
  void count_miss(const machine::Touch& touch, std::uint32_t index, machine::AddressSpace& memory);
  void send(const machine::Touch& touch, bool write, std::uint32_t index,
            machine::AddressSpace& memory);
  std::uint32_t open(Account account);
  std::uint32_t open_once(std::uint64_t key, const Account& account);
  void set_type(Account& account, const Type* type);
  void take_census(const World& world, machine::Machine& machine);

  template <class Key, class Mapped>
  using NoteMap = std::map<Key, Mapped, std::less<>, NoteAllocator<std::pair<const Key, Mapped>>>;

  const Program* program_;
  NoteVector<Account> accounts_;
  NoteVector<Counts> counts_;
  NoteVector<Counts> lines_;
  NoteMap<std::uint64_t, std::uint32_t> by_callers_;
  std::uint64_t latest_callers_ = 0;  // of the newest block
  std::uint32_t censuses_ = 0;
  std::uint32_t censuses_due_ = 0;
};

}  // namespace cachewalk::program_scene
