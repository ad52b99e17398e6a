// How a run begins and ends, and which line of which call it is on.
#include "machine/machine.hpp"

#include <algorithm>
#include <utility>

namespace cachewalk::machine {

Machine::Machine(const Image& image, const Surroundings& surroundings, Observer& observer)
    : memory(image.module, image.source.globals),
      image_(&image),
      sites_(image.source.sites.data()),
      surroundings_(&surroundings),
      observer_(&observer),
      slots_(image.code.routines[image.module.start].slots),
      globals_(image.module.globals.begin(), image.module.globals.end()),
      calls_{{image.module.start, image.code.routines[image.module.start].entry}},
      line_size_(surroundings.line_size) {
  runs_.resize(std::ranges::max(image.source.sites, {}, &Site::own_line).own_line + 1);
  globals_[0] = stack_top;
  traffic.random = surroundings.seed;
}

void Machine::run(std::uint32_t least, std::uint32_t most, bool watched) {
  if (status_ != Status::running) return;
  watched_ = watched;
  memory.slow_all_writes(watched);
  allow_quiet_steps({});
  interpret(executed_ + least, executed_ + most);
  tell_backlog();
}

void Machine::tell_backlog() {
  Touch* const end = std::exchange(next_touch_, touches_.data());
  Touch* const middle = std::exchange(step_touches_, touches_.data());
  if (middle != touches_.data()) observer_->touched({touches_.data(), middle});
  if (quiet_steps_.count > 0) observer_->stepped(std::exchange(quiet_steps_, {}));
  if (middle != end) observer_->touched({middle, end});
}

void Machine::allow_quiet_steps(QuietDepths depths) {
  allowed_depths_ = depths;
  quiet_depths_ = {};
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
    line_ = own_line_ = depth_ = 0;
    quiet_depths_ = {};
    return;
  }
  const ShownCall& shown = shown_.back();
  const Site& site = sites_[shown.site];
  own_line_ = site.own_line != 0 ? site.own_line : shown.line_outside;
  depth_ = shown.depth_outside + site.depth;
  line_ = site.line;
  quiet_depths_ = site.is_ordinary() ? allowed_depths_ : QuietDepths{};
}

bool Machine::end_line(Observer::Ending ending, std::uint32_t address, std::uint32_t next) {
  ShownCall& shown = shown_.back();
  if (!shown.has_stepped && ending == Observer::Ending::line) ending = Observer::Ending::opening;
  shown.has_stepped = true;
  shown.loop = 0;
  shown.address = address;
  ++runs_[own_line_];
  tell_backlog();
  return observer_->line_ended(ending, next);
}

bool Machine::begin_line(const Instruction& instruction) {
  ShownCall& shown = shown_.back();
  if (shown.site == instruction.x) return false;
  const bool ends = shown.site != 0 && sites_[shown.site].line != sites_[instruction.x].line;
  const bool has_stepped = ends && end_line(Observer::Ending::line, instruction.y, instruction.x);
  const std::uint32_t before = std::exchange(shown.site, instruction.x);
  shown.address = instruction.y;
  find_line();
  if (sites_[instruction.x].is_announced) {
    tell_backlog();
    observer_->line_began(before, instruction.x);
  }
  return has_stepped;
}

bool Machine::end_round(const Instruction& instruction) {
  const bool has_stepped = end_line(Observer::Ending::line, instruction.y, shown_.back().site);
  find_line();
  return has_stepped;
}

void Machine::enter() {
  shown_.push_back({.call = static_cast<std::uint32_t>(calls_.size() - 1),
                    .top = static_cast<std::uint32_t>(globals_[0]),
                    .depth_outside = depth_,
                    .line_outside = own_line_});
  line_ = 0;
  quiet_depths_ = {};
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
    tell_backlog();  // an array that was here before may have wear to come
    memory.add_array({base + array.address, array.size, array.tag});
  }
  return true;
}

void Machine::leave() {
  memory.drop_arrays(shown_.back().top);
  shown_.pop_back();
  find_line();
}

}  // namespace cachewalk::machine
