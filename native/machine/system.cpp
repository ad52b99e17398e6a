#include "machine/system.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "machine/arithmetic.hpp"
#include "machine/machine.hpp"
#include "machine/thrown.hpp"
#include "machine/wasi.hpp"

namespace cachewalk::machine {
namespace {

u32 allocate_plain(Machine& machine, const u64* args) { return machine.allocate(low(args[0])); }

u32 allocate_aligned(Machine& machine, u32 alignment, u32 size) {
  return std::has_single_bit(alignment) ? machine.allocate(size, alignment) : 0;
}

u32 release(Machine& machine, const u64* args) {
  if (low(args[0]) == 0) return 0;
  if (Allocation* const block = machine.block_to_free(low(args[0]))) machine.free(*block);
  return 0;
}

u32 allocate_zeroed(Machine& machine, const u64* args) {
  const u64 size = u64{low(args[0])} * low(args[1]);
  const u32 address = machine.allocate(size);
  if (address != 0) machine.fill(address, 0, low(size));
  return address;
}

// It always moves the block, as any realloc may. As in glibc, a size of 0 frees it.
u32 reallocate(Machine& machine, const u64* args) {
  const u32 old = low(args[0]);
  if (old == 0) return machine.allocate(low(args[1]));
  if (low(args[1]) == 0) return release(machine, args);
  const Allocation* const block = machine.block_to_free(old);
  if (block == nullptr) return 0;
  const u32 kept = std::min(block->size, low(args[1]));
  const u32 address = machine.allocate(low(args[1]));
  if (address != 0 && machine.copy(address, old, kept)) release(machine, args);
  return address;
}

u32 allocate_through(Machine& machine, const u64* args) {
  const u32 address = allocate_aligned(machine, low(args[1]), low(args[2]));
  if (address == 0) return invalid;
  if (std::uint8_t* const bytes = machine.reach(low(args[0]), sizeof(address), true)) {
    std::memcpy(bytes, &address, sizeof(address));
  }
  return success;
}

u32 usable_size(Machine& machine, const u64* args) {
  const Allocation* const block = machine.memory.block_near(low(args[0]));
  return block != nullptr ? block->size : 0;
}

u32 abort_program(Machine& machine, const u64* /*args*/) {
  machine.stop_for(fault_of_abort(machine.traffic.errors));
  return 0;
}

u32 fail_assertion(Machine& machine, const u64* args) {
  machine.stop_for(
      {.cause = Fault::Cause::assertion, .message = text_at(machine.memory, low(args[0]))});
  return 0;
}

u32 throw_exception(Machine& machine, const u64* args) {
  machine.stop_for(fault_of_throw(machine.memory, low(args[0]), low(args[1]), low(args[2])));
  return 0;
}

u32 start_thread(Machine& machine, const u64* /*args*/) {
  machine.stop_for({Fault::Cause::thread});
  return 0;
}

// The first is for any import that has no other.
constexpr auto library_calls = std::to_array<Service>({
    {"", [](Machine& /*machine*/, const u64* /*args*/) { return u32{no_system_call}; }},
    {"malloc", allocate_plain},
    {"free", release},
    {"calloc", allocate_zeroed},
    {"realloc", reallocate},
    {"aligned_alloc",
     [](Machine& machine, const u64* args) {
       return allocate_aligned(machine, low(args[0]), low(args[1]));
     }},
    {"posix_memalign", allocate_through},
    {"malloc_usable_size", usable_size},
    {"abort", abort_program},
    {"__assert_fail", fail_assertion},
    {"pthread_create", start_thread},
    {"__cxa_allocate_exception", allocate_plain},
    {"__cxa_free_exception", release},
    {"__cxa_throw", throw_exception},
    {"__cxa_rethrow", abort_program},
});

const Service& service_numbered(u32 number) {
  return number < library_calls.size() ? library_calls[number]
                                       : system_calls()[number - library_calls.size()];
}

}  // namespace

std::optional<std::uint32_t> find_service(std::string_view name, bool is_imported) {
  for (u32 number = 1; number < library_calls.size() + system_calls().size(); ++number) {
    if (service_numbered(number).name == name) return number;
  }
  return is_imported ? std::optional(0U) : std::nullopt;
}

void run_service(std::uint32_t number, std::uint64_t* slots, Machine& machine) {
  slots[0] = service_numbered(number).run(machine, slots);
}

}  // namespace cachewalk::machine
