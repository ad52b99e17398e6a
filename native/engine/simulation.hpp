// What simulations share: the ops `tick N`, `walk` and `trace`, and the rule for what is traced.
//
// The structure's tick takes its probe as a template argument and ends with the step "tick". Its
// other steps, one for each entity or SIMD group, count only in a walk:
//
//   .ops = Ticks::ops(&Flock::tick, {...the scene's own...}),
//
//   void tick(const Op& op, std::uint32_t) {
//     if (ticks_.begin(op)) return world_.tick<TracedTick>();
//     world_.tick<UntracedTick>();
//   }
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/op_table.hpp"
#include "engine/ops.hpp"
#include "engine/text.hpp"
#include "memory/step_filter.hpp"

namespace cachewalk {

// Each unit sets this before it runs, so it is no part of a keyframe.
inline bool tick_is_walked = false;

template <bool traced>
[[gnu::always_inline]] inline bool is_step_of_tick(const StepCall& step) {
  return step.is("tick") || (traced && tick_is_walked);
}

template <class Base>
using TickProbe = Filtered<Base, is_step_of_tick<Base::traced>>;
using TracedTick = TickProbe<TracingProbe>;
using UntracedTick = TickProbe<ArenaProbe>;

// A plain value, to be a member of the scene.
class Ticks {
 public:
  // With more entities than this, `tick` runs untraced.
  static constexpr std::uint32_t most_traced = 10'000;
  static constexpr std::uint32_t most_ticks = 1'000'000;

  explicit Ticks(std::uint32_t entities) : entities_(entities) {}

  // The three ops, each of whose units is a call of `tick`, and then the scene's `own`.
  template <class Scene>
  static std::vector<OpForm> ops(void (Scene::*tick)(const Op&, std::uint32_t),
                                 const std::vector<OpForm>& own = {}) {
    std::vector<OpForm> all{
        op("tick N",
           "Runs N ticks, one step each. With over 10,000 entities, the cache is not simulated.",
           "tick 30"),
        op("walk", "Runs one tick slowly, with a step for each entity or group of them.", "walk")
            .walking(),
        op("trace", "Runs one tick through the cache, however many entities there are.", "trace")};
    for (OpForm& form : all) std::move(form).units(plan, tick);
    all.insert(all.end(), own.begin(), own.end());
    return all;
  }

  static std::uint32_t plan(const Op& op) {
    op.expect(0, op.is("tick") ? 1 : 0);
    return op.args.empty() ? 1 : static_cast<std::uint32_t>(op.integer(0, 0, most_ticks));
  }

  // Starts one tick of one of the three ops. Returns whether it is to be traced.
  bool begin(const Op& op) {
    ++number_;
    tick_is_walked = walked_ = op.is("walk");
    traced_ = entities_ <= most_traced || !op.is("tick");
    if (!traced_) {
      ArenaProbe::worked(entities_);
      return false;
    }
    if (traced_count_++ == 0) first_traced_ = number_;
    last_traced_ = number_;
    return true;
  }

  // These describe the tick begun last. Ticks count from 1.
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] bool traced() const { return traced_; }
  [[nodiscard]] bool walked() const { return walked_; }

  // For draw_cache_pane.
  [[nodiscard]] std::string cache_scope() const {
    if (entities_ <= most_traced) return {};
    if (traced_count_ == 0) return "No tick is traced above 10,000 entities. Run trace for one.";
    const std::string first = grouped(first_traced_);
    const std::string last = grouped(last_traced_);
    if (traced_count_ == 1) return cat("Only tick ", first, " was traced.");
    if (traced_count_ == 2) return cat("Only ticks ", first, " and ", last, " were traced.");
    return cat("Only ", grouped(traced_count_), " ticks were traced, from ", first, " to ", last,
               ".");
  }

 private:
  std::uint32_t entities_;
  std::uint32_t number_ = 0;
  std::uint32_t traced_count_ = 0;
  std::uint32_t first_traced_ = 0;
  std::uint32_t last_traced_ = 0;
  bool traced_ = false;
  bool walked_ = false;
};

}  // namespace cachewalk
