// The snapshot's `state`.
#include <array>

#include "objects/value_json.hpp"
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

using Cause = machine::Fault::Cause;

constexpr std::uint32_t frames_at_each_end = 100;
constexpr std::uint32_t most_listed_blocks = 20'000;

const char* kind_of(Cause cause) {
  switch (cause) {
    case Cause::use_after_free:
      return "use-after-free";
    case Cause::outside_block:
    case Cause::wild:
      return "out-of-bounds";
    case Cause::double_free:
      return "double-free";
    case Cause::null:
    case Cause::null_call:
      return "null";
    case Cause::stack_overflow:
      return "stack-overflow";
    case Cause::exception:
      return "exception";
    case Cause::bad_free:
    case Cause::assertion:
    case Cause::abort:
    case Cause::thread:
      return "abort";
    default:
      return "trap";
  }
}

void write_line(Json& json, SourceLine line) {
  json.field("line", line.number)
      .field("file", line.file != nullptr ? line.file->name.c_str() : "");
}

void write_stack(Json& json, const Process& process) {
  json.key("stack").array();
  for (std::uint32_t depth = 1; depth <= process.depth(); ++depth) {
    if (depth > frames_at_each_end)
      depth = std::max(depth, process.depth() - frames_at_each_end + 1);
    const Frame frame = process.frame(depth);
    write_line(json.object().field("function", frame.function), process.line_at(depth));
    write_variables(json.key("variables"), process, frame.variables);
    json.end();
  }
  json.end().field("depth", process.depth());
}

void write_blocks(Json& json, const Process& process) {
  json.key("blocks").array();
  std::uint32_t listed = 0;
  process.each_block([&](const Block& block) {
    json.object().field("address", hex(block.address)).field("size", block.size).key("type");
    block.type != nullptr ? json.value(block.type->name) : json.null();
    json.field("count", block.size / (block.type != nullptr ? block.type->size : 1));
    json.field("line", block.line).end();
    return ++listed < most_listed_blocks;
  });
  json.end().field("blockCount", process.live_blocks()).key("leaks").array();
  for (const auto [line, blocks, bytes] : process.leaks()) {
    write_line(json.object(), process.program().lines[line]);
    json.field("blocks", blocks).field("bytes", bytes).end();
  }
  json.end();
}

}  // namespace

void write_state(Json& json, const Process& process) {
  using machine::Status;
  constexpr std::array statuses{"running", "exited", "fault", "limit"};
  const machine::Machine& machine = process.machine();
  json.field("status", statuses[static_cast<std::size_t>(machine.status())]).key("exit");
  machine.status() == Status::exited ? json.value(machine.exit_code()) : json.null();
  json.field("output", std::string_view(machine.traffic.output));
  json.field("errors", std::string_view(machine.traffic.errors)).key("fault");
  if (machine.status() == Status::fault) {
    json.object().field("kind", kind_of(machine.fault().cause));
    json.field("line", process.program().lines[machine.own_line()].number).end();
  } else {
    json.null();
  }
  write_stack(json, process);
  write_variables(json.key("globals"), process, process.globals());
  write_blocks(json, process);
}

}  // namespace cachewalk::program_scene
