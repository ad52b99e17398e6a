// Runs a WebAssembly program, and tells an observer of its lines, accesses and allocations.
//
// All that changes lives in the arena, registers and calls included. So a keyframe holds a program
// in mid-run, a run can be left at any step and taken up again, and the program can reach nothing
// but its own memory. Its clock and its random source are virtual.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/address_space.hpp"
#include "machine/code.hpp"
#include "machine/observer.hpp"

namespace cachewalk::machine {

inline constexpr std::uint32_t most_calls = 150'000;
inline constexpr std::uint32_t most_slots = 4 << 20;
inline constexpr std::uint32_t most_output = 1 << 20;

enum class Status : std::uint8_t { running, exited, fault, limit };
enum class Limit : std::uint8_t { instructions, output, memory };

struct Fault {
  enum class Cause : std::uint8_t {
    use_after_free,
    outside_block,  // near `block`
    wild,           // near none
    double_free,
    bad_free,  // of what malloc never gave
    null,
    null_call,
    stack_overflow,
    exception,  // `name` is its type and `message` what it says, where they are known
    assertion,  // `message` is the condition
    abort,
    thread,
    division_by_zero,
    overflow,  // of a division, or of a conversion to an integer
    bad_call,
    unreachable,
  };

  Cause cause = Cause::unreachable;
  std::uint32_t address = 0;
  std::uint32_t size = 0;
  bool is_write = false;
  std::uint32_t block = 0;  // its address
  NoteString name;
  NoteString message;
};

// What does not change while a program runs.
struct Image {
  Image(Bytes bytes, const SourceMap& source)
      : source(source), module(bytes), code(module, source) {}

  const SourceMap& source;
  Module module;
  Code code;
};

struct Surroundings {
  std::vector<std::string> arguments;  // the program's name first
  std::string input;
  std::uint64_t seed = 1;
  std::uint32_t line_size = 64;  // a long copy is reported a cache line at a time
};

struct Call {
  std::uint32_t routine = 0;
  std::uint32_t next = 0;  // the instruction to go on with
  std::uint32_t first_slot = 0;
};

// More of a call whose function has lines that are shown.
struct ShownCall {
  std::uint32_t call = 0;
  std::uint32_t site = 0;
  std::uint32_t address = 0;  // in the code, where its last line began or ended
  std::uint32_t base = 0;     // of its frame; 0 if it has none
  std::uint32_t top = 0;      // the stack pointer when it was called
  std::uint32_t depth_outside = 0;
  std::uint32_t line_outside = 0;  // the user's own
  std::uint32_t loop = 0;          // the last one that it has passed on this line
  bool has_stepped = false;
};

// What the system has done for the program.
struct Traffic {
  NoteString output;
  NoteString errors;
  std::uint32_t input_read = 0;
  std::uint32_t files_tried = 0;  // it has none
  std::uint64_t random = 0;
  std::uint64_t slept = 0;  // in nanoseconds
};

class Machine {
 public:
  // All three have to last.
  Machine(const Image& image, const Surroundings& surroundings, Observer& observer);

  // Runs until the first step ends after `least` instructions, or else for about `most`.
  void run(std::uint32_t least, std::uint32_t most, bool watched);

  // Until the run pauses, lets steps at these depths be quiet. Even so, the observer hears of those
  // that may end the run, those of an announced site, and a line's 1st, 2nd, 4th, 8th… run.
  void allow_quiet_steps(QuietDepths depths);

  // These end the run.
  void exit(std::int32_t code);
  void stop_at(Limit limit, std::uint64_t amount = 0);
  void stop_for(Fault fault);

  // The bytes for an access by the program, once it is checked and reported; or null after a fault.
  // `base` is the pointer that the instruction added its offset to.
  std::uint8_t* reach(std::uint32_t address, std::uint32_t size, bool write, std::uint32_t base);
  std::uint8_t* reach(std::uint32_t address, std::uint32_t size, bool write) {
    return reach(address, size, write, address);
  }
  bool copy(std::uint32_t to, std::uint32_t from, std::uint32_t size);
  bool fill(std::uint32_t to, std::uint8_t value, std::uint32_t size);
  // 0 once the run has ended.
  std::uint32_t allocate(std::uint64_t size, std::uint32_t alignment = 16);
  // The live block that begins there; or null, after the fault of freeing anything else.
  Allocation* block_to_free(std::uint32_t address);
  void free(Allocation& block);

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] std::int32_t exit_code() const { return exit_code_; }
  [[nodiscard]] const Fault& fault() const { return fault_; }
  [[nodiscard]] Limit limit() const { return limit_; }
  [[nodiscard]] std::uint64_t refused_bytes() const { return refused_; }
  [[nodiscard]] std::uint64_t executed() const { return executed_; }
  [[nodiscard]] const Surroundings& surroundings() const { return *surroundings_; }

  [[nodiscard]] std::span<const Call> calls() const { return calls_; }
  [[nodiscard]] std::span<const ShownCall> shown_calls() const { return shown_; }
  // The address in the code at which a call waits, unless it is the innermost.
  [[nodiscard]] std::uint32_t address_of(const Call& call) const {
    return image_->code.instructions[call.next - 1].y;
  }
  // The innermost line of the user's own, as Site numbers them; 0 before and after all of them.
  [[nodiscard]] std::uint32_t own_line() const { return own_line_; }
  // How many times that line has ended.
  [[nodiscard]] std::uint32_t runs_of_own_line() const { return runs_[own_line_]; }
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  // Null if its function has no such local.
  [[nodiscard]] const std::uint64_t* local(const ShownCall& shown, std::uint32_t index) const;
  // What the function gives back, at a line that is `returning`.
  [[nodiscard]] const std::uint64_t& result() const { return result_; }

  AddressSpace memory;
  Traffic traffic;

 private:
  void interpret(std::uint64_t may_end, std::uint64_t must_end);
  // These do the usual case with no call, or else nothing.
  bool reach_quickly(std::uint32_t address, std::uint32_t size, bool write, std::uint32_t base,
                     std::uint32_t& guess);
  bool end_line_quietly(ShownCall& shown, std::uint64_t may_end);
  bool begin_line_quietly(const Instruction& instruction, std::uint64_t may_end);
  void note(const Touch& touch) {
    Touch* const place = next_touch_++;
    *place = touch;
    if (place + 1 == touches_.data() + touches_.size()) [[unlikely]]
      tell_backlog();
  }
  void tell_backlog();

  bool push_call(std::uint32_t routine, std::uint32_t first_slot);
  // These return whether a step ended.
  bool begin_line(const Instruction& instruction);
  bool end_round(const Instruction& instruction);
  bool end_line(Observer::Ending ending, std::uint32_t address, std::uint32_t next);
  void enter();
  bool open_frame(std::uint32_t base);
  void leave();
  void find_line();

  [[nodiscard]] bool is_in_own_code() const;
  Place find_or_fault(std::uint32_t address, std::uint32_t size, bool write, std::uint32_t base);
  void blame(std::uint32_t address, std::uint32_t size, bool write, std::uint32_t base);
  void prepare_write(std::uint32_t address, std::uint32_t size);
  void report(const Place& place, std::uint32_t address, std::uint32_t size, bool write);
  void release_freed();

  const Image* image_;
  const Site* sites_;
  const Surroundings* surroundings_;
  Observer* observer_;
  NoteVector<std::uint64_t> slots_;
  NoteVector<std::uint64_t> globals_;
  NoteVector<Call> calls_;
  NoteVector<ShownCall> shown_;
  NoteVector<std::uint32_t> runs_;  // by own line
  std::uint32_t line_ = 0;          // of the innermost shown call's site
  std::uint32_t own_line_ = 0;
  std::uint32_t depth_ = 0;
  std::uint64_t result_ = 0;
  std::uint64_t executed_ = 0;
  bool watched_ = false;
  std::uint32_t line_size_;

  // The backlog is empty between runs, so no keyframe needs the touches themselves.
  static inline std::array<Touch, most_touches> touches_;
  Touch* next_touch_ = touches_.data();
  Touch* step_touches_ = touches_.data();  // the first after the latest quiet step
  QuietSteps quiet_steps_;
  QuietDepths allowed_depths_;
  QuietDepths quiet_depths_;  // the same, or none if the current site cannot end quietly

  Status status_ = Status::running;
  std::int32_t exit_code_ = 0;
  Limit limit_ = Limit::instructions;
  std::uint64_t refused_ = 0;
  Fault fault_;
};

}  // namespace cachewalk::machine
