// How the machine's lines become steps.
#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {
namespace {

// A longer step is spread over several units, and shows only the accesses of the last.
constexpr std::uint32_t most_at_a_time = 2'000'000;
constexpr std::uint32_t last_step = 990'000'000;
constexpr std::size_t most_excursions = 200;

Event event_at(const char* name, SourceLine line) {
  return {name, line.file != nullptr ? line.file->name.c_str() : "", line.number};
}

}  // namespace

void Deeds::Blocks::add(const machine::Allocation& block) {
  if (count < first.size()) first[count] = block;
  ++count;
  bytes += block.size;
}

Process::Process(const Program& program, const Directions& directions,
                 const machine::Surroundings& surroundings, Journal& journal, MarkLog& marks)
    : program_(&program),
      directions_(&directions),
      journal_(&journal),
      marks_(&marks),
      machine_(*program.image, surroundings, *this),
      ledger_(program) {}

bool Process::run_on(std::uint64_t most_instructions) {
  using machine::Status;
  const std::uint64_t before = machine_.executed();
  const std::uint64_t work = tracer->state.work;
  if (tracer->recording) journal_->begin(tracer->stop_at);
  machine_.run(least_at_a_time, most_at_a_time, !tracer->is_unobserved());
  TracingProbe::worked((machine_.executed() - before) / 4);
  // A program's accesses and steps come in batches, and so cost less than a structure's.
  tracer->state.work = work + (tracer->state.work - work) / 4;
  if (machine_.status() == Status::running) {
    deeds_.is_long = machine_.executed() - before >= most_at_a_time;
    if (machine_.executed() < most_instructions && tracer->state.steps < last_step) return false;
    machine_.stop_at(machine::Limit::instructions);
  }
  if (machine_.status() != Status::exited) {
    take_step(machine_.status() == Status::fault ? "fault" : "limit",
              depth() > 0 ? line_at(depth()) : SourceLine{});
    return true;
  }
  find_leaks();
  take_step("exit", program_->lines[leaks_.empty() ? machine_.own_line() : leaks_[0].line]);
  return true;
}

void Process::take_step(const char* event, SourceLine line) {
  tracer->state.depth = depth();
  TracingProbe::step(event_at(event, line));
  begin_deeds(depth());
}

void Process::begin_deeds(std::uint32_t depth) {
  const machine::Traffic& traffic = machine_.traffic;
  deeds_.allocated.count = deeds_.freed.count = 0;
  deeds_.allocated.bytes = deeds_.freed.bytes = 0;
  deeds_.is_long = false;
  deeds_.depth = depth;
  deeds_.accesses = accesses_;
  deeds_.misses = tracer->state.misses;
  deeds_.output = static_cast<std::uint32_t>(traffic.output.size());
  deeds_.errors = static_cast<std::uint32_t>(traffic.errors.size());
  deeds_.input_read = traffic.input_read;
  deeds_.files_tried = traffic.files_tried;
}

bool Process::line_ended(Ending ending, std::uint32_t next) {
  const std::uint32_t site = machine_.shown_calls().back().site;
  if (program_->scopes[program_->site_scopes[site]].sees_varying_array) add_varying_arrays();
  ledger_.note_step(*this, machine_);
  const machine::Site& place = program_->source_map.sites[site];
  bool has_stepped = true;
  if (passing_.cue != nullptr) [[unlikely]] {
    has_stepped = pass_line(ending, next);
  } else if (directions_->skips_unsaid && !is_said(site)) [[unlikely]] {
    has_stepped = false;
  } else {
    note_excursion(ending);
    take_step(ending == Ending::line      ? "line"
              : ending == Ending::opening ? "call"
                                          : "return",
              program_->lines[place.line]);
  }
  if (!has_stepped && depth() <= 2 && ending == Ending::returning) is_on_excursion_ = false;
  if (place.is_announced) end_directed_line(site, tracer->state.steps + (has_stepped ? 0 : 1));
  machine_.allow_quiet_steps(quiet_depths());
  return has_stepped;
}

// A step can be quiet if nobody looks at it, and it can neither begin nor end a chapter.
machine::QuietDepths Process::quiet_depths() const {
  constexpr std::uint32_t all = 1U << 30;
  if (!tracer->only_counts_steps() || passing_.cue != nullptr || directions_->skips_unsaid ||
      ledger_.is_census_due()) {
    return {};
  }
  if (excursions_.size() == most_excursions && excursions_.back().function == nullptr) {
    return {0, all};
  }
  return is_on_excursion_ ? machine::QuietDepths{2, all} : machine::QuietDepths{0, 2};
}

void Process::stepped(const machine::QuietSteps& steps) {
  if (steps.last_inner > 0) excursions_.back().end = tracer->state.steps + steps.last_inner;
  is_on_excursion_ = steps.depth >= 2;
  tracer->state.depth = steps.depth;
  const SourceLine line = program_->lines[program_->source_map.sites[steps.site].line];
  tracer->count_steps(steps.count, event_at("line", line));
  begin_deeds(steps.depth);
}

void Process::note_excursion(Ending ending) {
  const std::uint32_t step = tracer->state.steps + 1;
  if (depth() >= 2 && !is_on_excursion_) {
    const Scope* const function = &function_at(2);
    if (excursions_.size() < most_excursions) {
      excursions_.push_back({function, step - 1, step});
    } else if (excursions_.back().function != function) {
      excursions_.back().function = nullptr;
    }
  }
  if (depth() >= 2) excursions_.back().end = step;
  is_on_excursion_ = depth() > 2 || (depth() == 2 && ending != Ending::returning);
}

std::vector<Chapter> Process::chapters() const {
  std::vector<Chapter> chapters;
  for (const auto [function, start, end] : excursions_) {
    chapters.push_back({function != nullptr ? function->name : "more calls", start, end});
  }
  return chapters;
}

// Their places are known only once their lines have run.
void Process::add_varying_arrays() {
  for (const Variable& variable : frame(depth()).variables) {
    const Declaration& declaration = program_->declarations[variable.declaration];
    if (declaration.length.empty() || variable.value.address == 0) continue;
    machine_.memory.add_array({static_cast<std::uint32_t>(variable.value.address),
                               variable.value.type->size, declaration.tag});
  }
}

void Process::touched(std::span<const machine::Touch> touches) {
  accesses_ += ledger_.count(touches, machine_.memory);
}

void Process::will_write(std::uint32_t address, std::uint32_t size) {
  tracer->write_unmodelled(address, size);
  if (tracer->state.steps + 1 != tracer->stop_at || machine_.shown_calls().empty()) return;
  const machine::ShownCall& call = machine_.shown_calls().back();
  // What the library keeps on the stack is gone when the line ends.
  const bool is_passing = machine::AddressSpace::is_on_stack(address) &&
                          address < (call.base != 0 ? call.base : call.top) &&
                          !machine_.memory.is_in_array(address);
  if (is_passing) return;
  const machine::Allocation* const block = machine_.memory.block_near(address);
  const bool was_set =
      block != nullptr ? !deeds_.made(block->serial) : machine_.memory.is_written(address, size);
  journal_->add(address, size, was_set ? bytes_at(address, size) : nullptr);
}

const Journal& Process::journal() const {
  static const Journal empty;
  return journal_->step() == tracer->state.steps ? *journal_ : empty;
}

bool Process::was_written(std::uint64_t address, std::uint64_t size) const {
  return journal().covers(address, size);
}

void Process::allocated(machine::Allocation& block) {
  block.tag = ledger_.account_for(machine_);
  if (ledger_.is_census_due()) machine_.allow_quiet_steps({});
  if (block.line == 0) return;
  ++own_blocks_;
  deeds_.allocated.add(block);
}

void Process::freed(const machine::Allocation& block) {
  if (block.line == 0) return;
  --own_blocks_;
  deeds_.freed.add(block);
}

}  // namespace cachewalk::program_scene
