#include "scenes/program/locations.hpp"

#include <array>
#include <cstring>

namespace cachewalk::program_scene {
namespace {

using machine::ByteReader;

enum Operation : std::uint8_t {
  dw_addr = 0x03,
  dw_deref = 0x06,
  dw_constu = 0x10,
  dw_consts = 0x11,
  dw_minus = 0x1c,
  dw_plus = 0x22,
  dw_plus_uconst = 0x23,
  dw_lit0 = 0x30,
  dw_lit31 = 0x4f,
  dw_fbreg = 0x91,
  dw_piece = 0x93,
  dw_stack_value = 0x9f,
  dw_wasm_location = 0xed,
};

constexpr std::uint32_t largest_assembled = 64;

std::uint8_t* scratch() {
  static std::vector<std::array<std::uint8_t, largest_assembled>> ring(8192);
  static std::size_t next = 0;
  next = (next + 1) % ring.size();
  ring[next] = {};
  return ring[next].data();
}

// A number, which is either the value or its address.
struct Reckoning {
  std::uint64_t top = 0;
  std::uint64_t under = 0;
  bool is_known = false;
  bool is_value = false;

  void push(std::uint64_t number) { *this = {number, top, true}; }
};

// Reads up to the end, or up to a `piece`, whose size it returns.
std::optional<std::uint32_t> reckon(ByteReader& in, Reckoning& now, const machine::Machine& machine,
                                    const machine::ShownCall* call) {
  while (!in.at_end()) {
    const std::uint8_t operation = in.byte();
    if (operation == dw_piece) return in.number();
    if (operation == dw_addr) {
      now.push(in.little_endian(4));
    } else if (operation == dw_constu) {
      now.push(in.wide_number());
    } else if (operation == dw_consts) {
      now.push(static_cast<std::uint64_t>(in.signed_number()));
    } else if (operation >= dw_lit0 && operation <= dw_lit31) {
      now.push(operation - dw_lit0);
    } else if (operation == dw_fbreg && call != nullptr && call->base != 0) {
      now.push(call->base + static_cast<std::uint64_t>(in.signed_number()));
    } else if (operation == dw_wasm_location && call != nullptr && in.byte() == 0) {
      const std::uint64_t* const local = machine.local(*call, in.number());
      if (local == nullptr) return std::nullopt;
      now.push(*local);
    } else if (operation == dw_plus_uconst) {
      now.top += in.wide_number();
    } else if (operation == dw_plus || operation == dw_minus) {
      now.top = operation == dw_plus ? now.under + now.top : now.under - now.top;
    } else if (operation == dw_deref) {
      const auto address = static_cast<std::uint32_t>(now.top);
      const std::uint8_t* const bytes = machine.memory.peek(address, 4);
      if (bytes == nullptr || !machine.memory.is_written(address, 4)) return std::nullopt;
      now.top = ByteReader({bytes, 4}).little_endian(4);
    } else if (operation == dw_stack_value) {
      now.is_value = true;
    } else {
      return std::nullopt;
    }
  }
  return 0;
}

}  // namespace

std::optional<std::uint32_t> fixed_address(const Expression& location) {
  if (location.size() != 5 || location[0] != dw_addr) return std::nullopt;
  return static_cast<std::uint32_t>(ByteReader(std::span(location).subspan(1)).little_endian(4));
}

std::optional<std::uint32_t> frame_offset(const Expression& location) {
  ByteReader in(location);
  if (in.at_end() || in.byte() != dw_fbreg) return std::nullopt;
  const auto offset = static_cast<std::uint32_t>(in.signed_number());
  return in.at_end() ? std::optional(offset) : std::nullopt;
}

std::optional<std::uint32_t> local_number(const Expression& location) {
  ByteReader in(location);
  if (location.size() < 3 || in.byte() != dw_wasm_location || in.byte() != 0) return std::nullopt;
  return in.number();
}

Value locate(const Expression& location, const Type& type, const machine::Machine& machine,
             const machine::ShownCall* call) {
  ByteReader in(location);
  std::uint8_t* bytes = nullptr;
  for (std::uint32_t done = 0; done < type.size;) {
    Reckoning now;
    const std::optional<std::uint32_t> piece = reckon(in, now, machine, call);
    if (!piece || !now.is_known) return {&type};
    const auto address = static_cast<std::uint32_t>(now.top);
    if (*piece == 0 && done == 0 && !now.is_value) {
      return {&type, address, machine.memory.peek(address, type.size)};
    }
    const std::uint32_t size = *piece == 0 ? type.size : *piece;
    const void* const from =
        now.is_value ? static_cast<const void*>(&now.top) : machine.memory.peek(address, size);
    const bool fits = type.size <= largest_assembled && size <= type.size - done;
    if (from == nullptr || !fits || (now.is_value && size > 8)) return {&type};
    if (bytes == nullptr) bytes = scratch();
    std::memcpy(bytes + done, from, size);
    done += size;
  }
  return {&type, 0, bytes};
}

}  // namespace cachewalk::program_scene
