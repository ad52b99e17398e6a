// The caption of a run's last step: its exit, a fault or a limit.
#include <algorithm>

#include "engine/text.hpp"
#include "objects/containers.hpp"
#include "objects/part_names.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "scenes/program/terms.hpp"
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_leaks_told = 3;

class EndingTeller {
 public:
  using Cause = machine::Fault::Cause;

  explicit EndingTeller(const Process& process)
      : process_(process), machine_(process.machine()), fault_(machine_.fault()), terms_(process) {}

  [[nodiscard]] std::string exit() const {
    const std::string text =
        cat("The program exits with code ", bold(machine_.exit_code()),
            tracer->muted ? ""
                          : cat(", after ",
                                counted(tracer->state.cache.first().counts.misses, "simulated miss",
                                        "simulated misses"),
                                " in ", counted(process_.counted_accesses(), "access", "accesses")),
            ".");
    const std::span<const Leak> leaks = process_.leaks();
    if (leaks.empty()) return text;
    Leak all;
    std::vector<std::string> sources;
    for (const Leak& leak : leaks) {
      all.blocks += leak.blocks;
      all.bytes += leak.bytes;
      if (sources.size() == most_leaks_told) continue;
      sources.push_back(cat(grouped(leak.blocks), " from ", terms_.line(leak.line)));
    }
    if (leaks.size() > most_leaks_told) sources.emplace_back("more");
    const std::string lost = cat(text, " It leaks ", bold(counted(all.blocks, "block")), " (",
                                 counted(all.bytes, "byte"), ")");
    if (leaks.size() > 1) return cat(lost, ": ", listed(sources), ".");
    return cat(lost, ", which ", terms_.line(leaks[0].line), " allocated and nothing freed.");
  }

  [[nodiscard]] std::string limit(std::uint32_t millions) const {
    const std::string stop =
        machine_.own_line() == 0 ? "The run stops" : cat("The run stops on ", own_line());
    if (machine_.limit() == machine::Limit::output) {
      return cat(stop, ": a program may print ", byte_size(machine::most_output),
                 ", and this one has. Print less to see the rest of the run.");
    }
    if (machine_.limit() == machine::Limit::memory) {
      const bool is_count =
          machine_.refused_bytes() + arena.shown.top() + 4096 < machine::most_memory;
      return cat(stop, ", which asks for ", bold(counted(machine_.refused_bytes(), "byte")),
                 machine_.refused_bytes() >= machine::most_memory
                     ? ""
                     : cat(" with ", counted(process_.live_blocks(), "block"), " in use"),
                 ". A program here may have ",
                 is_count ? cat(grouped(machine::most_blocks), " blocks at a time")
                          : cat(byte_size(machine::most_memory), " of heap and globals"),
                 ", so try it with less data.");
    }
    if (machine_.executed() < std::uint64_t{millions} * 1'000'000) {
      return cat(stop, ", after ", grouped(tracer->state.steps),
                 " steps, which is as many as a run may have.");
    }
    return cat(stop, ", unfinished, at its limit of ", bold(cat(grouped(millions), " million")),
               " instructions. ",
               millions < most_limit ? "If it is not in an endless loop, raise the param limit."
                                     : "No run may be longer.");
  }

  [[nodiscard]] std::string fault() const {
    switch (fault_.cause) {
      case Cause::use_after_free:
        return use_after_free();
      case Cause::outside_block:
        return overrun();
      case Cause::wild:
        return cat(accessor(), " ", counted(fault_.size, "byte"), " at ", hex(fault_.address),
                   ", where there is no variable and no block. An index is far out of range, or a "
                   "pointer is not valid.");
      case Cause::double_free:
        return cat(subject(), " frees ", terms_.block(block()), " a second time. ", history());
      case Cause::bad_free:
        return bad_free();
      case Cause::null:
        return cat(accessor(), " through a ", bold("null pointer"), null_pointer(), ".");
      case Cause::null_call:
        return cat(subject(), " calls a function through a ", bold("null pointer"), null_pointer(),
                   ".");
      case Cause::stack_overflow:
        return stack_overflow();
      case Cause::exception:
        return exception();
      case Cause::assertion:
        return cat("The assertion ", bold(escaped(fault_.message, 80)), " on ", own_line(),
                   " fails", values_on_line(), ", so the program aborts.");
      case Cause::abort:
        return cat(subject(), " aborts the program", last_error(), ".");
      case Cause::thread:
        return cat(subject(),
                   " starts a thread, and threads cannot run here. Call its function "
                   "directly to step through it.");
      case Cause::division_by_zero:
        return cat(subject(), " divides an integer by ", bold("zero"), values_on_line(), ".");
      case Cause::overflow:
        return cat(subject(),
                   " divides or converts a number, and the result does not fit in its "
                   "integer type.");
      case Cause::bad_call:
        return cat(subject(),
                   " makes a call through a pointer that leads to no function of that "
                   "type. An object may be destroyed or overwritten, or a cast wrong.");
      default:
        return cat(subject(), " reaches a trap", last_error(),
                   ". The compiler puts one where no valid program can go, such as past the end "
                   "of a function that has to return a value.");
    }
  }

 private:
  [[nodiscard]] bool is_optimised() const { return process_.program().source_map.is_optimised; }
  [[nodiscard]] std::string own_line() const { return terms_.line(machine_.own_line()); }
  [[nodiscard]] std::string subject() const { return with_capital(own_line()); }

  // "Line 7 reads", or "A library call on line 7 writes".
  [[nodiscard]] std::string accessor() const {
    const auto shown = machine_.shown_calls();
    const bool is_own =
        machine_.own_line() == 0 || (shown.back().call + 1 == machine_.calls().size() &&
                                     !process_.line_at(process_.depth()).file->is_library);
    return cat(is_own ? subject() : cat("A library call on ", own_line()),
               fault_.is_write ? " writes" : " reads");
  }

  [[nodiscard]] const machine::Allocation& allocation() const {
    return *machine_.memory.block_near(fault_.block);
  }
  [[nodiscard]] Block block() const { return terms_.typed(process_.block_of(allocation())); }

  [[nodiscard]] std::string history() const {
    const std::string made = cat(with_capital(terms_.line(allocation().line)), " allocated it");
    if (!allocation().is_freed) return made + ".";
    return cat(made, ", and ", bold(terms_.line(allocation().freed_line)), " freed it.");
  }

  // "element 10", "the field x of element 10", "the field next", "64 bytes from byte 8"; or empty.
  [[nodiscard]] std::string accessed_part() const {
    const Block whole = block();
    const std::int64_t offset = std::int64_t{fault_.address} - std::int64_t{fault_.block};
    const std::int64_t each = whole.type != nullptr ? whole.type->size : 0;
    if (each == 0 || fault_.size > each || whole.size % each != 0) {
      return fault_.size == 1 ? cat("byte ", offset)
                              : cat(counted(fault_.size, "byte"), " from byte ", offset);
    }
    const std::int64_t within = (offset % each + each) % each;
    const std::int64_t index = (offset - within) / each;
    const std::string path = field_name_at(*whole.type, static_cast<std::uint32_t>(within));
    const std::size_t dot = path.find('.');
    const bool is_field = dot != std::string::npos && fault_.size < each;
    const std::string field = is_field ? cat("the field ", escaped(path.substr(dot + 1), 40)) : "";
    if (index == 0 && whole.size == each) return is_field ? field : "";
    return cat(field, is_field ? " of " : "", "element ", bold(index));
  }

  [[nodiscard]] std::string use_after_free() const {
    const std::string part = accessed_part();
    return cat(accessor(), " ", part, part.empty() ? "" : " of ", terms_.block(block()),
               " after it was freed. ", history());
  }

  [[nodiscard]] std::string overrun() const {
    const Block whole = block();
    const bool is_array = whole.type != nullptr && whole.size > whole.type->size;
    const std::string name =
        is_array && !whole.is_freed ? terms_.array_of({whole.type, whole.address}) : "";
    const std::string part = accessed_part();
    return cat(accessor(), fault_.address < fault_.block ? " before the start" : " past the end",
               " of ", name, name.empty() ? "" : ", ", terms_.block(whole),
               part.empty() ? "" : ": ", part, ". ", history());
  }

  [[nodiscard]] std::string bad_free() const {
    const std::string rule = " Only the address that new or malloc returned can be freed.";
    if (fault_.block != 0) {
      const std::uint32_t offset = fault_.address - fault_.block;
      const bool is_array = offset <= 16 && block().type == nullptr;
      return cat(subject(), " frees an address ", counted(offset, "byte"), " into ",
                 terms_.block(block()), " from ", terms_.line(allocation().line), ".", rule,
                 is_array ? " An array from new[] needs delete[]." : "");
    }
    const bool is_local = machine::AddressSpace::is_on_stack(fault_.address);
    const std::optional<ValuePath> path = terms_.path(terms_.after, fault_.address, 1);
    const bool is_named = path && !path->text.starts_with('*');
    return cat(subject(), " frees ",
               is_named ? cat("the address of ", path->text) : hex(fault_.address), ", which is ",
               is_local ? "on the stack." : "not on the heap.", rule);
  }

  // Which of the line's pointers are null, if it names any.
  [[nodiscard]] std::string null_pointer() const {
    if (is_optimised()) return {};
    std::vector<std::string> names;
    for (const auto& [text, value, is_followed] : mentions_on_line(process_)) {
      const Value smart = member(Container(process_, value).value(), "pointer");
      const Value pointer = is_pointer(*value.type) ? value : smart;
      if (pointer.bytes == nullptr || !is_pointer(*pointer.type) || bits_of(pointer) != 0) continue;
      if (is_followed) return cat(": ", escaped(text, 60), " is ", terms_.null());
      names.push_back(escaped(text, 60));
    }
    return names.size() == 1 ? cat(": ", names[0], " is ", terms_.null()) : "";
  }

  [[nodiscard]] std::string values_on_line() const {
    const std::string values = is_optimised() ? "" : terms_.values_on_line();
    return values.empty() ? "" : cat(", with ", values);
  }

  // The library says why it gives up.
  [[nodiscard]] std::string last_error() const {
    const std::string_view errors = machine_.traffic.errors;
    const std::string_view said =
        trimmed(errors.substr(std::min<std::size_t>(process_.deeds().errors, errors.size())));
    return said.empty() ? "" : cat(", saying \"", escaped(said, 100, '"'), "\"");
  }

  [[nodiscard]] std::string stack_overflow() const {
    const auto shown = machine_.shown_calls();
    const std::string room = byte_size(machine::most_stack);
    if (process_.depth() == 0) return cat("The library overflows the stack, which has ", room, ".");
    const std::string function = terms_.function(process_.depth());
    const std::uint32_t needed = shown.back().top - fault_.address;
    if (fault_.address != 0 && needed > machine::most_stack / 4) {
      return cat("The stack overflows in ", function, ", whose variables need at least ",
                 bold(counted(needed, "byte")), ". The stack has ", room,
                 ", so put large arrays on the heap or make them static.");
    }
    return cat("The stack overflows in ", function, ", ", bold(counted(process_.depth(), "call")),
               " deep. It has room for ", room, " and ", grouped(machine::most_calls),
               " calls; check that the recursion can end.");
  }

  [[nodiscard]] std::string exception() const {
    const char* const quote = fault_.name == "int" ? "" : "\"";
    const std::string message =
        fault_.message.empty() ? ""
                               : cat(" (", quote, escaped(fault_.message, 100, '"'), quote, ")");
    return cat(subject(), " throws ",
               fault_.name.empty() ? "an exception" : bold(escaped(fault_.name, 60)), message,
               ". Nothing can be caught here, so the program ends.");
  }

  const Process& process_;
  const machine::Machine& machine_;
  const machine::Fault& fault_;
  Terms terms_;
};

}  // namespace

std::string ending_of(const Process& process, std::uint32_t limit) {
  const EndingTeller teller(process);
  const machine::Status status = process.machine().status();
  return status == machine::Status::exited  ? teller.exit()
         : status == machine::Status::limit ? teller.limit(limit)
                                            : teller.fault();
}

}  // namespace cachewalk::program_scene
