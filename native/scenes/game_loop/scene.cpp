// Scene game-loop: frames turned into ticks, and ticks spent on the entities that need them.
#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/rounding.hpp"
#include "memory/step_filter.hpp"
#include "scenes/game_loop/loop_view.hpp"
#include "scenes/game_loop/memory_types.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

using namespace loop_scene;

constexpr std::uint32_t most_frames = 100'000;  // in one op
// A frame longer than this ends the game, which keeps a spiral's work finite.
constexpr std::uint64_t longest_frame = 2'000'000;

class GameLoopScene;
GameLoopScene* running = nullptr;

// Every step goes into the journal; the scene then says whether the timeline stops at it.
bool keeps(const StepCall& step);
using Probe = Filtered<TracingProbe, keeps>;

std::uint32_t microseconds(double milliseconds) {
  return static_cast<std::uint32_t>(std::lround(milliseconds * 1000));
}

// Keeps at least the last `kept` records.
template <class Record>
void append(NoteVector<Record>& records, const Record& record, std::size_t kept) {
  if (records.size() == 2 * kept) records.erase(records.begin(), records.begin() + kept);
  records.push_back(record);
}

class GameLoopScene final : public Scene {
 public:
  static Description description() {
    using Self = GameLoopScene;
    return describe_scene({
        op("frame MS…", "Runs a frame of each length, in milliseconds.", "frame 16 50 4")
            .each(real(0, 1000), &Self::frame_of_length),
        op("frames N PACE",
           "Runs N frames. PACE is steady (16 ms), uneven (5 to 50), slow (110 to 150) or a number "
           "of milliseconds.",
           "frames 10 uneven")
            .units(frames_in, &Self::frame_at_pace),
        op("walk", "Runs a frame as long as one tick, with a step for each guard that it visits.",
           "walk")
            .once(&Self::walk)
            .walking(),
        op("hit GUARD…", "Hits guards, numbered from 0, who must then raise the alarm.", "hit 7")
            .each(&Self::guard_in, &Self::hit),
        op("player X Y", "Moves the player among the guards, who stand one unit apart.",
           "player 9 1.5")
            .once(&Self::move_player, real(-1000, 1000), real(-1000, 1000)),
    });
  }

  explicit GameLoopScene(const Setup& setup)
      : kind_(setup.params.choice<Kind>("kind")),
        count_(setup.params.integer("count")),
        random_(setup.seed),
        fixed_(microseconds(setup.params.number("step"))) {
    running = this;
    GameLoopScene::set(setup.params);
    if (kind_ >= Kind::polling) {
      post_guards(setup.seed);
    } else {
      jumper_.emplace();
    }
  }

  void set(const Params& params) override {
    fixed_.most_ticks = params.integer("maxTicks");
    fixed_.interpolate = params.flag("interpolate");
    tick_cost_ = microseconds(params.number("tickCost"));
  }

  // Notes a step, and returns whether to show it. Among guards, frames are not the subject.
  bool note(const StepCall& step) {
    const auto first = step.value<std::uint32_t>(0);
    if (step.is_any({"idle", "look", "alarm"})) {
      note_visit(step);
      return walking_ || (!step.is("idle") && count_ <= most_shown_guards);
    }
    if (step.is("frame")) {
      note_frame(first, step.value<std::uint32_t>(1));
      return !guards_;
    }
    if (step.is("draw")) {
      note_drawing();
      return !guards_ || first == 0;
    }
    if (step.is("tick")) note_tick(first);
    if (step.is("drop")) journal_.dropped += journal_.frames.back().dropped = first;
    return walking_ || !step.is("rearm");
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    guards_ ? draw_yard(canvas, view(), step) : draw_time_axis(canvas, view(), step);
  }

  void state(Json& json) const override {
    const auto time = [&json](const char* name, std::uint64_t value) {
      json.field(name, static_cast<double>(value) / 1000);
    };
    json.field("frames", journal_.frame_count).field("ticks", journal_.tick_count);
    time("realTime", journal_.real_time);
    time("gameTime", journal_.game_time);
    time("accumulator", fixed_.clock().accumulator);
    time("dropped", journal_.dropped);
    json.field("hung", hung_).field("checksum", bare_hex(checksum(), 16));
    if (jumper_) {
      const Runner& runner = *jumper_->current;
      json.key("runner").object().field("x", runner.x).field("y", runner.y);
      json.field("vx", runner.vx).field("vy", runner.vy).end();
      json.key("drawn").object().field("x", jumper_->drawn->x).field("y", jumper_->drawn->y).end();
      if (kind_ == Kind::variable) json.field("drift", drift());
      return;
    }
    std::uint64_t looks = 0;
    std::uint64_t alarms = 0;
    for (const Guard& guard : guards_->guards) {
      looks += guard.looks;
      alarms += guard.alarms;
    }
    json.field("looks", looks).field("alarms", alarms).field("idleVisits", journal_.idle);
    json.field("ticksLate", journal_.ticks_late);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
    if (guards_) {
      return {{"visits", real(journal_.useful + journal_.idle)},
              {"for nothing", real(journal_.idle)},
              {"ticks late", real(journal_.ticks_late)}};
    }
    return {{"ticks", real(journal_.tick_count)},
            {"longest frame, ms", real(journal_.longest_frame) / 1000},
            {"dropped, ms", real(journal_.dropped) / 1000},
            {"judder, ms", std::round(journal_.judder * 10.0) / 10},
            {"highest jump", std::round(journal_.highest)}};
  }

  void refine(Element& element) const override {
    if (!guards_) return;
    if (const auto* timer = element.as<GuardTimer>()) element.identity = timer->guard + 1;
    const auto& [near, middle, far] = guards_->bands;
    for (const auto* ids : {&guards_->events, &near, &middle, &far}) {
      if (address_of(ids->data()) + element.index * sizeof(std::uint32_t) != element.address)
        continue;
      element.vacant = element.index >= ids->size();
    }
  }

  // The runner's three copies have the same fields, and each needs a colour of its own.
  [[nodiscard]] const FieldRole* field_colour(const Cell& cell) const override {
    static constexpr FieldRole copies[] = {{"previous", Role::field3, "previous x, y, vx, vy"},
                                           {"current", Role::field1, "current x, y, vx, vy"},
                                           {"drawn", Role::field0, "drawn x, y"}};
    const auto* copy =
        std::ranges::find(copies, std::string_view(cell.element.name), &FieldRole::name);
    return copy == std::end(copies) ? nullptr : copy;
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    return cell.element.as<LoopClock>() != nullptr ? cat(cell.bits(), " µs") : "";
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& pane) const override {
    const bool moves = gesture.kind == Gesture::Kind::drag || gesture.kind == Gesture::Kind::drop;
    if (!guards_ || gesture.handle != player_handle || !moves) return {};
    const Point place = yard_place(pane, view(), gesture.now);
    return {cat("player ", fixed(place.x, 1), " ", fixed(place.y, 1))};
  }

  [[nodiscard]] const char* source() const override {
    return guards_ ? "native/structures/simulation/guards.hpp" : nullptr;
  }

 private:
  // With more, a tick is one step; `walk` still opens it.
  static constexpr std::uint32_t most_shown_guards = 200;

  void post_guards(std::uint64_t seed) {
    guards_.emplace(
        static_cast<Schedule>(static_cast<int>(kind_) - static_cast<int>(Kind::polling)));
    while (yard_.columns < count_ && yard_.columns * yard_.columns < 3 * count_) ++yard_.columns;
    yard_.rows = divided_up(count_, yard_.columns);
    yard_.near = static_cast<float>(yard_.columns) / 6;
    yard_.player = {std::floor(yard_.near) - 0.5F, static_cast<float>(yard_.rows - 1) / 2};
    guards_->guards.reserve(count_);
    if (kind_ == Kind::timers) guards_->timers.reserve(count_);
    for (std::uint32_t id = 0; id < count_; ++id) {
      Random own(seed, id, 1);
      const auto period = static_cast<std::uint16_t>(20 + own.below(60));
      const std::uint32_t row = id / yard_.columns;
      guards_->add({static_cast<float>(id % yard_.columns), static_cast<float>(row),
                    1 + own.below(period), period, false, 0, 0});
    }
    journal_.visits.resize(count_);
    if (kind_ != Kind::distance) return;
    for (auto& band : guards_->bands) band.reserve(count_);
    sort_into_bands();
  }

  void sort_into_bands() { guards_->sort_into_bands(yard_.player.x, yard_.player.y, yard_.near); }

  [[nodiscard]] std::uint32_t guard_in(const Op& op, std::size_t index) const {
    return static_cast<std::uint32_t>(op.integer(index, 0, count_ - 1));
  }
  void hit(std::uint32_t guard) {
    if (guards_) guards_->hit(guard);
  }

  void move_player(double x, double y) {
    yard_.player = {std::clamp<float>(x, -0.5F, yard_.columns - 0.5F),
                    std::clamp<float>(y, -0.5F, yard_.rows - 0.5F)};
    if (kind_ == Kind::distance) sort_into_bands();
  }

  void walk() {
    walking_ = true;
    frame(fixed_.clock().step);
    walking_ = false;
  }

  void frame_of_length(double length) { frame(microseconds(length)); }
  void frame_at_pace(const Op& op, std::uint32_t /*unit*/) { frame(frame_length(op, random_)); }

  static std::uint32_t frames_in(const Op& op) {
    op.expect(1, 2);
    Random unused(0);
    (void)frame_length(op, unused);
    return op.integer(0, 0, most_frames);
  }

  static std::uint32_t frame_length(const Op& op, Random& random) {
    if (op.args.size() == 2 && parse_number(op.word(1))) return microseconds(op.number(1, 0, 1000));
    const std::size_t pace = op.args.size() == 2 ? op.choice(1, "steady|uneven|slow") : 0;
    if (pace == 0) return 16'000;
    return 1000 * (pace == 1 ? 5 + random.below(46) : 110 + random.below(41));
  }

  // A frame lasts as long as the op says, and as long again as the last frame's ticks took.
  void frame(std::uint32_t own_length) {
    const std::uint64_t elapsed = own_length + owed_;
    hung_ |= elapsed > longest_frame;
    if (hung_) return;
    if (guards_) {
      std::uint64_t due = elapsed / fixed_.clock().step;
      if (fixed_.most_ticks != 0) due = std::min<std::uint64_t>(due, fixed_.most_ticks);
      if (due * count_ > 2'000'000)
        fail("a frame's ticks times the guards is limited to 2,000,000");
      fixed_.frame(elapsed, *guards_);
    } else if (kind_ == Kind::fixed) {
      fixed_.frame(elapsed, *jumper_);
    } else {
      VariableStep<Probe>().frame(elapsed, *jumper_);
    }
  }

  void note_frame(std::uint32_t elapsed, std::uint32_t saved) {
    journal_.real_time += elapsed;
    journal_.longest_frame = std::max(journal_.longest_frame, elapsed);
    const auto ticking = static_cast<std::uint32_t>(std::exchange(owed_, 0));
    append(journal_.frames, {++journal_.frame_count, journal_.real_time, elapsed, ticking, saved},
           200);
  }

  void note_tick(std::uint32_t length) {
    journal_.game_time += length;
    owed_ += tick_cost_;
    ++journal_.frames.back().ticks;
    TickRecord tick = std::exchange(journal_.pending, {});
    tick.number = ++journal_.tick_count;
    tick.frame = journal_.frame_count;
    tick.end = journal_.game_time + journal_.dropped;
    tick.length = length;
    if (jumper_) tick.place = {jumper_->current->x, jumper_->current->y};
    journal_.highest = std::max(journal_.highest, tick.place.y);
    append(journal_.ticks, tick, 400);

    const std::uint32_t step = fixed_.clock().step;
    for (; kind_ == Kind::variable && reference_time_ < journal_.game_time;
         reference_time_ += step) {
      reference_runner_ = reference_runner_.after(step);
      append(reference_, {reference_runner_.x, reference_runner_.y}, 400);
    }
  }

  void note_drawing() {
    if (!jumper_) return;
    FrameRecord& frame = journal_.frames.back();
    frame.is_drawn = true;
    frame.drawn = *jumper_->drawn;
    // Before the first tick there is nothing to move between.
    if (journal_.tick_count == frame.ticks) return;
    const float moved = frame.drawn.x - journal_.frames.end()[-2].drawn.x;
    const float lasted = static_cast<float>(frame.elapsed) / 1000;
    journal_.judder = std::max(journal_.judder, std::fabs(moved - lasted));
  }

  void note_visit(const StepCall& step) {
    using What = GuardVisit::What;
    const What what = step.is("idle") ? What::idle : step.is("look") ? What::look : What::alarm;
    journal_.visits[step.value(0)] = {guards_->now, what};
    ++(what == What::idle ? journal_.pending.idle : journal_.pending.useful);
    ++(what == What::idle ? journal_.idle : journal_.useful);
    journal_.ticks_late += step.value(1);
  }

  // How far the variable step's runner is above the fixed step's, at the same moment.
  [[nodiscard]] float drift() const {
    if (reference_.size() < 2) return 0;
    const float ahead = static_cast<float>(reference_time_ - journal_.game_time) /
                        static_cast<float>(fixed_.clock().step);
    return jumper_->current->y -
           (reference_.end()[-2].y * ahead + reference_.back().y * (1 - ahead));
  }

  [[nodiscard]] std::uint64_t checksum() const {
    if (jumper_) {
      const auto [place, speed] = std::bit_cast<std::array<std::uint64_t, 2>>(*jumper_->current);
      return mix(mix(place) + speed);
    }
    std::uint64_t sum = 0;
    for (std::uint32_t id = 0; id < count_; ++id) {
      const Guard& guard = guards_->guards[id];
      sum += mix(mix(mix(mix(id) + guard.due) + guard.looks) + guard.alarms);
    }
    return sum;
  }

  [[nodiscard]] LoopView view() const {
    LoopView loop{kind_, journal_, fixed_.clock(), fixed_.most_ticks, fixed_.interpolate, hung_};
    if (jumper_) {
      loop.previous = jumper_->previous;
      loop.current = jumper_->current;
      loop.drawn = jumper_->drawn;
      loop.reference = reference_;
      loop.drift = drift();
    } else {
      loop.yard = yard_;
      loop.guards = guards_->guards;
      loop.timers = guards_->timers;
      loop.events = guards_->events.size();
      loop.now = guards_->now;
    }
    return loop;
  }

  Kind kind_;
  std::uint32_t count_;
  Random random_;
  FixedStep<Probe> fixed_;
  std::optional<Jumper<Probe>> jumper_;
  std::optional<Guards<Probe>> guards_;
  Yard yard_;
  Journal journal_;
  std::uint32_t tick_cost_ = 0;
  std::uint64_t owed_ = 0;  // what the last frame's ticks add to the next
  bool walking_ = false;
  bool hung_ = false;
  // Beside a variable step, a fixed one runs untraced, up to a tick ahead.
  Runner reference_runner_;
  std::uint64_t reference_time_ = 0;
  NoteVector<ScreenPlace> reference_ = NoteVector<ScreenPlace>(1);
};

bool keeps(const StepCall& step) { return running->note(step); }

}  // namespace

CACHEWALK_SCENE(GameLoopScene)

}  // namespace cachewalk
