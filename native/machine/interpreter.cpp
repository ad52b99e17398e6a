// The loop that runs a program's instructions.
#include <algorithm>
#include <cstring>

#include "machine/arithmetic.hpp"
#include "machine/machine.hpp"
#include "machine/simd.hpp"
#include "machine/system.hpp"

namespace cachewalk::machine {

[[gnu::always_inline]] inline bool Machine::push_call(u32 routine, u32 first_slot) {
  const Routine& callee = image_->code.routines[routine];
  const u32 needed = first_slot + callee.slots;
  if (calls_.size() == most_calls || needed > most_slots) [[unlikely]] {
    stop_for({.cause = Fault::Cause::stack_overflow});
    return false;
  }
  if (needed > slots_.size()) [[unlikely]]
    slots_.resize(needed);
  calls_.push_back({routine, callee.entry, first_slot});
  // A loop, since most functions have too few locals to be worth a call of memset.
  volatile u64* const slots = slots_.data() + first_slot;
  for (u32 slot = callee.parameter_slots; slot < callee.local_slots; ++slot) slots[slot] = 0;
  executed_ += callee.local_slots / 256;
  return true;
}

[[gnu::always_inline]] inline bool Machine::reach_quickly(u32 address, u32 size, bool write,
                                                          u32 base, u32& guess) {
  const Area* const area = memory.quick_area(address, size, guess);
  if (area == nullptr) return false;
  const u32 start = area->address;
  const u32 line = own_line_;
  if (line == 0 || (write && watched_)) return false;
  if (base < start && base >= memory.data_end()) return false;  // it may have strayed
  if (write && next_touch_ != step_touches_) {
    Touch& latest = next_touch_[-1];
    if (latest.address == address && latest.line == line &&
        latest.kind.is(Touch::Kind::of(size, false, size > 8))) {
      latest.kind.write = true;
      latest.kind.times = 2;
      return true;
    }
  }
  if (size > 1 && (address ^ (address + size - 1)) >= line_size_) return false;
  note({address, address - start, area->tag, line, Touch::Kind::of(size, write, size > 8)});
  return true;
}

[[gnu::always_inline]] inline bool Machine::end_line_quietly(ShownCall& shown, u64 may_end) {
  const u32 depth = depth_;
  if (depth - quiet_depths_.least >= quiet_depths_.count || executed_ >= may_end) return false;
  u32& runs = runs_[own_line_];
  if ((runs & (runs + 1)) == 0) return false;
  ++runs;
  const u32 count = ++quiet_steps_.count;
  if (depth > 1) quiet_steps_.last_inner = count;
  quiet_steps_.site = shown.site;
  quiet_steps_.depth = depth;
  step_touches_ = next_touch_;
  shown.has_stepped = true;
  shown.loop = 0;
  return true;
}

[[gnu::always_inline]] inline bool Machine::begin_line_quietly(const Instruction& instruction,
                                                               u64 may_end) {
  ShownCall& shown = shown_.back();
  const u32 number = instruction.x;
  if (shown.site == number) return true;
  const Site& site = sites_[number];
  if (!site.is_ordinary() || (site.line != line_ && !end_line_quietly(shown, may_end)))
    return false;
  shown.site = number;
  shown.address = instruction.y;
  line_ = site.line;
  own_line_ = site.own_line;
  depth_ = shown.depth_outside + site.depth;
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-branch-clone,bugprone-signed-char-misuse)
#define RESULT(Type, second, result)              \
  {                                               \
    const auto a = from_slot<Type>(slots[now.a]); \
    [[maybe_unused]] const auto b = second;       \
    slots[now.to] = to_slot(result);              \
    continue;                                     \
  }
#define FUNCTION(opcode, Type, result) \
  case opcode:                         \
    RESULT(Type, 0, result)
#define OPERATION(opcode, Type, result) \
  case opcode:                          \
    RESULT(Type, from_slot<Type>(slots[now.b]), result)
#define OPERATION_OR_CONSTANT(opcode, Type, result) \
  OPERATION(opcode, Type, result)                   \
  case opcode + with_constant:                      \
    RESULT(Type, static_cast<Type>(now.y), result)
#define JUMP_IF(Type, second, condition)          \
  {                                               \
    const auto a = from_slot<Type>(slots[now.a]); \
    const auto b = second;                        \
    if (condition) break;                         \
    continue;                                     \
  }
#define COMPARISON(opcode, Type, condition)                 \
  OPERATION_OR_CONSTANT(opcode, Type, condition)            \
  case opcode + and_jump:                                   \
    JUMP_IF(Type, from_slot<Type>(slots[now.b]), condition) \
  case opcode + and_jump + with_constant:                   \
    JUMP_IF(Type, static_cast<Type>(now.y), condition)
#define QUOTIENT(Type, second, result, overflows)                                               \
  {                                                                                             \
    const auto a = from_slot<Type>(slots[now.a]);                                               \
    const auto b = second;                                                                      \
    if (b == 0 || (overflows)) return trap(b == 0 ? Cause::division_by_zero : Cause::overflow); \
    slots[now.to] = to_slot(result);                                                            \
    continue;                                                                                   \
  }
#define DIVISION(opcode, Type, result, overflows) \
  case opcode:                                    \
    QUOTIENT(Type, from_slot<Type>(slots[now.b]), result, overflows)
#define DIVISION_OR_CONSTANT(opcode, Type, result, overflows) \
  DIVISION(opcode, Type, result, overflows)                   \
  case opcode + with_constant:                                \
    QUOTIENT(Type, static_cast<Type>(now.y), result, overflows)
#define TRUNCATION(opcode, number, Real, Whole)                                    \
  case opcode:                                                                     \
    if (!fits<Whole>(from_slot<Real>(slots[now.a]))) return trap(Cause::overflow); \
    [[fallthrough]];                                                               \
    FUNCTION(op_saturate + number, Real, saturated<Whole>(a))
#define ACCESS(size, write)                                 \
  const auto base = from_slot<u32>(slots[now.a]);           \
  const u32 address = base + now.x;                         \
  std::uint8_t* bytes = memory.quick(address, write);       \
  if (bytes == nullptr) {                                   \
    if (reach_quickly(address, size, write, base, now.y)) { \
      bytes = AddressSpace::host(address);                  \
    } else {                                                \
      bytes = reach(address, size, write, base);            \
      if (bytes == nullptr) return;                         \
    }                                                       \
  }
#define LOAD(opcode, Type)                    \
  case opcode: {                              \
    ACCESS(sizeof(Type), false)               \
    Type value;                               \
    std::memcpy(&value, bytes, sizeof(Type)); \
    slots[now.to] = to_slot(value);           \
    continue;                                 \
  }
#define STORE(opcode, size)                  \
  case opcode: {                             \
    ACCESS(size, true)                       \
    std::memcpy(bytes, &slots[now.b], size); \
    continue;                                \
  }

void Machine::interpret(u64 may_end, u64 must_end) {
  using Cause = Fault::Cause;
  const Instruction* const code = image_->code.instructions.data();
  const Instruction* next = code + calls_.back().next;
  u64* slots = slots_.data() + calls_.back().first_slot;
  // Instructions are counted a straight stretch at a time.
  const Instruction* stretch = next;

  const auto trap = [this](Cause cause) { stop_for({cause}); };
  const auto number = [&](std::uint32_t slot) { return from_slot<u32>(slots[slot]); };
  const auto pause = [&] {
    executed_ += static_cast<u32>(next - stretch);
    calls_.back().next = static_cast<u32>(next - code);
  };
  const auto resume = [&] {
    stretch = next = code + calls_.back().next;
    slots = slots_.data() + calls_.back().first_slot;
  };

  while (true) {
    const Instruction& now = *next++;
    // A case that breaks takes its jump.
    switch (now.opcode) {
      CACHEWALK_LOADS(LOAD)
      CACHEWALK_STORES(STORE)
      STORE(op_store_vector, 16)
      CACHEWALK_COMPARISONS(COMPARISON, 0x46, i32, u32)
      CACHEWALK_COMPARISONS(OPERATION, 0x51, i64, u64)
      CACHEWALK_WHOLE_OPERATIONS(OPERATION_OR_CONSTANT, 0x6a, i32, u32)
      CACHEWALK_WHOLE_OPERATIONS(OPERATION, 0x7c, i64, u64)
      CACHEWALK_DIVISIONS(DIVISION_OR_CONSTANT, 0x6a, i32, u32)
      CACHEWALK_DIVISIONS(DIVISION, 0x7c, i64, u64)
      CACHEWALK_REAL_OPERATIONS(OPERATION, 0x5b, 0x92, float)
      CACHEWALK_REAL_OPERATIONS(OPERATION, 0x61, 0xa0, double)
      CACHEWALK_FUNCTIONS(FUNCTION)
      CACHEWALK_TRUNCATIONS(TRUNCATION)
      case op_load_vector: {
        ACCESS(16, false)
        std::memcpy(&slots[now.to], bytes, 16);
        continue;
      }
      case op_jump:
        break;
      case op_jump_if:
        if (number(now.a) != 0) break;
        continue;
      case op_jump_unless:
        if (number(now.a) == 0) break;
        continue;
      case op_jump_table: {
        const u32 choice = std::min(number(now.a), now.x);
        next += choice;
        stretch += choice;
        continue;
      }
      case op_call:
      case op_call_through: {
        u32 routine = now.x;
        if (now.opcode == op_call_through) {
          const std::vector<u32>& table = image_->module.table;
          routine = number(now.a) < table.size() ? table[number(now.a)] : Module::no_function;
          if (routine == Module::no_function || image_->code.routines[routine].signature != now.x) {
            return trap(number(now.a) == 0 ? Cause::null_call : Cause::bad_call);
          }
        }
        pause();
        if (!push_call(routine, calls_.back().first_slot + now.to)) return;
        resume();
        if (executed_ >= must_end) return;
        continue;
      }
      case op_return:
        if (now.b > 0) slots[0] = slots[now.a];
        if (now.b > 1) slots[1] = slots[now.a + 1];
        pause();
        if (calls_.size() == 1) return exit(0);
        calls_.pop_back();
        resume();
        continue;
      case op_copy:
        slots[now.to] = slots[now.a];
        continue;
      case op_constant:
        std::memcpy(&slots[now.to], &now.x, 8);
        continue;
      case op_select: {
        const u64* const chosen = &slots[number(now.x) != 0 ? now.a : now.b];
        const u64 high = chosen[now.y - 1];
        slots[now.to] = chosen[0];
        slots[now.to + now.y - 1] = high;
        continue;
      }
      case op_get_global:
        slots[now.to] = globals_[now.x];
        continue;
      case op_set_global:
        globals_[now.x] = slots[now.a];
        continue;
      case op_copy_memory:
        if (!copy(number(now.to), number(now.a), number(now.b))) return;
        continue;
      case op_fill_memory:
        if (!fill(number(now.to), from_slot<std::uint8_t>(slots[now.a]), number(now.b))) return;
        continue;
      case op_simd:
        if (!run_simd(now, slots, *this)) return;
        continue;
      case op_service:
        tell_backlog();
        run_service(now.x, slots, *this);
        if (status_ != Status::running) return;
        continue;
      case op_enter:
        enter();
        continue;
      case op_frame:
        if (!open_frame(number(now.a))) return;
        continue;
      case op_line:
        if (begin_line_quietly(now, may_end)) continue;
        if (begin_line(now) && executed_ >= may_end) return pause();
        continue;
      case op_loop: {
        // A loop that lies on one line takes a step for each time round.
        ShownCall& shown = shown_.back();
        bool has_stepped = false;
        if (shown.loop >= now.y && shown.site != 0) {
          shown.address = now.y;
          has_stepped = !end_line_quietly(shown, may_end) && end_round(now);
        }
        shown.loop = now.y;
        if (has_stepped && executed_ >= may_end) return pause();
        continue;
      }
      case op_leave: {
        ShownCall& shown = shown_.back();
        result_ = slots[now.a];
        // The observer hears of each return to the outermost call.
        if (shown.site != 0 && (depth_ <= 2 || !end_line_quietly(shown, may_end))) {
          end_line(Observer::Ending::returning, now.y, 0);
        }
        leave();
        continue;
      }
      default:
        return trap(Cause::unreachable);
    }
    executed_ += static_cast<u32>(next - stretch);
    stretch = next = code + now.x;
    if (executed_ >= must_end) return pause();
  }
}
// NOLINTEND(bugprone-macro-parentheses,bugprone-branch-clone,bugprone-signed-char-misuse)

}  // namespace cachewalk::machine
