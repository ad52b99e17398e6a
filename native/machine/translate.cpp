// From a function's WebAssembly to the machine's instructions, in one pass.
#include <algorithm>
#include <array>
#include <optional>

#include "engine/text.hpp"
#include "machine/code.hpp"
#include "machine/operands.hpp"
#include "machine/simd.hpp"
#include "machine/system.hpp"
#include "memory/failure.hpp"

namespace cachewalk::machine {
namespace {

// The opcodes that need more than a range.
enum Wasm : std::uint8_t {
  w_unreachable = 0x00,
  w_nop = 0x01,
  w_block = 0x02,
  w_loop = 0x03,
  w_end = 0x0b,
  w_br = 0x0c,
  w_br_if = 0x0d,
  w_br_table = 0x0e,
  w_return = 0x0f,
  w_call = 0x10,
  w_call_indirect = 0x11,
  w_drop = 0x1a,
  w_select = 0x1b,
  w_local_get = 0x20,
  w_local_set = 0x21,
  w_local_tee = 0x22,
  w_global_get = 0x23,
  w_global_set = 0x24,
  w_first_load = 0x28,
  w_first_store = 0x36,
  w_memory_size = 0x3f,
  w_memory_grow = 0x40,
  w_i32_const = 0x41,
  w_i64_const = 0x42,
  w_f32_const = 0x43,
  w_f64_const = 0x44,
  w_i32_eqz = 0x45,
  w_i32_eq = 0x46,
  w_i32_ge_u = 0x4f,
  w_i64_eqz = 0x50,
  w_f64_ge = 0x66,
  w_i32_add = 0x6a,
  w_i32_and = 0x71,
  w_i32_rotr = 0x78,
  w_last_number = 0xc4,
  w_misc = 0xfc,
  w_simd = 0xfd,
};

// Operands fit above these, and a slot's number stays within 16 bits.
constexpr std::uint32_t most_local_slots = 60'000;

bool takes_two(std::uint8_t opcode) {
  const auto within = [opcode](int low, int high) { return opcode >= low && opcode <= high; };
  return (within(w_i32_eq, w_f64_ge) && opcode != w_i64_eqz) || within(w_i32_add, w_i32_rotr) ||
         within(0x7c, 0x8a) || within(0x92, 0x98) || within(0xa0, 0xa6);
}

bool compares_i32(const Instruction* instruction) {
  if (instruction == nullptr) return false;
  const int opcode = instruction->opcode & ~with_constant;
  return opcode >= w_i32_eq && opcode <= w_i32_ge_u;
}

std::uint16_t opposite_of(std::uint16_t comparison) {
  constexpr std::array<std::uint8_t, 10> opposites{1, 0, 8, 9, 6, 7, 4, 5, 2, 3};
  return (comparison & with_constant) + w_i32_eq + opposites[(comparison & 0xff) - w_i32_eq];
}

struct Local {
  std::uint16_t slot;
  std::uint8_t width;
};

std::vector<Local> read_locals(ByteReader& in, const Signature& signature, Routine& routine) {
  std::vector<Local> locals;
  const auto add = [&](std::uint8_t type) {
    if (routine.local_slots > most_local_slots) fail("a function of the program is too long");
    locals.push_back({routine.local_slots, slots_of_type(type)});
    routine.local_slots += locals.back().width;
  };
  for (const std::uint8_t type : signature.parameters) add(type);
  routine.parameter_slots = routine.local_slots;
  for (std::uint32_t groups = in.at_end() ? 0 : in.count(); groups > 0; --groups) {
    std::uint32_t count = in.number();
    for (const std::uint8_t type = in.byte(); count > 0; --count) add(type);
  }
  return locals;
}

std::uint8_t result_width(const Signature& signature) {
  return signature.results.empty() ? 0 : slots_of_type(signature.results[0]);
}

class Translator {
 public:
  Translator(const Module& module, const SourceMap& source, const Module::Function& function,
             Routine& routine, std::vector<Instruction>& code)
      : module_(module),
        source_(source),
        function_(function),
        routine_(routine),
        code_(code),
        in_(function.body),
        result_(result_width(module.signatures[function.signature])),
        locals_(read_locals(in_, module.signatures[function.signature], routine)),
        operands_(code, routine.local_slots) {}

  void translate() {
    find_rows();
    const auto service = find_service(function_.name, function_.is_imported);
    // A program that has its own `malloc` keeps it.
    if (service && !is_shown_) {
      operands_.emit({.opcode = op_service, .x = *service});
      operands_.emit({.opcode = op_return});
    } else {
      labels_.push_back({.width = result_, .slot = operands_.next_slot()});
      while (!labels_.empty()) translate_next();
      leave();
    }
    // The spare ones are for a service's arguments, and for code that mistakes a value's width.
    routine_.slots = operands_.slots() + most_service_arguments;
  }

 private:
  struct Label {
    std::size_t height = 0;
    std::uint8_t width = 0;  // of its result
    std::uint16_t slot = 0;
    bool is_loop = false;
    std::uint32_t start = 0;
    std::vector<std::uint32_t> jumps;  // that wait for its end
  };

  [[nodiscard]] std::uint32_t here() const { return static_cast<std::uint32_t>(code_.size()); }

  void find_rows() {
    const auto& rows = source_.rows;
    const auto from = [&](std::size_t address) {
      return std::ranges::lower_bound(rows, address, {}, &SourceMap::Row::address);
    };
    rows_ = {from(function_.address), from(function_.address + function_.body.size())};
    for (const SourceMap::Row& row : rows_) {
      is_shown_ |= row.site != 0 && row.site != SourceMap::same_site;
      if (routine_.frame == 0) routine_.frame = row.frame;
    }
    if (!is_shown_) return;
    for (const Local& local : locals_) routine_.locals.push_back(local.slot);
    operands_.emit({.opcode = op_enter});
  }

  // Marks where a line begins: wherever it changes, and wherever a jump may arrive.
  void mark_line(std::uint8_t opcode) {
    for (; !rows_.empty() && rows_.front().address <= address_; rows_ = rows_.subspan(1)) {
      site_ = rows_.front().site;
      row_is_older_than_label_ = false;
    }
    if (opcode == w_block || opcode == w_loop || opcode == w_end) return;
    // The jumps that the compiler adds to nest its blocks have no row of their own.
    bool counts = site_ != SourceMap::same_site && (opcode != w_br || !row_is_older_than_label_);
    if (counts && source_.sites[site_].only_for_calls) {
      counts = opcode == w_call || opcode == w_call_indirect;
    }
    if (counts && site_ != marked_) {
      operands_.emit({.opcode = op_line, .x = site_, .y = address_});
      marked_ = site_;
    }
    if (loop_is_due_ && (counts || opcode < w_call)) {
      operands_.emit({.opcode = op_loop, .y = address_});
      loop_is_due_ = false;
    }
  }

  void place_label() {
    operands_.settle();
    marked_ = SourceMap::same_site;
    row_is_older_than_label_ = true;
  }

  void translate_next() {
    address_ = function_.address + in_.offset();
    const std::uint8_t opcode = in_.byte();
    mark_frame(opcode);
    if (is_shown_) mark_line(opcode);
    if (opcode <= w_call_indirect) {
      translate_control(opcode);
    } else if (opcode < w_first_load) {
      translate_variable(opcode);
    } else if (opcode < w_memory_size) {
      translate_access(opcode);
    } else if (opcode < w_i32_eqz) {
      translate_constant(opcode);
    } else if (opcode <= w_last_number) {
      translate_number(opcode);
    } else if (opcode == w_misc) {
      translate_misc(in_.number());
    } else if (opcode == w_simd) {
      translate_simd(in_, operands_);
    } else {
      fail_instruction(opcode);
    }
  }

  void translate_control(std::uint8_t opcode) {
    switch (opcode) {
      case w_unreachable:
        operands_.emit({.opcode = op_trap});
        return operands_.cut_to(operands_.floor);
      case w_nop:
        return;
      case w_block:
      case w_loop:
        return open_block(opcode == w_loop);
      case w_end:
        return close_block();
      case w_br: {
        Label& label = label_at(in_.number());
        if (!label.is_loop && label.width > 0) operands_.move(operands_.pop(), label.slot);
        jump({.opcode = op_jump}, label);
        return operands_.cut_to(operands_.floor);
      }
      case w_br_if:
        return jump_if(plain_label());
      case w_br_table: {
        const std::uint32_t count = in_.count();
        operands_.emit({.opcode = op_jump_table, .a = operands_.take(), .x = count});
        for (std::uint32_t i = 0; i <= count; ++i) jump({.opcode = op_jump}, plain_label());
        return operands_.cut_to(operands_.floor);
      }
      case w_return:
        leave();
        return operands_.cut_to(operands_.floor);
      case w_call: {
        const std::uint32_t callee = in_.number();
        return call({.opcode = op_call, .x = callee}, item(module_.functions, callee).signature);
      }
      case w_call_indirect: {
        const std::uint32_t signature = in_.number();
        in_.number();
        const std::uint32_t identity = item(module_.signatures, signature).identity;
        return call({.opcode = op_call_through, .a = operands_.take(), .x = identity}, signature);
      }
      default:
        fail_instruction(opcode);
    }
  }

  void open_block(bool is_loop) {
    const std::uint8_t type = in_.byte();
    is_loop ? place_label() : operands_.settle();
    loop_is_due_ |= is_loop;
    operands_.floor = operands_.height();
    const std::uint8_t width = type == 0x40 ? 0 : slots_of_type(type);
    labels_.push_back({operands_.height(), width, operands_.next_slot(), is_loop, here()});
  }

  void close_block() {
    const Label& label = labels_.back();
    if (label.width > 0) operands_.move(operands_.pop(), label.slot);
    operands_.cut_to(label.height);
    place_label();
    for (const std::uint32_t jump : label.jumps) code_[jump].x = here();
    if (label.width > 0) operands_.push(label.width);
    labels_.pop_back();
    operands_.floor = labels_.empty() ? 0 : labels_.back().height;
  }

  Label& label_at(std::uint32_t depth) { return item(labels_, labels_.size() - 1 - depth); }

  Label& plain_label() {
    Label& label = label_at(in_.number());
    if (!label.is_loop && label.width > 0) fail_damaged("a jump carries a value");
    return label;
  }

  void jump(Instruction instruction, Label& label) {
    instruction.x = label.start;
    if (!label.is_loop) label.jumps.push_back(here());
    operands_.emit(instruction);
  }

  void jump_if(Label& label) {
    const Operand condition = operands_.pop();
    const Instruction* const maker = operands_.maker_of(condition);
    if (compares_i32(maker) || (maker != nullptr && maker->opcode == w_i32_eqz)) {
      Instruction test = operands_.withdraw();
      test.opcode = test.opcode == w_i32_eqz ? int{op_jump_unless} : test.opcode + and_jump;
      return jump(test, label);
    }
    jump({.opcode = op_jump_if, .a = operands_.slot_of(condition)}, label);
  }

  void call(Instruction instruction, std::uint32_t signature) {
    const Signature& callee = module_.signatures[signature];
    instruction.to = operands_.take_arguments(callee.parameters.size());
    instruction.y = address_;
    operands_.emit(instruction);
    if (!callee.results.empty()) operands_.push(result_width(callee));
  }

  void leave() {
    const std::uint16_t slot = result_ > 0 ? operands_.take() : 0;
    if (is_shown_) operands_.emit({.opcode = op_leave, .a = slot, .y = address_});
    operands_.emit({.opcode = op_return, .a = slot, .b = result_});
  }

  void translate_variable(std::uint8_t opcode) {
    if (opcode == w_drop) {
      operands_.pop();
    } else if (opcode == w_select) {
      const std::uint16_t condition = operands_.take();
      const Operand other = operands_.pop();
      const std::uint16_t b = operands_.slot_of(other);
      operands_.produce({op_select, 0, operands_.take(), b, condition, other.width}, other.width);
    } else if (opcode >= w_local_get && opcode <= w_local_tee) {
      const std::uint32_t index = in_.number();
      const Local local = item(locals_, index);
      if (opcode != w_local_get) set_local(index, local);
      if (opcode != w_local_set) operands_.push_local(local.slot, local.width);
    } else if (opcode == w_global_get || opcode == w_global_set) {
      const std::uint32_t index = in_.number();
      item(module_.globals, index);
      has_read_stack_pointer_ |= index == 0;
      opcode == w_global_get
          ? operands_.produce({.opcode = op_get_global, .x = index})
          : operands_.emit({.opcode = op_set_global, .a = operands_.take(), .x = index});
    } else {
      fail_instruction(opcode);
    }
  }

  void set_local(std::uint32_t index, Local local) {
    operands_.set_local(local.slot);
    if (!is_shown_ || has_frame_ || !has_read_stack_pointer_) return;
    if (index == source_.frames[routine_.frame].base_local) base_slot_ = local.slot;
  }

  // The base may be worked out in several goes, as for an aligned frame, but before all else.
  void mark_frame(std::uint8_t opcode) {
    const bool is_prologue = (opcode >= w_local_get && opcode <= w_global_set) ||
                             opcode == w_i32_const || (opcode >= w_i32_add && opcode <= w_i32_and);
    const bool row_begins = !rows_.empty() && rows_.front().address <= address_;
    if (has_frame_ || !base_slot_ || (is_prologue && !row_begins)) return;
    operands_.emit({.opcode = op_frame, .a = *base_slot_});
    has_frame_ = true;
  }

  void translate_access(std::uint8_t opcode) {
    in_.number();
    const std::uint32_t offset = in_.number();
    if (opcode < w_first_store) return operands_.produce({opcode, 0, operands_.take(), 0, offset});
    const std::uint16_t value = operands_.take();
    operands_.emit({opcode, 0, operands_.take(), value, offset});
  }

  void translate_constant(std::uint8_t opcode) {
    if (opcode == w_memory_size || opcode == w_memory_grow) {
      // The heap is the machine's own, so `sbrk` finds no room.
      in_.number();
      if (opcode == w_memory_grow) operands_.pop();
      return operands_.push_constant(opcode == w_memory_grow ? ~0U : 0);
    }
    const std::uint64_t bits = opcode >= w_f32_const
                                   ? in_.little_endian(opcode == w_f32_const ? 4 : 8)
                                   : static_cast<std::uint64_t>(in_.signed_number());
    const auto low = static_cast<std::uint32_t>(bits);
    if (opcode == w_i32_const) return operands_.push_constant(low);
    operands_.produce({op_constant, 0, 0, 0, low, static_cast<std::uint32_t>(bits >> 32)});
  }

  void translate_number(std::uint8_t opcode) {
    const Operand last = operands_.pop();
    if (opcode == w_i32_eqz && compares_i32(operands_.maker_of(last))) {
      Instruction test = operands_.withdraw();
      test.opcode = opposite_of(test.opcode);
      return operands_.produce(test);
    }
    if (!takes_two(opcode)) return operands_.produce({opcode, 0, operands_.slot_of(last)});
    const Operand first = operands_.pop();
    const bool on_i32 = opcode <= w_i32_ge_u || (opcode >= w_i32_add && opcode <= w_i32_rotr);
    if (!last.is_constant || !on_i32) {
      return operands_.produce({opcode, 0, operands_.slot_of(first), operands_.slot_of(last)});
    }
    // Unoptimised code masks every truth value.
    if (opcode == w_i32_and && last.constant == 1 && compares_i32(operands_.maker_of(first))) {
      return operands_.produce(operands_.withdraw());
    }
    const auto with = static_cast<std::uint16_t>(opcode + with_constant);
    operands_.produce({.opcode = with, .a = operands_.slot_of(first), .y = last.constant});
  }

  void translate_misc(std::uint32_t which) {
    constexpr std::uint32_t copy = 10;
    constexpr std::uint32_t fill = 11;
    if (which < 8) {
      const auto opcode = static_cast<std::uint16_t>(op_saturate + which);
      return operands_.produce({opcode, 0, operands_.take()});
    }
    if (which != copy && which != fill) fail_instruction(w_misc << 8 | which);
    in_.take(which == copy ? 2 : 1);
    const std::uint16_t size = operands_.take();
    const std::uint16_t from = operands_.take();
    operands_.emit({which == copy ? op_copy_memory : op_fill_memory, operands_.take(), from, size});
  }

  const Module& module_;
  const SourceMap& source_;
  const Module::Function& function_;
  Routine& routine_;
  std::vector<Instruction>& code_;
  ByteReader in_;
  std::uint8_t result_;
  std::vector<Local> locals_;
  Operands operands_;
  std::vector<Label> labels_;
  std::uint32_t address_ = 0;

  std::span<const SourceMap::Row> rows_;  // those still to come
  std::uint32_t site_ = SourceMap::same_site;
  std::uint32_t marked_ = SourceMap::same_site;
  bool is_shown_ = false;
  bool row_is_older_than_label_ = false;
  bool loop_is_due_ = false;
  bool has_read_stack_pointer_ = false;
  std::optional<std::uint16_t> base_slot_;
  bool has_frame_ = false;
};

}  // namespace

void fail_instruction(std::uint32_t opcode) {
  fail(cat("the program has a WebAssembly instruction that cannot run here: ", hex(opcode)));
}

Code::Code(const Module& module, const SourceMap& source) {
  routines.reserve(module.functions.size());
  for (const Module::Function& function : module.functions) {
    Routine& routine = routines.emplace_back();
    routine.entry = static_cast<std::uint32_t>(instructions.size());
    routine.signature = module.signatures[function.signature].identity;
    Translator(module, source, function, routine, instructions).translate();
  }
}

}  // namespace cachewalk::machine
