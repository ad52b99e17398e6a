#include "engine/run.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <csetjmp>
#include <utility>

#include "engine/cache_spec.hpp"
#include "engine/table.hpp"

namespace cachewalk {
namespace {

std::vector<std::string> read_compare(std::string_view table) {
  std::vector<std::string> cells;
  for (TableReader row(table); row.next();) {
    for (std::size_t cell = 0; cell < row.size(); ++cell) cells.push_back(row.text(cell));
  }
  return cells;
}

std::string set_caption(const PlannedOp& planned) {
  std::vector<std::string> changes;
  std::string held;
  for (const std::string& setting : planned.op.args) {
    const std::string_view name = split(setting, '=').front();
    if (planned.params->is_compared(name)) {
      held = cat("This side keeps ", bold(cat(name, "=", planned.params->text(name))),
                 ", since that is what is compared.");
    } else {
      changes.push_back(setting);
    }
  }
  if (changes.empty()) return held;
  return cat("From here on, ", bold(joined(changes)), ".", held.empty() ? "" : " ", held);
}

std::string focus_caption(const Op& op) {
  std::string names;
  for (std::size_t i = 0; i < op.args.size(); ++i) {
    names += cat(list_joint(i, op.args.size()), bold(op.args[i]));
  }
  return cat("Look at ", names, ".");
}

// "Probes: 9; longest probe: 2; simulated misses: 5"
std::string figures(const Subject& subject, const Cache& cache) {
  std::vector<Metric> metrics = subject.metrics();
  if (const LevelCounts& counts = cache.first().counts; counts.accesses > 0 || metrics.empty()) {
    metrics.push_back({"simulated misses", static_cast<double>(counts.misses)});
  }
  std::string text;
  for (const auto [name, value] : metrics) {
    const bool whole = value >= 0 && value == std::floor(value);
    text += cat(text.empty() ? "" : "; ", name, ": ",
                bold(whole ? grouped(static_cast<std::uint64_t>(value)) : cat(value)));
  }
  text.front() = static_cast<char>(text.front() & ~0x20);  // a capital
  return text;
}

}  // namespace

Params read_params(const Description& description, std::string_view table,
                   std::string_view compare) {
  const std::vector<std::string> comparison = read_compare(compare);
  Params params(description.params, comparison.empty() ? "" : comparison.front());
  for (TableReader row(table); row.next();) params.set(row.text(0), row.text(1));
  return params;
}

Run::Run(const SceneEntry& entry, const RunSettings& settings, std::span<std::uint8_t> memory)
    : entry_(&entry),
      params_(std::make_shared<const Params>(
          read_params(entry.description, settings.params, settings.compare))),
      cache_spec_(
          parse_cache_spec(settings.cache.empty() ? entry.description.cache : settings.cache)),
      examples_(entry.description,
                {*params_, cache_spec_, settings.seed,
                 settings.data ? std::optional(std::string(settings.given_data)) : std::nullopt,
                 read_compare(settings.compare)}),
      tracer_(cache_spec_),
      keyframes_(settings.keyframe_budget),
      has_data_(settings.data.has_value()) {
  arena.adopt(memory.data(), memory.size());
  tracer = &tracer_;
  tracer_.muted = true;  // a run begins with a cold cache
  subject_ = entry.make({*params_, settings.seed, has_data_, settings.data.value_or("")});
  tracer_.state = {Cache(cache_spec_)};
  tracer_.muted = !settings.traced;
  tracer_.miss_log = &step_misses_;
}

double Run::read_on() {
  if (keyframes_.count() > 0) return 1;
  const double share = subject_->read_on();
  if (share == 1) keyframes_.add(0);
  return share;
}

Run::~Run() {
  if (keyframes_.count() > 0) restore(keyframes_.before(0));
  tracer_.miss_log = nullptr;
  subject_->~Subject();
  tracer = nullptr;
}

void Run::edit(std::string_view ops) {
  while (keyframes_.count() == 0) read_on();
  // A failed unit may have left the scene half changed, and `plan` is about to be called on it.
  if (!between_units_ && !showing_) restore(keyframes_.before(next_unit_));
  Plan plan(description(), *subject_, params_, has_data_, ops);
  const std::uint32_t kept = std::min(plan.units_shared_with(plan_), units_run());
  plan_ = std::move(plan);
  const bool open_ended = plan_.units() > 0 && plan_.op_of(0).is_open_ended();
  if (open_ended) keyframes_.be_frugal();
  for (std::vector<std::uint32_t>* const series : {&unit_ends_, &unit_misses_}) {
    series->resize(kept);
    // Moving millions of counts could not be paused. An open-ended plan is only an upper bound.
    if (!open_ended) series->reserve(std::bit_ceil(plan_.units()));
  }
  step_misses_.resize(std::min<std::size_t>(step_misses_.size(), steps() + 1));
  while (!stray_targets_.empty() && stray_targets_.back().unit >= kept) stray_targets_.pop_back();
  keyframes_.drop_after(kept);
  if (position() > steps()) between_units_ = showing_ = false;
}

std::uint32_t Run::unit_of(std::uint32_t step) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(unit_ends_, step) -
                                    unit_ends_.begin());
}

void Run::restore(const Keyframes::Keyframe& keyframe) {
  arena.restore(keyframe.arena);
  tracer_.state = keyframe.tracer;
  // A unit that was given up has left these as they were.
  tracer_.recording = false;
  tracer_.stop_at = 0;
  tracer_.watch = nullptr;
  next_unit_ = keyframe.unit;
  between_units_ = true;
  showing_ = false;
}

// Brings the live state to just before `unit`, by way of a keyframe if that is shorter.
bool Run::reach(std::uint32_t unit, std::uint64_t work) {
  if (between_units_ && next_unit_ == unit) return true;
  const Keyframes::Keyframe& nearest = keyframes_.before(unit);
  if (!between_units_ || next_unit_ > unit || next_unit_ < nearest.unit) restore(nearest);
  for (const std::uint64_t limit = tracer_.state.work + work; next_unit_ < unit; run_unit()) {
    if (tracer_.state.work >= limit) return false;
    keyframes_.offer(next_unit_, false);
  }
  return true;
}

void Run::run_unit() {
  const PlannedOp& planned = plan_.op_of(next_unit_);
  const std::uint32_t before = tracer_.state.steps;
  between_units_ = showing_ = false;
  if (planned.common) {
    run_common(planned);
  } else {
    planned.form->run(*subject_, planned.op, next_unit_ - planned.first_unit);
  }
  if (tracer_.state.steps == before) {
    const bool last = next_unit_ + 1 == planned.first_unit + planned.units;
    const bool spare = planned.form != nullptr && planned.form->has_spare_units;
    if (last || !spare) TracingProbe::unmarked_step("done");
  }
  showing_ = tracer_.recording;
  tracer_.end_unit(planned.is_open_ended());
  ++next_unit_;
  between_units_ = true;
}

void Run::run_common(const PlannedOp& planned) {
  if (planned.op.is("say")) {
    TracingProbe::unmarked_step("say");
  } else if (planned.op.is("set")) {
    subject_->set(*planned.params);
    TracingProbe::unmarked_step("set");
  } else if (planned.op.points()) {
    const bool is_note = planned.op.is("note");
    TracingProbe::unmarked_step(is_note ? "note" : planned.op.is("focus") ? "focus" : "unfocus");
  } else if (planned.op.is("flush")) {
    tracer_.state.cache.flush();
    if (planned.form != nullptr) planned.form->run(*subject_, planned.op, 0);
    TracingProbe::unmarked_step("flush");
  } else {
    tracer_.state.cache.reset_counts();
    tracer_.state.counters = {};
    TracingProbe::unmarked_step("reset-counters");
  }
}

void Run::check_targets(const Op& op) {
  for (const std::string& path : std::span(op.args).first(op.is("note") ? 1 : op.args.size())) {
    const auto failure = attempt([&] { subject_->check_target(path, description()); });
    if (!failure) continue;
    if (!examples_.under_compare()) fail(*failure);
    stray_targets_.push_back({next_unit_, path, failure->message});
  }
}

void Run::run_until_stopped() {
  if (setjmp(tracer_.stop) == 0) run_unit();
}

bool Run::advance(std::uint64_t work) {
  if (units_run() == plan_.units()) return true;
  const auto failure = attempt([&] {
    if (!reach(units_run(), work)) return;
    const std::uint64_t limit = tracer_.state.work + work;
    while (units_run() < plan_.units() && tracer_.state.work < limit) {
      keyframes_.offer(next_unit_, false);
      // The end is the likeliest step to be shown next, and in live play it always is.
      const PlannedOp& planned = plan_.op_of(next_unit_);
      const bool open_ended = planned.is_open_ended();
      if (planned.common && planned.op.points()) check_targets(planned.op);
      if (next_unit_ + 1 == plan_.units() && !open_ended) tracer_.start_recording();
      run_unit();
      if (open_ended) plan_.count_again(next_unit_ - 1, *subject_);
      unit_ends_.push_back(tracer_.state.steps);
      unit_misses_.push_back(tracer_.state.misses);
    }
  });
  if (failure) fail_in(plan_.op_of(next_unit_), *failure);
  return units_run() == plan_.units();
}

bool Run::seek(std::uint32_t step, std::uint64_t work) {
  step = std::min(step, steps());
  if (showing_ && position() == step) return true;
  const std::uint32_t unit = unit_of(step);
  if (!reach(unit, work)) return false;
  tracer_.start_recording();
  if (step == 0) {
    tracer_.end_unit();
  } else {
    const bool inside = step < unit_ends_[unit] || plan_.op_of(unit).is_open_ended();
    if (inside) keyframes_.offer(unit, true);
    tracer_.stop_at = inside ? step : 0;
    run_until_stopped();
    tracer_.stop_at = 0;
    tracer_.recording = false;
  }
  showing_ = true;
  return true;
}

void Run::search(const Watch& watch, Search& search) {
  constexpr std::uint64_t work = 200'000;
  const std::uint32_t from = std::min(search.from, steps());
  search.done = from == (search.forwards ? steps() : 0);
  if (search.done) return;
  const std::uint32_t last = search.forwards ? units_run() - 1 : unit_of(from);
  if (!search.under_way) {
    // In an open-ended op, a step may have begun in the unit where the one before it ended.
    const std::uint32_t overlap = plan_.op_of(unit_of(from)).is_open_ended() ? 1 : 0;
    std::uint32_t first = unit_of((search.forwards ? from + 1 : from) - overlap);
    if (!search.forwards) first = keyframes_.before(first).unit;
    if (!reach(first, work)) return;
    search.under_way = true;
    tracer_.sighted = false;
    search.stretch_start = first == 0 ? 0 : position() + overlap;
  }
  tracer_.watch = &watch;
  for (const std::uint64_t limit = tracer_.state.work + work;
       next_unit_ <= last && tracer_.state.work < limit && !search.done;) {
    tracer_.sightings.clear();
    run_unit();
    for (const std::uint32_t seen : tracer_.sightings) {
      if (search.done || (seen > from) != search.forwards || seen == search.found) continue;
      search.found = seen;
      search.done = search.forwards && --search.count == 0;
    }
  }
  tracer_.watch = nullptr;
  if (search.done || next_unit_ <= last) return;
  // The stretch is at its end.
  if (search.forwards) search.found = 0;
  search.done = search.forwards || search.found != 0;
  search.from = search.stretch_start;
  search.under_way = false;
}

const PlannedOp* Run::current_op() const {
  return position() == 0 ? nullptr : &plan_.op_of(unit_of(position()));
}

std::vector<const Op*> Run::pointing() const {
  std::vector<const Op*> held;
  if (plan_.pointing().empty()) return held;
  const std::vector<PlannedOp>& ops = plan_.ops();
  const PlannedOp* const current = current_op();
  std::size_t end = current == nullptr ? 0 : static_cast<std::size_t>(current - ops.data()) + 1;
  // No op can come before the data's steps, so those that follow at once hold from the start.
  if (has_data_ && ops.front().units > 0 && unit_ends_[ops.front().units - 1] > 1) {
    const auto opens = [](const Op& op) {
      return op.is("focus") || op.is("note") || op.is("mark");
    };
    std::size_t opening = 1;
    while (opening < ops.size() && opens(ops[opening].op)) ++opening;
    end = std::max(end, opening);
  }
  for (auto place = plan_.pointing().rbegin(); place != plan_.pointing().rend(); ++place) {
    if (*place >= end) continue;
    const Op& op = ops[*place].op;
    if (op.is("unfocus")) break;
    const auto replaces = [&op](const Op* later) {
      return later->is(op.name) && (op.is("focus") || later->args.front() == op.args.front());
    };
    if (std::ranges::none_of(held, replaces)) held.push_back(&op);
  }
  return held;
}

Params Run::params() const {
  const PlannedOp* const planned = current_op();
  if (planned == nullptr) return *params_;
  Params params = *planned->params;
  const OpForm* const form = planned->form;
  if (form != nullptr && form->show != nullptr) form->show(planned->op, params);
  return params;
}

// An example's sentence that may not be true of this run gives way to the run's own figures.
std::string Run::say_caption(const PlannedOp& planned) const {
  if (examples_.allow({plan_.ops().data(), &planned + 1})) {
    return without_marks(joined(planned.op.args));
  }
  return cat(examples_.under_compare() ? "" : "This run differs from the example. ",
             figures(*subject_, cache()), ".");
}

std::string Run::caption() const {
  const PlannedOp* const planned = current_op();
  if (planned != nullptr && planned->common) {
    const Op& op = planned->op;
    if (op.is("say")) return say_caption(*planned);
    if (op.is("set")) return set_caption(*planned);
    if (op.is("focus")) return focus_caption(op);
    if (op.is("note")) return note_text(op);
    if (op.is("unfocus")) return "Back to the whole picture.";
    if (op.is("flush")) return "The cache is emptied, so the next use of every line is a miss.";
    return "The counts start again from zero. The cache keeps its lines.";
  }
  if (std::string text = subject_->caption(step()); !text.empty()) return text;
  if (planned == nullptr) return description().lesson;
  // Any other step that the scene does not caption stays blank, for the tests to find.
  return step().is("done") ? cat(bold(planned->op.text), " changes nothing.") : "";
}

}  // namespace cachewalk
