// A small program's memory: a stack for its variables, a heap for what they own, and the allocator
// that the scene's `kind` chooses for blocks. Each method is one statement of that program.
#pragma once

#include <bit>
#include <optional>
#include <string_view>

#include "memory/step_filter.hpp"
#include "panes/scene.hpp"
#include "structures/allocators/allocation_ledger.hpp"
#include "structures/allocators/bump_allocator.hpp"
#include "structures/allocators/free_list_heap.hpp"
#include "structures/allocators/owners.hpp"
#include "structures/allocators/pool_allocator.hpp"

namespace cachewalk::allocator_scene {

// In the order of the choices of `kind`.
enum class Home : std::uint8_t { heap, stack, arena, pool };
inline constexpr std::array home_names{"heap", "stack", "arena", "pool"};

// The types of variable, in the order of `type_words`; then what else a block can hold.
enum class Content : std::uint8_t {
  character,
  integer,
  real,
  raw,
  buffer,
  vector,
  unique,
  shared,
  player,
  bytes,
  owned,
  control,
};
constexpr const char* type_words = "char|int|double|raw|buffer|vector|unique|shared|player";

constexpr std::size_t longest_name = 24;
using Name = std::array<char, longest_name + 8>;  // with room for ".sword"
Name name_from(std::string_view text);

using Status = Allocation::Status;

struct Record : Allocation {
  Name name{};
  Content content = Content::bytes;
  Home home = Home::heap;
  bool variable = false;
  std::uint32_t alignment = 8;
  std::uint32_t serial = 0;
  Address old_top = null_address;  // on the stack

  [[nodiscard]] bool is_named_block() const {
    return rooted && !variable && status == Status::live;
  }
  [[nodiscard]] bool may_alias() const {
    return content == Content::raw || content == Content::buffer;
  }
};

inline bool is_refusal(const StepCall& step) {
  return step.is_any({"no-fit", "overflow", "unsuitable", "exhausted"});
}

// Keeps every step, but lets the machine see it first, so that the ledger knows of a block by the
// step that allocates it.
bool observe(const StepCall& step);

// The probe of the allocators and the owners.
struct Runtime : Filtered<TracingProbe, observe> {
  static Address new_block(std::uint32_t size);
  static Address new_control_block();
  static void delete_block(Address block);
  template <class T>
  static T& at(Address address) {
    return heap_memory().at<T>(address);
  }

 private:
  static const MemoryRange& heap_memory();
};

// A step's value as an address, whether it was given as one or as a pointer.
inline Address as_address(std::uint64_t value) {
  return static_cast<Address>(address_of(std::bit_cast<void*>(static_cast<std::uintptr_t>(value))));
}

class Machine {
 public:
  explicit Machine(const Params& params);

  // Each statement is called on what this returns.
  Machine& activate();
  void allocate(std::string_view name, std::uint32_t size, std::uint32_t alignment);
  void place(std::string_view name, std::uint32_t size);
  void free(std::string_view name);
  void reset();
  void use(std::string_view name);
  void enter();
  void leave();
  void declare(Content type, std::string_view name, std::uint32_t size);
  void transfer(std::string_view from, std::string_view to, bool move);
  void delete_through(std::string_view name);

  [[nodiscard]] const Record* named(std::string_view name) const;
  [[nodiscard]] const Record* containing(Address address) const;
  // "p.sword" for a member, and otherwise the name of the record.
  [[nodiscard]] std::string path_of(Address address) const;
  [[nodiscard]] const MemoryRange& memory(Home home) const;
  // Those that exist, in the order in which pointers lead from one to the next.
  [[nodiscard]] std::vector<Home> homes() const {
    if (kind == Home::arena || kind == Home::pool) return {Home::stack, kind, Home::heap};
    return {Home::stack, Home::heap};
  }

  Home kind;
  bool run_destructors = false;  // for objects that `place` made
  StackAllocator<Runtime> stack;
  FreeListHeap<Runtime> heap;
  std::optional<ArenaAllocator<Runtime>> arena;
  std::optional<PoolAllocator<Runtime>> pool;
  AllocationLedger<Record, TracingProbe, NoteAllocator<Record>> ledger;
  NoteVector<Address> outer_scopes;
  NoteVector<Name> built;  // the latest, in order
  NoteVector<Name> destroyed;
  Record subject;  // what is being allocated, or was last freed or used
  Address stack_high_water = null_address;
  bool stack_in_use = false;
  bool heap_in_use = false;
  bool has_blocks = false;

 private:
  friend struct Runtime;

  // A name whose block is gone, or was never granted.
  struct FormerName {
    Name name;
    Address address;
  };

  Address obtain(Home home, Record record);
  Address obtain_named(Record record);
  Address add_variable(Content type, std::string_view name);
  void construct(Address address, std::uint32_t size);
  void destroy(Address address);
  void release(Address address);
  void retire(Address address);
  void pop_dead();
  void remember(const Name& name, Address address);
  [[nodiscard]] Address former(std::string_view name);
  [[nodiscard]] Record variable(std::string_view name) const;

  NoteVector<FormerName> former_names_;
  Address acting_ = null_address;  // the object whose code is running
  std::uint32_t serials_ = 0;
  std::uint32_t owned_blocks_ = 0;
};

}  // namespace cachewalk::allocator_scene
