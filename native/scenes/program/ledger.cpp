#include "scenes/program/ledger.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "memory/tracer.hpp"
#include "objects/reach.hpp"

namespace cachewalk::program_scene {
namespace {

// Beyond so many, blocks are told apart only by the line that allocates them.
constexpr std::size_t most_accounts = 1000;
constexpr std::uint32_t census_budget = 2000;
// From `malloc` out to the allocator that knows the type.
constexpr std::size_t allocator_depth = 7;
constexpr std::uint32_t largest_field = 8;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  return (std::rotl(hash, 23) ^ more) * 0x9e3779b97f4a7c15ULL;
}

// A line gets a census the first time that it runs, and then ever more seldom.
bool is_census_run(std::uint32_t run) {
  return std::has_single_bit(run) && (run <= 2 || std::countr_zero(run) % 3 == 0);
}

// Every word of a part gets wear, and otherwise only the first.
[[gnu::always_inline]] inline void add_wear(const machine::Touch& touch,
                                            machine::AddressSpace& memory) {
  std::uint8_t* wear = &memory.wear_of(touch.address);
  if (*wear == 0) *wear = 1;
  if (!touch.kind.is_part) return;
#pragma GCC unroll 1
  for (std::uint32_t more = (touch.address % 4 + touch.kind.last) / 4; more > 0; --more) {
    if (*++wear == 0) *wear = 1;
  }
}

}  // namespace

Ledger::Ledger(const Program& program) : program_(&program), lines_(program.lines.size()) {
  open({});
  for (const std::uint32_t variable : program.cached) {
    open({variable, program.declarations[variable].type});
  }
}

std::uint32_t Ledger::open(Account account) {
  account.whole = static_cast<std::uint32_t>(counts_.size());
  counts_.emplace_back();
  set_type(account, account.type);
  accounts_.push_back(account);
  return static_cast<std::uint32_t>(accounts_.size() - 1);
}

std::uint32_t Ledger::open_once(std::uint64_t key, const Account& account) {
  std::uint32_t& index = by_callers_[key];
  if (index == 0) {
    index = open(account);
    accounts_[index].callers = key;
    censuses_due_ = 2;
  }
  return index;
}

void Ledger::set_type(Account& account, const Type* type) {
  account.type = type;
  account.fields = type == nullptr ? nullptr : FieldMap::of(*type);
  if (account.fields == nullptr) return;
  account.table = account.fields->table();
  account.first_field = static_cast<std::uint32_t>(counts_.size());
  counts_.resize(counts_.size() + account.fields->names().size());
}

// That of the counts which it belongs to.
[[gnu::always_inline]] inline std::uint32_t Ledger::index_of(const machine::Touch& touch) const {
  const Account& account = accounts_[touch.tag];
  if (account.fields == nullptr || touch.kind.last >= largest_field) return account.whole;
  return account.first_field + (account.table.exists() ? account.table.field_at(touch.offset)
                                                       : account.fields->field_at(touch.offset));
}

[[gnu::always_inline]] inline void Ledger::count_miss(const machine::Touch& touch,
                                                      std::uint32_t index,
                                                      machine::AddressSpace& memory) {
  Counts& counts = counts_[index];
  Counts& line = lines_[touch.line];
  Account& account = accounts_[touch.tag];
  std::uint8_t& wear = memory.wear_of(touch.address);
  const std::uint32_t step = tracer->state.steps + 1;
  ++counts.misses;
  ++line.misses;
  account.step_misses = account.missed_at == step ? account.step_misses + 1 : 1;
  account.missed_at = step;
  wear += wear < 255 ? 1 : 0;
}

void Ledger::send(const machine::Touch& touch, bool write, std::uint32_t index,
                  machine::AddressSpace& memory) {
  Tracer::State& state = tracer->state;
  const std::uint32_t misses_before = state.misses;
  const std::uint64_t used_before = state.cache.bytes_used();
  tracer->access(touch.address, touch.kind.size(), write);
  const bool missed = state.misses != misses_before;
  const std::uint64_t used = state.cache.bytes_used() - used_before;
  if (missed) count_miss(touch, index, memory);
  // A miss that uses nothing is a store that brought no line in.
  if (used == 0) return;

  Way* const way = state.cache.way_of(touch.address);
  if (missed) {
    if (way != nullptr) way->fetcher = index;
    ++counts_[index].fetches;
    counts_[index].bytes_used += used;
  } else if (way != nullptr && !way->prefetched) {
    counts_[way->fetcher].bytes_used += used;
  }
}

// Each job has a loop of its own, in which no store's address waits for a long chain of loads. A
// processor that does not speculate past stores would hold up all later loads meanwhile.
std::uint32_t Ledger::count(std::span<const machine::Touch> touches,
                            machine::AddressSpace& memory) {
  static std::array<std::uint32_t, machine::most_touches> indices;
  std::uint32_t accesses = 0;
  std::uint32_t* index = indices.data();
  for (const machine::Touch& touch : touches) {
    *index++ = index_of(touch);
    add_wear(touch, memory);
  }
  Counts* const counts = counts_.data();
  Counts* const lines = lines_.data();
  index = indices.data();
#pragma GCC unroll 2
  for (const machine::Touch& touch : touches) {
    const std::uint32_t times = touch.kind.times;
    Counts& line = lines[touch.line];
    counts[*index++].accesses += times;
    line.accesses += times;
    accesses += times;
  }

  Cache& cache = tracer->state.cache;
  if (!tracer->is_unobserved() || tracer->muted || !cache.takes_series()) {
    for (std::size_t i = 0; i < touches.size(); ++i) {
      if (touches[i].kind.times == 2) send(touches[i], false, indices[i], memory);
      send(touches[i], touches[i].kind.write, indices[i], memory);
    }
    return accesses;
  }
  tracer->state.work += accesses;
  const auto missed = [&](const machine::Touch& touch) {
    const std::uint32_t fetcher = indices[static_cast<std::size_t>(&touch - touches.data())];
    count_miss(touch, fetcher, memory);
    ++counts[fetcher].fetches;
    tracer->count_misses(1);
    return fetcher;
  };
  cache.quick_series(touches, accesses, missed,
                     [counts](std::uint32_t fetcher, std::uint32_t bytes) {
                       counts[fetcher].bytes_used += bytes;
                     });
  return accesses;
}

std::uint32_t Ledger::account_for(const machine::Machine& machine) {
  const std::span<const machine::Call> calls = machine.calls();
  const std::span<const machine::ShownCall> shown = machine.shown_calls();
  const Type* type = nullptr;
  std::uint64_t inner = 0;
  for (std::size_t up = 2; up <= std::min(allocator_depth, calls.size()) && type == nullptr; ++up) {
    const std::uint32_t address = machine.address_of(calls[calls.size() - up]);
    type = program_->allocated_at(address);
    inner = mixed(inner, address);
    if (!shown.empty() && shown.back().call == calls.size() - up) break;
  }
  // Only the user's own calls count, so that stepping into the library changes nothing.
  const auto is_own = [&](const machine::ShownCall& call) {
    return call.call + 1 < calls.size() && program_->source_map.sites[call.site].own_line != 0;
  };
  std::uint64_t outer = 0;
  int found = 0;
  for (auto call = shown.rbegin(); call != shown.rend() && found < 2; ++call) {
    if (!is_own(*call)) continue;
    std::uint64_t& hash = found++ == 0 ? inner : outer;
    hash = mixed(hash, machine.address_of(calls[call->call]));
  }
  for (auto call = shown.begin(); call != shown.end() && found < 5; ++call) {
    if (!is_own(*call)) continue;
    ++found;
    outer = mixed(outer, machine.address_of(calls[call->call]));
  }

  Account account{.type = type, .is_heap = true, .line = machine.own_line()};
  account.sibling = open_once(inner, account);
  const std::uint64_t key = mixed(inner, outer + 1);
  latest_callers_ = key;
  if (accounts_.size() >= most_accounts && !by_callers_.contains(key)) return account.sibling;
  account.type = accounts_[account.sibling].type;
  return open_once(key, account);
}

void Ledger::reset_counts() {
  std::ranges::fill(counts_, Counts{});
  std::ranges::fill(lines_, Counts{});
}

void Ledger::note_step(const World& world, machine::Machine& machine) {
  const bool is_due = is_census_run(machine.runs_of_own_line()) || is_census_due();
  if (!is_due) return;
  censuses_due_ -= censuses_due_ > 0 ? 1 : 0;
  if (world.live_blocks() > 0) take_census(world, machine);
}

void Ledger::take_census(const World& world, machine::Machine& machine) {
  struct Claim {
    machine::Allocation* block;
    std::uint32_t owner;
    std::uint32_t rank;
    bool by_pointer;
  };
  std::vector<Claim> claims;
  ++censuses_;
  const std::uint32_t spent = reach_blocks(world, census_budget, [&](const Reached& reached) {
    machine::Allocation* const block =
        machine.memory.block_near(static_cast<std::uint32_t>(reached.block.address));
    Account& account = accounts_[block->tag];
    if (account.type == nullptr && reached.type != nullptr) {
      set_type(account, reached.type);
      // A wrapper of malloc serves all types, and gives back a pointer to none.
      const bool is_here = machine.own_line() == account.line && account.callers == latest_callers_;
      Account& sibling = accounts_[account.sibling];
      if (is_here && account.sibling != 0 && sibling.type == nullptr)
        set_type(sibling, reached.type);
    }
    const std::uint32_t owner = reached.owner.declaration;
    const SourceFile* const file = program_->declarations[owner].line.file;
    if (file != nullptr && file->is_library) return;
    if (owner == account.owner) account.confirmed_at = censuses_;
    const std::uint32_t rank = std::min(reached.depth, 1U << 20) * 2 + (reached.by_pointer ? 1 : 0);
    claims.push_back({block, owner, rank, reached.by_pointer});
  });
  TracingProbe::worked(std::uint64_t{spent} * 8);

  for (const auto [block, owner, rank, by_pointer] : claims) {
    Account& account = accounts_[block->tag];
    if (owner == account.owner) continue;
    const bool is_held = account.confirmed_at == censuses_;
    const bool is_better = rank < account.rank || (rank == account.rank && owner < account.owner);
    if (by_pointer ? is_better : !is_held) {
      account.owner = owner;
      account.rank = rank;
      account.confirmed_at = censuses_;
    } else if (!by_pointer && accounts_.size() < most_accounts) {
      // Two containers were filled by the same calls.
      Account own = account;
      own.owner = owner;
      own.rank = rank;
      own.missed_at = 0;
      block->tag = open_once(mixed(account.callers, owner), own);
    }
  }
}

Counts Ledger::total_of(const Account& account) const {
  Counts total = counts_[account.whole];
  const std::size_t fields = account.fields == nullptr ? 0 : account.fields->names().size();
  for (const Counts& each : counts().subspan(account.first_field, fields)) total += each;
  return total;
}

const Type* Ledger::type_of(const machine::Allocation& block) const {
  const Type* const type = accounts_[block.tag].type;
  return type != nullptr ? type_for_size(*type, block.size) : nullptr;
}

}  // namespace cachewalk::program_scene
