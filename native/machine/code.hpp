// A module's functions in the form that the machine runs: instructions over numbered slots, in
// place of WebAssembly's stack, with the beginnings of source lines among them.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/module.hpp"

namespace cachewalk::machine {

// Loads, stores and arithmetic keep their WebAssembly opcodes. These fill the gaps.
enum Opcode : std::uint16_t {
  op_trap,
  op_jump,          // to x
  op_jump_if,       // a, to x
  op_jump_unless,   // a, to x
  op_jump_table,    // a chooses among the x + 1 jumps that follow
  op_call,          // function x, whose slots begin at `to`; y is the address of the call
  op_call_through,  // the same for entry a of the table, whose signature has to be x
  op_return,        // b slots, from a
  op_copy,
  op_constant,  // x, with y above it
  op_select,    // a if slot x is not 0, and else b; y slots
  op_get_global,
  op_set_global,
  op_copy_memory,  // to the address in `to`, from that in a, b bytes
  op_fill_memory,
  op_load_vector,
  op_store_vector,
  op_simd,
  op_service,  // x; see system.hpp
  // Only in functions that are shown.
  op_enter,
  op_frame,  // a holds the frame's base from here on
  op_line,   // site x begins, at address y
  op_loop,
  op_leave,  // with the result in a, at address y

  op_saturate = 0xe0,     // plus the number of a saturating conversion
  with_constant = 0x100,  // added to an i32 operation whose second operand is y
  and_jump = 0x200,       // added to an i32 comparison that jumps to x if it holds
};

// `to`, `a` and `b` are slots of the running function. A load or store adds x to its address.
struct Instruction {
  std::uint16_t opcode = op_trap;
  std::uint16_t to = 0;
  std::uint16_t a = 0;
  std::uint16_t b = 0;
  std::uint32_t x = 0;
  // A load or a store keeps here its guess of the block, on which no result depends.
  mutable std::uint32_t y = 0;
};

// Memory with a name: a global, or an array in a frame. `tag` is the observer's to choose.
struct Area {
  std::uint32_t address = 0;  // in a frame, counted from its base
  std::uint32_t size = 0;
  std::uint32_t tag = 0;
};

// A stretch of code, as the source sees it. Site 0 is code that is not shown.
struct Site {
  std::uint32_t line = 0;       // a step ends where this changes; it also tells files apart
  std::uint32_t own_line = 0;   // the same for the user's own line, if it lies within one
  std::uint32_t depth = 0;      // of calls within its function: 1, and more where they are inlined
  bool only_for_calls = false;  // a closing brace, which is worth a step if it runs destructors
  bool is_announced = false;    // the observer is told at once when it begins and ends

  // Only such a site's steps can be quiet.
  [[nodiscard]] bool is_ordinary() const { return own_line != 0 && !is_announced; }
};

struct FrameLayout {
  static constexpr std::uint32_t no_local = ~0U;

  std::uint32_t base_local = no_local;
  std::vector<Area> arrays;
  std::vector<std::uint32_t> pointers;  // the offsets of variables that may point into a block
};

// What debug information says of the code.
struct SourceMap {
  static constexpr std::uint32_t same_site = ~0U;

  struct Row {
    std::uint32_t address;
    std::uint32_t site;   // or `same_site`, for code between lines
    std::uint32_t frame;  // 0, or the layout of the function around it
  };

  std::vector<Row> rows;  // ascending
  std::vector<Site> sites{Site{}};
  std::vector<FrameLayout> frames{FrameLayout{}};
  std::vector<Area> globals;                   // ascending
  std::vector<std::uint32_t> global_pointers;  // the addresses of those that may point into a block
  bool is_optimised = false;
};

struct Routine {
  std::uint32_t entry = 0;
  std::uint32_t signature = 0;  // its identity
  std::uint32_t frame = 0;
  std::uint16_t parameter_slots = 0;
  std::uint16_t local_slots = 0;  // with the parameters
  std::uint32_t slots = 0;        // in all
  // For a function that is shown: the slot of each local.
  std::vector<std::uint16_t> locals;
};

[[noreturn]] void fail_instruction(std::uint32_t opcode);

// Every slot, jump and call in it has been checked, so no module can make the machine stray.
struct Code {
  Code(const Module& module, const SourceMap& source);

  std::vector<Instruction> instructions;
  std::vector<Routine> routines;
};

}  // namespace cachewalk::machine
