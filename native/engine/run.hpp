// One scene running one scenario, on a timeline that can be sought in either direction.
//
// `advance` runs every unit once, to count its steps and leave keyframes. `seek` restores the
// nearest keyframe and replays, stopping inside a unit if the step lies there. Both take a limit on
// their work and return whether they finished, so that the caller can show progress and cancel.
// The arena and the tracer are globals, so there is one Run at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/examples.hpp"
#include "engine/keyframes.hpp"
#include "engine/plan.hpp"
#include "engine/subject.hpp"

namespace cachewalk {

struct RunSettings {
  std::string_view params;  // a table of names and values
  std::string_view cache;   // empty for the scene's own
  std::optional<std::string_view> data;
  std::uint64_t seed = 1;
  std::size_t keyframe_budget = std::size_t{256} << 20;
  bool traced = true;
  std::string_view compare;     // under Compare, a row: the name, and then each variant's value
  std::string_view given_data;  // the start of the data, before a reader prepared it
};

Params read_params(const Description& description, std::string_view table,
                   std::string_view compare);

class Run {
 public:
  static constexpr std::uint64_t unlimited = ~std::uint64_t{0} / 2;

  Run(const SceneEntry& entry, const RunSettings& settings, std::span<std::uint8_t> memory);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  // Reads more of long data, and returns the share that is read. The run can be used once that is
  // 1, or after `edit`, which reads whatever is left.
  double read_on();
  // Replaces the ops, keeping the history that the old and the new have in common.
  void edit(std::string_view ops);
  bool advance(std::uint64_t work = unlimited);
  std::string cut_short() { return subject_->cut_short(); }
  bool seek(std::uint32_t step, std::uint64_t work = unlimited);
  // The `count`th step after `from` that meets the watch, or the last one up to `from`. Each call
  // does a little: call again with the same search, and nothing in between, until it is `done`.
  // Backwards, it looks through one stretch between keyframes after another.
  struct Search {
    std::uint32_t from = 0;
    bool forwards = false;
    std::uint32_t count = 1;
    bool done = false;
    std::uint32_t found = 0;  // 0 if there is none
    bool under_way = false;
    std::uint32_t stretch_start = 0;
  };
  void search(const Watch& watch, Search& search);

  [[nodiscard]] std::uint32_t steps() const { return unit_ends_.empty() ? 0 : unit_ends_.back(); }
  [[nodiscard]] std::uint32_t position() const { return tracer_.state.steps; }
  [[nodiscard]] const Step& step() const { return tracer_.current; }
  // The latest step that has a place in the source. Its file is empty until there is one.
  [[nodiscard]] const Event& mark() const { return tracer_.state.mark; }
  // The op of the current step; null at the start.
  [[nodiscard]] const PlannedOp* current_op() const;
  // Those in force at the current step.
  [[nodiscard]] Params params() const;
  [[nodiscard]] std::string caption() const;
  // The `focus` and the `note`s that hold at the current step, the latest first.
  [[nodiscard]] std::vector<const Op*> pointing() const;
  // Under Compare a target may be another variant's, so one that names nothing here is no error.
  struct StrayTarget {
    std::uint32_t unit;
    std::string path;
    std::string message;
  };
  [[nodiscard]] const std::vector<StrayTarget>& stray_targets() const { return stray_targets_; }

  [[nodiscard]] const Description& description() const { return entry_->description; }
  [[nodiscard]] const Subject& subject() const { return *subject_; }
  [[nodiscard]] const Cache& cache() const { return tracer_.state.cache; }
  [[nodiscard]] const CacheSpec& cache_spec() const { return cache_spec_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Examples& examples() const { return examples_; }
  [[nodiscard]] const Keyframes& keyframes() const { return keyframes_; }
  // For each unit that has run: the steps, and the misses, up to its end.
  [[nodiscard]] const std::vector<std::uint32_t>& unit_ends() const { return unit_ends_; }
  [[nodiscard]] const std::vector<std::uint32_t>& unit_misses() const { return unit_misses_; }
  // The misses up to each of the first steps.
  [[nodiscard]] const std::vector<std::uint32_t>& step_misses() const { return step_misses_; }
  [[nodiscard]] std::uint32_t next_unit() const { return next_unit_; }

 private:
  [[nodiscard]] std::uint32_t unit_of(std::uint32_t step) const;
  [[nodiscard]] std::uint32_t units_run() const {
    return static_cast<std::uint32_t>(unit_ends_.size());
  }
  void restore(const Keyframes::Keyframe& keyframe);
  bool reach(std::uint32_t unit, std::uint64_t work_limit);
  void run_unit();
  void run_until_stopped();
  void run_common(const PlannedOp& planned);
  void check_targets(const Op& op);
  [[nodiscard]] std::string say_caption(const PlannedOp& planned) const;

  const SceneEntry* entry_;
  std::shared_ptr<const Params> params_;
  CacheSpec cache_spec_;
  Examples examples_;
  Tracer tracer_;
  Keyframes keyframes_;
  bool has_data_;
  Subject* subject_ = nullptr;
  Plan plan_;
  std::vector<std::uint32_t> unit_ends_;
  std::vector<std::uint32_t> unit_misses_;
  std::vector<std::uint32_t> step_misses_{0};
  std::vector<StrayTarget> stray_targets_;
  std::uint32_t next_unit_ = 0;
  bool between_units_ = true;  // the live state is that before `next_unit_`
  bool showing_ = true;        // the live state and the tracer's record are those of `position()`
};

}  // namespace cachewalk
