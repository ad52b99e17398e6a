#include "machine/system.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "machine/arithmetic.hpp"
#include "machine/machine.hpp"

namespace cachewalk::machine {
namespace {

enum Errno : std::uint8_t {
  success = 0,
  bad_file = 8,
  invalid = 28,
  no_system_call = 52,
  pipe = 70
};

// The virtual clock begins at 2025-01-01, and gains a nanosecond with each instruction.
constexpr u64 first_nanosecond = 1'735'689'600'000'000'000;

u32 low(u64 slot) { return static_cast<u32>(slot); }

template <class T>
T get(Machine& machine, u32 address) {
  T value{};
  if (machine.status() != Status::running) return value;
  if (const std::uint8_t* const bytes = machine.reach(address, sizeof(T), false)) {
    std::memcpy(&value, bytes, sizeof(T));
  }
  return value;
}

void put_bytes(Machine& machine, u32 address, const void* from, std::size_t size) {
  if (size == 0 || machine.status() != Status::running) return;
  if (std::uint8_t* const bytes = machine.reach(address, static_cast<u32>(size), true)) {
    std::memcpy(bytes, from, size);
  }
}

template <class T>
void put(Machine& machine, u64 address, const T& value) {
  put_bytes(machine, low(address), &value, sizeof(T));
}

// For a message: it is no access of the program's.
NoteString text_at(const Machine& machine, u32 address) {
  NoteString text;
  for (; text.size() < 200; ++address) {
    const std::uint8_t* const byte = machine.memory.peek(address, 1);
    if (byte == nullptr || *byte == 0) break;
    text += static_cast<char>(*byte);
  }
  return text;
}

u32 word_at(const Machine& machine, u32 address) {
  u32 word = 0;
  if (const std::uint8_t* const bytes = machine.memory.peek(address, 4))
    std::memcpy(&word, bytes, 4);
  return word;
}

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

// It always moves the block, as any realloc may.
u32 reallocate(Machine& machine, const u64* args) {
  const u32 old = low(args[0]);
  if (old == 0) return machine.allocate(low(args[1]));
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
  put(machine, args[0], address);
  return success;
}

u32 usable_size(Machine& machine, const u64* args) {
  const Allocation* const block = machine.memory.block_near(low(args[0]));
  return block != nullptr ? block->size : 0;
}

// The library was built without exceptions, and writes what it would have thrown before it aborts.
u32 abort_program(Machine& machine, const u64* /*args*/) {
  const std::string_view errors = machine.traffic.errors;
  const std::size_t thrown = errors.rfind(" was thrown in -fno-exceptions mode");
  Fault fault{Fault::Cause::abort};
  if (thrown != std::string_view::npos) {
    const std::size_t start = errors.substr(0, thrown).rfind('\n') + 1;
    const std::size_t quote = errors.find('"', thrown);
    fault.cause = Fault::Cause::exception;
    fault.name.assign("std::").append(errors.substr(start, thrown - start));
    if (quote < errors.rfind('"'))
      fault.message = errors.substr(quote + 1, errors.rfind('"') - quote - 1);
    machine.traffic.errors.resize(start);
  }
  machine.stop_for(std::move(fault));
  return 0;
}

// From a mangled name, such as St12out_of_range, N4game5ErrorE or i.
NoteString type_name(std::string_view mangled) {
  if (mangled == "i") return "int";
  if (mangled == "PKc") return "const char*";
  if (mangled.find("basic_string") != std::string_view::npos) return "std::string";
  NoteString name;
  if (mangled.starts_with('N')) mangled.remove_prefix(1);
  if (mangled.starts_with("St")) {
    name = "std";
    mangled.remove_prefix(2);
  }
  while (true) {
    std::size_t length = 0;
    for (; !mangled.empty() && mangled[0] >= '0' && mangled[0] <= '9'; mangled.remove_prefix(1)) {
      length = length * 10 + static_cast<std::size_t>(mangled[0] - '0');
    }
    if (length == 0 || length > mangled.size()) return name;
    if (!mangled.starts_with("__"))
      name.append(name.empty() ? "" : "::").append(mangled, 0, length);
    mangled.remove_prefix(length);
  }
}

u32 throw_exception(Machine& machine, const u64* args) {
  const u32 object = low(args[0]);
  Fault fault{Fault::Cause::exception};
  fault.name = type_name(text_at(machine, word_at(machine, low(args[1]) + 4)));
  if (fault.name == "const char*") fault.message = text_at(machine, word_at(machine, object));
  // A class with one base has that base's description after its name.
  u32 type = low(args[1]);
  for (int level = 0; level < 8; ++level, type = word_at(machine, type + 8)) {
    const NoteString name = text_at(machine, word_at(machine, type + 4));
    if (name != "St13runtime_error" && name != "St11logic_error") continue;
    fault.message = text_at(machine, word_at(machine, object + 4));
    break;
  }
  machine.stop_for(std::move(fault));
  return 0;
}

u32 count_arguments(Machine& machine, const u64* args) {
  const std::vector<std::string>& words = machine.surroundings().arguments;
  std::size_t size = 0;
  for (const std::string& word : words) size += word.size() + 1;
  put(machine, args[0], static_cast<u32>(words.size()));
  put(machine, args[1], static_cast<u32>(size));
  return success;
}

u32 give_arguments(Machine& machine, const u64* args) {
  u32 pointer = low(args[0]);
  u32 text = low(args[1]);
  for (const std::string& word : machine.surroundings().arguments) {
    put(machine, pointer, text);
    put_bytes(machine, text, word.c_str(), word.size() + 1);
    pointer += 4;
    text += static_cast<u32>(word.size() + 1);
  }
  return success;
}

u32 count_environment(Machine& machine, const u64* args) {
  put(machine, args[0], u32{0});
  put(machine, args[1], u32{0});
  return success;
}

struct Buffer {
  u32 address;
  u32 size;
};

constexpr u32 most_buffers = 1024;

u32 write_file(Machine& machine, const u64* args) {
  if (low(args[0]) != 1 && low(args[0]) != 2) return bad_file;
  NoteString& text = low(args[0]) == 1 ? machine.traffic.output : machine.traffic.errors;
  u32 written = 0;
  for (u32 i = 0; i < std::min(low(args[2]), most_buffers); ++i) {
    const auto [address, size] = get<Buffer>(machine, low(args[1]) + 8 * i);
    if (size == 0) continue;
    const std::uint8_t* const bytes = machine.reach(address, size, false);
    if (bytes == nullptr) break;
    const std::size_t room = most_output - text.size();
    text.append(reinterpret_cast<const char*>(bytes), std::min<std::size_t>(size, room));
    if (size > room) machine.stop_at(Limit::output);
    written += size;
  }
  put(machine, args[3], written);
  return success;
}

// As at a terminal, a read takes one line.
u32 read_file(Machine& machine, const u64* args) {
  if (low(args[0]) != 0) return bad_file;
  std::string_view line = machine.surroundings().input;
  line.remove_prefix(machine.traffic.input_read);
  if (const std::size_t end = line.find('\n'); end != line.npos) line = line.substr(0, end + 1);
  u32 taken = 0;
  for (u32 i = 0; i < std::min(low(args[2]), most_buffers); ++i) {
    const auto [address, size] = get<Buffer>(machine, low(args[1]) + 8 * i);
    const std::string_view part = line.substr(taken, size);
    put_bytes(machine, address, part.data(), part.size());
    taken += static_cast<u32>(part.size());
  }
  machine.traffic.input_read += taken;
  put(machine, args[3], taken);
  return success;
}

u32 describe_file(Machine& machine, const u64* args) {
  constexpr u64 terminal = 2;
  constexpr u64 reads_and_writes = 1 << 1 | 1 << 6;
  if (low(args[0]) > 2) return bad_file;
  put(machine, args[1], std::array<u64, 3>{terminal, reads_and_writes, 0});
  return success;
}

u32 tell_time(Machine& machine, const u64* args) {
  put(machine, args[2], machine.executed() + (low(args[0]) == 0 ? first_nanosecond : 0));
  return success;
}

u32 give_random(Machine& machine, const u64* args) {
  const u32 size = low(args[1]);
  std::uint8_t* const bytes = size == 0 ? nullptr : machine.reach(low(args[0]), size, true);
  u64& state = machine.traffic.random;
  for (u32 i = 0; bytes != nullptr && i < size; ++i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    bytes[i] = static_cast<std::uint8_t>(state >> 56);
  }
  return success;
}

template <u32 Result>
u32 answer(Machine& /*machine*/, const u64* /*args*/) {
  return Result;
}

u32 note_file(Machine& machine, const u64* /*args*/) { return ++machine.traffic.files_tried; }

constexpr auto services = std::to_array<Service>({
    {"", answer<no_system_call>},
    {"malloc", [](Machine& machine, const u64* args) { return machine.allocate(low(args[0])); }},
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
    {"__assert_fail",
     [](Machine& machine, const u64* args) {
       machine.stop_for(
           {.cause = Fault::Cause::assertion, .message = text_at(machine, low(args[0]))});
       return 0U;
     }},
    {"pthread_create",
     [](Machine& machine, const u64* /*args*/) {
       machine.stop_for({Fault::Cause::thread});
       return 0U;
     }},
    {"fopen", note_file, true},
    {"open", note_file, true},
    {"__cxa_allocate_exception",
     [](Machine& machine, const u64* args) { return machine.allocate(low(args[0])); }},
    {"__cxa_free_exception", release},
    {"__cxa_throw", throw_exception},
    {"args_sizes_get", count_arguments},
    {"args_get", give_arguments},
    {"environ_sizes_get", count_environment},
    {"environ_get", answer<success>},
    {"fd_write", write_file},
    {"fd_read", read_file},
    {"fd_fdstat_get", describe_file},
    {"fd_close", answer<success>},
    {"fd_seek", answer<pipe>},
    {"fd_prestat_get", answer<bad_file>},
    {"clock_time_get", tell_time},
    {"random_get", give_random},
    {"sched_yield", answer<success>},
    {"proc_exit",
     [](Machine& machine, const u64* args) {
       machine.exit(static_cast<i32>(args[0]));
       return 0U;
     }},
});

}  // namespace

const Service* find_service(std::string_view name, bool is_imported) {
  const auto found = std::ranges::find(services.begin() + 1, services.end(), name, &Service::name);
  if (found != services.end() && !(is_imported && found->goes_on)) return &*found;
  return is_imported ? services.data() : nullptr;
}

std::uint32_t number_of(const Service& service) {
  return static_cast<std::uint32_t>(&service - services.data());
}

void run_service(std::uint32_t number, std::uint64_t* slots, Machine& machine) {
  const Service& service = services[number];
  const u32 result = service.run(machine, slots);
  if (!service.goes_on) slots[0] = result;
}

}  // namespace cachewalk::machine
