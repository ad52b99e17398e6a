// How a run begins and ends, and which line of which call it is on.
#include "machine/machine.hpp"

#include <utility>

namespace cachewalk::machine {

Machine::Machine(const Image& image, const Surroundings& surroundings, Observer& observer)
    : memory(image.module, image.source.globals),
      image_(&image),
      surroundings_(&surroundings),
      observer_(&observer),
      slots_(image.code.routines[image.module.start].slots),
      globals_(image.module.globals.begin(), image.module.globals.end()),
      calls_{{image.module.start, image.code.routines[image.module.start].entry}} {
  globals_[0] = stack_top;
  traffic.random = surroundings.seed;
}

void Machine::exit(std::int32_t code) {
  status_ = Status::exited;
  exit_code_ = code;
}

void Machine::stop_at(Limit limit, std::uint64_t amount) {
  status_ = Status::limit;
  limit_ = limit;
  refused_ = amount;
}

void Machine::stop_for(Fault fault) {
  status_ = Status::fault;
  fault_ = std::move(fault);
}

const std::uint64_t* Machine::local(const ShownCall& shown, std::uint32_t index) const {
  const Call& call = calls_[shown.call];
  const std::vector<std::uint16_t>& locals = image_->code.routines[call.routine].locals;
  return index < locals.size() ? &slots_[call.first_slot + locals[index]] : nullptr;
}

void Machine::find_line() {
  if (shown_.empty()) {
    own_line_ = depth_ = 0;
    return;
  }
  const ShownCall& shown = shown_.back();
  const Site& site = image_->source.sites[shown.site];
  own_line_ = site.own_line != 0 ? site.own_line : shown.line_outside;
  depth_ = shown.depth_outside + site.depth;
}

bool Machine::end_line(Observer::Ending ending, std::uint32_t address, std::uint32_t next) {
  ShownCall& shown = shown_.back();
  if (!shown.has_stepped && ending == Observer::Ending::line) ending = Observer::Ending::opening;
  shown.has_stepped = true;
  shown.loop = 0;
  shown.address = address;
  return observer_->line_ended(ending, next);
}

bool Machine::begin_line(const Instruction& instruction) {
  ShownCall& shown = shown_.back();
  if (shown.site == instruction.x) return false;
  const std::vector<Site>& sites = image_->source.sites;
  const bool ends = shown.site != 0 && sites[shown.site].line != sites[instruction.x].line;
  const bool has_stepped = ends && end_line(Observer::Ending::line, instruction.y, instruction.x);
  const std::uint32_t before = std::exchange(shown.site, instruction.x);
  shown.address = instruction.y;
  find_line();
  if (sites[instruction.x].is_announced) observer_->line_began(before, instruction.x);
  return has_stepped;
}

// A loop that lies on one line takes a step for each time round.
bool Machine::pass_loop(const Instruction& instruction) {
  ShownCall& shown = shown_.back();
  const bool ends = shown.site != 0 && shown.loop >= instruction.y;
  const bool has_stepped = ends && end_line(Observer::Ending::line, instruction.y, shown.site);
  shown.loop = instruction.y;
  return has_stepped;
}

void Machine::enter() {
  shown_.push_back({.call = static_cast<std::uint32_t>(calls_.size() - 1),
                    .top = static_cast<std::uint32_t>(globals_[0]),
                    .depth_outside = depth_,
                    .line_outside = own_line_});
}

bool Machine::open_frame(std::uint32_t base) {
  ShownCall& shown = shown_.back();
  if (base >= stack_top) return true;
  if (!memory.open_frame(base, shown.top)) {
    stop_for({.cause = Fault::Cause::stack_overflow, .address = base});
    return false;
  }
  shown.base = base;
  const Routine& routine = image_->code.routines[calls_.back().routine];
  for (const Area& array : image_->source.frames[routine.frame].arrays) {
    memory.add_array({base + array.address, array.size, array.tag});
  }
  return true;
}

void Machine::leave(std::uint32_t address, std::uint64_t result) {
  result_ = result;
  if (shown_.back().site != 0) end_line(Observer::Ending::returning, address, 0);
  memory.drop_arrays(shown_.back().top);
  shown_.pop_back();
  find_line();
}

}  // namespace cachewalk::machine
