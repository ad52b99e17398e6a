// Scene false-sharing: cores that take turns to count, and the lines that pass between them.
#include <algorithm>

#include "engine/run.hpp"
#include "panes/scene.hpp"
#include "scenes/false_sharing/machine_view.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {

inline Type describe(Of<Count> /*type*/) { return type_of<std::uint32_t>(); }

template <std::uint32_t Alignment>
Type describe(Of<PaddedCounter<Alignment>> /*type*/) {
  return {"PaddedCounter", Alignment, {field_of<Count>("value", 0)}};
}

namespace {

using namespace sharing;

constexpr std::uint32_t most_adds = 1'000'000;
constexpr std::size_t remembered_turns = 96;

class FalseSharingScene;

// A thread's loop announces each access before it makes it. The protocol's steps come first, and
// the loop's own step ends the unit, so that it shows the new value.
struct CoreProbe : ArenaProbe {
  static void step(Event event, const Count* place);

  static inline FalseSharingScene* scene = nullptr;
};

// The protocol's steps belong to the statement that waits for them.
struct BusProbe : TracingProbe {
  template <class... Values>
  static void step(Event event, Values... values) {
    const Event& waiting = tracer->state.mark;
    TracingProbe::step({event.name, waiting.file, waiting.line}, values...);
  }
};

WorkShape shape_of(const Params& params) {
  return {params.choice<Sharing>("kind"), params.integer("cores"), params.integer("chunk"),
          params.text("alignment") == "64" ? 64U : 128U};
}

class FalseSharingScene final : public Scene {
 public:
  static Description description();

  explicit FalseSharingScene(const Setup& setup)
      : work_(shape_of(setup.params)),
        line_words_(std::max(1U, tracer->state.cache.line_size() / 4)),
        lines_((work_.shape.values() * work_.stride() - 1) / line_words_ + 1),
        burst_(setup.params.integer("burst")),
        random_(setup.seed) {
    CoreProbe::scene = this;
  }

  void access(Event event, const Count* place) {
    const auto word = static_cast<std::uint32_t>(place - &work_[0]);
    const Turn& turn = remember(
        {core_, word / work_.stride(), word / line_words_, std::string_view(event.name) == "add"});
    // The engine's cache stands for all the cores' together: it misses when the core in turn does.
    if (turn.before == Mesi::invalid) tracer->state.cache.invalidate(address_of(place));
    TracingProbe::access(address_of(place), sizeof(Count), turn.write);
    tracer->state.mark = event;
    SnoopingBus<BusProbe> bus(lines_);
    turn.write ? bus.write(core_, turn.line, word % line_words_)
               : bus.read(core_, turn.line, word % line_words_);
    TracingProbe::step(event);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }
  void draw(Canvas& canvas, const Step& step) const override { draw_cores(canvas, view(), step); }
  void draw_cache(Canvas& canvas, const Run& run) const override {
    draw_states(canvas, view(), run.step());
  }

  void state(Json& json) const override {
    json.key("values").array();
    for (std::uint32_t i = 0; i < work_.shape.values(); ++i) json.value(work_[i].load());
    json.end().key("lines").array();
    for (const LineCopies& line : lines_) {
      std::string letters;
      for (std::uint32_t i = 0; i < work_.shape.threads; ++i) letters += letter_of(line.state[i]);
      json.value(letters);
    }
    json.end();
    using enum BusCounter;
    json.field("hits", count_of(hits)).field("misses", count_of(misses));
    json.field("upgrades", count_of(upgrades)).field("invalidations", count_of(invalidations));
    json.field("falseInvalidations", count_of(false_invalidations));
    json.field("transfers", count_of(transfers)).field("writeBacks", count_of(write_backs));
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const auto figure = [](BusCounter counter) { return static_cast<double>(count_of(counter)); };
    return {{"invalidations", figure(BusCounter::invalidations)},
            {"of them false", figure(BusCounter::false_invalidations)},
            {"lines passed between cores", figure(BusCounter::transfers)}};
  }

  [[nodiscard]] const FieldRole* field_colour(const Cell& cell) const override {
    return &view().owner_of(static_cast<std::uint32_t>(cell.element.index));
  }

 private:
  [[nodiscard]] std::uint32_t core_in(const Op& op, std::size_t argument) const {
    return static_cast<std::uint32_t>(op.integer(argument, 0, work_.shape.threads - 1));
  }
  [[nodiscard]] std::uint32_t index_in(const Op& op, std::size_t argument) const {
    return static_cast<std::uint32_t>(op.integer(argument, 0, work_.shape.values() - 1));
  }
  [[nodiscard]] std::uint32_t adds_of_all(const Op& op) const {
    return op.count(most_adds) * work_.shape.threads;
  }

  // Each core has `burst_` adds in a row; in the last round, those that are left.
  void add_in_turn(const Op& op, std::uint32_t unit) {
    const std::uint32_t cores = work_.shape.threads;
    const std::uint32_t done = unit / (burst_ * cores) * burst_;
    add((unit - done * cores) / std::min(burst_, op.count(most_adds) - done));
  }
  void add_at_random() { add(random_.below(work_.shape.threads)); }
  void add(std::uint32_t core) {
    core_ = core;
    work_.run(core, adds_[core]++, 1);
  }
  void read(std::uint32_t core, std::uint32_t index) {
    core_ = core;
    read_once(work_[index], CoreProbe{});
  }
  void write(std::uint32_t core, std::uint32_t index) {
    core_ = core;
    add_once(work_[index], CoreProbe{});
  }
  void flush() { std::ranges::fill(lines_, LineCopies{}); }

  const Turn& remember(Turn turn) {
    const auto& copies = lines_[turn.line].state;
    turn.before = copies[turn.core];
    for (std::uint32_t other = 0; other < most_cores; ++other) {
      if (other != turn.core && copies[other] != Mesi::invalid) turn.holders |= 1U << other;
    }
    if (history_.size() == 2 * remembered_turns) {
      history_.erase(history_.begin(), history_.begin() + remembered_turns);
    }
    ++turns_;
    return history_.emplace_back(turn);
  }

  [[nodiscard]] MachineView view() const {
    const auto latest = std::span(history_).last(std::min(history_.size(), remembered_turns));
    return {work_.shape, &work_[0], work_.stride(), line_words_, lines_, latest, turns_};
  }

  SharedWork<CoreProbe> work_;
  std::uint32_t line_words_;
  NoteVector<LineCopies> lines_;
  std::uint32_t burst_;
  Random random_;
  std::uint32_t adds_[most_cores]{};
  std::uint32_t core_ = 0;  // whose turn it is
  std::uint32_t turns_ = 0;
  NoteVector<Turn> history_;
};

void CoreProbe::step(Event event, const Count* place) { scene->access(event, place); }

Description FalseSharingScene::description() {
  using Self = FalseSharingScene;
  return describe_scene({
      op("run N", "The cores take turns, until each has made N more additions.", "run 4")
          .units(&Self::adds_of_all, &Self::add_in_turn),
      op("run random N", "Makes N additions in all, by cores drawn from the seed.", "run random 8")
          .times(most_adds, &Self::add_at_random),
      op("add CORE…", "These cores make their next addition, in this order.", "add 0 0 1 0")
          .each(&Self::core_in, &Self::add),
      op("read CORE INDEX", "That core loads any value.", "read 1 0")
          .once(&Self::read, &Self::core_in, &Self::index_in),
      op("write CORE INDEX", "That core adds one to any value.", "write 0 0")
          .once(&Self::write, &Self::core_in, &Self::index_in),
      op("flush").once(&Self::flush),
  });
}

}  // namespace

CACHEWALK_SCENE(FalseSharingScene)

}  // namespace cachewalk
