// The part of process.hpp that follows the directions about steps as the program runs.
#include <algorithm>

#include "scenes/program/narration.hpp"
#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_marks = 20'000;

}  // namespace

void MarkLog::add(std::uint32_t turn, const std::string& name, std::uint32_t step) {
  if (turn < turns_) return;
  ++turns_;
  if (++counts_[name] == 1 || turns_ <= most_marks) rows_ += cat(name, "\t", step, "\n");
}

bool Process::is_cued(const Cue* cue, std::uint32_t site) const {
  return std::ranges::count(directions_->at(site), cue) > 0;
}

bool Process::is_said(std::uint32_t site) const {
  return std::ranges::any_of(directions_->at(site), [this](const Cue* cue) {
    return cue->kind == Cue::Kind::say && applies(*cue, *this, depth());
  });
}

void Process::line_began(std::uint32_t before, std::uint32_t site) {
  const bool is_passing = passing_.cue != nullptr;
  for (const Cue* const cue : directions_->at(site)) {
    if (is_cued(cue, before) || (is_passing && cue->kind == Cue::Kind::mark)) continue;
    if (cue->kind == Cue::Kind::skip && passing_.cue == nullptr) {
      passing_ = {cue, machine_.shown_calls().size(), site, before == 0};
      machine_.allow_quiet_steps({});
    } else if (cue->is_action() && !cue->is_trailing) {
      act(*cue, tracer->state.steps + 1);
    }
  }
}

void Process::end_directed_line(std::uint32_t site, std::uint32_t step) {
  for (const Cue* const cue : directions_->at(site)) {
    if (passing_.cue != nullptr && cue->kind == Cue::Kind::mark) continue;
    if (cue->is_action() && cue->is_trailing) act(*cue, step);
  }
}

bool Process::pass_line(Ending ending, std::uint32_t next) {
  if (machine_.shown_calls().size() > passing_.calls) return false;
  if (ending != Ending::returning && is_cued(passing_.cue, next)) return false;
  const Passing passed = std::exchange(passing_, {});
  // A function that is passed over is part of the line that calls it, as the library's are.
  if (passed.is_from_entry && ending == Ending::returning) return false;
  if (directions_->skips_unsaid && !is_said(passed.site)) return false;
  note_excursion(ending);
  passed_ = passed.cue;
  take_step("skip", program_->lines[program_->source_map.sites[passed.site].line]);
  return true;
}

void Process::act(const Cue& cue, std::uint32_t step) {
  if (!applies(cue, *this, depth())) return;
  Cache& cache = tracer->state.cache;
  if (cue.kind == Cue::Kind::mark) {
    marks_->add(marks_passed_++, cue.name, step);
  } else if (cue.kind == Cue::Kind::flush) {
    cache.flush();
    TracingProbe::worked(cache.footprint() / 64);
  } else if (cue.kind == Cue::Kind::reset) {
    cache.reset_counts();
    ledger_.reset_counts();
    uncounted_accesses_ = accesses_;
    uncounted_instructions_ = machine_.executed();
  } else {
    TracingProbe::worked(machine_.memory.forget_wear() / 64);
    shows_footprints_ = true;
  }
}

}  // namespace cachewalk::program_scene
