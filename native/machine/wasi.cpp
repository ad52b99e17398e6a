#include "machine/wasi.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "machine/arithmetic.hpp"
#include "machine/machine.hpp"

namespace cachewalk::machine {
namespace {

constexpr u64 second = 1'000'000'000;
constexpr u64 new_year_2025 = 1'735'689'600 * second;
// After the standard streams comes the root, a folder that is empty and stays so.
constexpr u32 root_folder = 3;
constexpr u32 real_time_clock = 0;
// As many as `getentropy` asks for.
constexpr u32 most_random_bytes = 256;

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
  const std::string_view input =
      std::string_view(machine.surroundings().input).substr(machine.traffic.input_read);
  u32 taken = 0;
  for (u32 i = 0; i < std::min(low(args[2]), most_buffers); ++i) {
    const auto [address, size] = get<Buffer>(machine, low(args[1]) + 8 * i);
    std::string_view part = input.substr(taken, size);
    if (const std::size_t end = part.find('\n'); end != part.npos) part = part.substr(0, end + 1);
    put_bytes(machine, address, part.data(), part.size());
    taken += static_cast<u32>(part.size());
    if (part.ends_with('\n')) break;
  }
  machine.traffic.input_read += taken;
  put(machine, args[3], taken);
  return success;
}

u32 describe_file(Machine& machine, const u64* args) {
  constexpr std::array<u64, 3> terminal{2, 1 << 1 | 1 << 6};  // with the rights to read and write
  constexpr std::array<u64, 3> folder{3};
  if (low(args[0]) > root_folder) return bad_file;
  put(machine, args[1], low(args[0]) == root_folder ? folder : terminal);
  return success;
}

u32 measure_root_name(Machine& machine, const u64* args) {
  if (low(args[0]) != root_folder) return bad_file;
  put(machine, args[1], std::array<u32, 2>{0, 1});
  return success;
}

u32 give_root_name(Machine& machine, const u64* args) {
  put(machine, args[1], '/');
  return success;
}

template <Errno Result>
u32 refuse_file(Machine& machine, const u64* /*args*/) {
  ++machine.traffic.files_tried;
  return Result;
}

u32 open_file(Machine& machine, const u64* args) {
  const bool creates = (args[4] & 1) != 0;
  return creates ? refuse_file<read_only>(machine, args) : refuse_file<no_such_file>(machine, args);
}

// An instruction takes a nanosecond. The date begins a second later with each seed, so that
// `srand(time(0))` follows the seed.
u64 time_on(const Machine& machine, u32 clock) {
  const u64 start = new_year_2025 + (machine.surroundings().seed - 1) % 100'000'000 * second;
  return machine.executed() + machine.traffic.slept + (clock == real_time_clock ? start : 0);
}

u32 tell_time(Machine& machine, const u64* args) {
  put(machine, args[2], time_on(machine, low(args[0])));
  return success;
}

// A sleep moves the clock on, and takes no time. The standard streams are always ready.
u32 wait_for_events(Machine& machine, const u64* args) {
  struct Subscription {
    u64 name;
    std::uint8_t kind;  // 0 for a clock
    alignas(8) u32 clock;
    u64 time;
    u64 precision;
    std::uint16_t is_absolute;
  };
  Subscription soonest{};
  u64 delay = ~u64{0};
  if (low(args[2]) == 0) return invalid;
  for (u32 i = 0; i < std::min(low(args[2]), most_buffers); ++i) {
    const auto each = get<Subscription>(machine, low(args[0]) + u32{sizeof(Subscription)} * i);
    const u64 from = each.is_absolute != 0 ? time_on(machine, each.clock) : 0;
    const u64 left = each.kind == 0 && each.time > from ? each.time - from : 0;
    if (left > delay) continue;
    soonest = each;
    delay = left;
  }
  machine.traffic.slept += delay;
  put(machine, args[1], std::array<u64, 4>{soonest.name, u64{soonest.kind} << 16});
  put(machine, args[3], u32{1});
  return success;
}

u32 give_random(Machine& machine, const u64* args) {
  const u32 size = low(args[1]);
  if (size > most_random_bytes) return invalid;
  std::uint8_t* const bytes = size == 0 ? nullptr : machine.reach(low(args[0]), size, true);
  u64& state = machine.traffic.random;
  for (u32 i = 0; bytes != nullptr && i < size; ++i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    bytes[i] = static_cast<std::uint8_t>(state >> 56);
  }
  return success;
}

template <Errno Result>
u32 answer(Machine& /*machine*/, const u64* /*args*/) {
  return Result;
}

constexpr auto wasi_calls = std::to_array<Service>({
    {"args_sizes_get", count_arguments},
    {"args_get", give_arguments},
    {"environ_sizes_get", count_environment},
    {"environ_get", answer<success>},
    {"fd_write", write_file},
    {"fd_read", read_file},
    {"fd_fdstat_get", describe_file},
    {"fd_close", answer<success>},
    {"fd_seek", answer<illegal_seek>},
    {"fd_prestat_get", measure_root_name},
    {"fd_prestat_dir_name", give_root_name},
    {"path_open", open_file},
    {"path_filestat_get", refuse_file<no_such_file>},
    {"path_unlink_file", refuse_file<no_such_file>},
    {"path_remove_directory", refuse_file<no_such_file>},
    {"path_rename", refuse_file<no_such_file>},
    {"path_create_directory", refuse_file<read_only>},
    {"clock_time_get", tell_time},
    {"clock_res_get",
     [](Machine& machine, const u64* args) {
       put(machine, args[1], u64{1});
       return u32{success};
     }},
    {"poll_oneoff", wait_for_events},
    {"random_get", give_random},
    {"sched_yield", answer<success>},
    {"proc_exit",
     [](Machine& machine, const u64* args) {
       machine.exit(static_cast<i32>(args[0]));
       return 0U;
     }},
});

}  // namespace

std::span<const Service> system_calls() { return wasi_calls; }

}  // namespace cachewalk::machine
