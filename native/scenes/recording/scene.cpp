// Scene recording: what a user's program wrote through record/cachewalk.hpp, run through the cache.
#include "panes/targets.hpp"
#include "scenes/recording/recording.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "draw/field_colours.hpp"
#include "objects/world.hpp"
#include "panes/scene.hpp"
#include "scenes/recording/view.hpp"

namespace cachewalk {
namespace {

using namespace recording_scene;

constexpr std::size_t actions_a_unit = 2048;  // and on to the end of that step

// What record/example.cpp writes. A test holds the two together.
constexpr const char* sample =
#include "scenes/recording/sample.inc"
    ;

class RecordingScene final : public Scene {
 public:
  static Description description() {
    return {.id = "recording",
            .title = "Recordings",
            .lesson = "One header records your own program, to be stepped through like any scene.",
            .group = "The machine",
            .order = 160,
            .source = "native/record/example.cpp",
            .cache = "256,2,64",
            .variants = "cache=256,2,64|256,2,16",
            .input = "text",
            .input_help = "A recording that a program wrote through cachewalk.hpp.",
            .sample = [](const Params&) -> std::string { return sample; },
            .needs_data = true,
            .params = {Param::text("region", "", "Draws only the regions of this name.").of_data()},
            .ops = {op("load").units(&RecordingScene::units, &RecordingScene::play)}};
  }

  explicit RecordingScene(const Setup& setup)
      : reader_(reader_of(setup.has_data ? setup.data : sample, *recording_)),
        shown_(setup.params.text("region")) {}

  double read_on() override {
    if (const double share = reader_(); share < 1) return share;
    reader_ = nullptr;
    check_shown();
    choose_colours();
    contents_.resize(recording_->regions.size());
    scores_.resize(recording_->labels.size());
    // The picture opens on whatever the program named before it first touched memory.
    while (actions()[next_].kind == Action::Kind::region) perform(actions()[next_++]);
    for (std::size_t start = next_, index = next_; index < actions().size(); ++index) {
      const bool due = index - start >= actions_a_unit || index + 1 == actions().size();
      if (!due || actions()[index].kind != Action::Kind::step) continue;
      unit_ends_.push_back(start = index + 1);
    }
    return 1;
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), map(), step);
  }
  void draw(Canvas& canvas, const Step& step) const override {
    draw_regions(canvas, view(), map(), step);
  }

  void state(Json& json) const override {
    json.field("accesses", accesses_).field("cutOff", recording_->cut_off).key("values").array();
    if (steps_done_ > 0) {
      const RecordedStep& step = recording_->steps[steps_done_ - 1];
      for (std::uint32_t i = 0; i < step.value_count; ++i) {
        json.value(recording_->values[step.first_value + i]);
      }
    }
    write_regions(json.end().list("counters", tracer->state.counters), view());
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    constexpr std::array names{"counter 0", "counter 1", "counter 2", "counter 3",
                               "counter 4", "counter 5", "counter 6", "counter 7"};
    std::vector<Metric> all{{"accesses", static_cast<double>(accesses_)}};
    for (std::size_t counter = 0; counter < names.size(); ++counter) {
      const std::uint64_t count = TracingProbe::counted(counter);
      if (count > 0) all.push_back({names[counter], static_cast<double>(count)});
    }
    return all;
  }

  void add_regions(std::vector<Region>& regions) const override {
    for (std::size_t index = 0; index < contents_.size(); ++index) {
      if (contents_[index] == nullptr) continue;
      const NamedRegion& region = recording_->regions[index];
      regions.push_back({region.address, region.size, region.type, region.name, contents_[index]});
    }
  }

  [[nodiscard]] bool may_have(std::string_view path) const override {
    return std::ranges::any_of(recording_->regions, [path](const NamedRegion& region) {
      return is_target_in({region.address, region.size, region.type, region.name}, path);
    });
  }

  [[nodiscard]] const FieldRole* field_colour(const Cell& cell) const override {
    const auto found =
        std::ranges::find(colours_, std::string_view(cell.field_name()), &FieldRole::name);
    return found == colours_.end() ? nullptr : &*found;
  }

  [[nodiscard]] const char* source() const override {
    return recording_->files.empty() ? no_file : recording_->files.front().name.c_str();
  }
  [[nodiscard]] std::string document(std::string_view name) const override {
    if (name.starts_with('#')) return {};
    const auto file = std::ranges::find(recording_->files, name, &SourceFile::name);
    if (file != recording_->files.end() && !file->text.empty()) return file->text;
    return "// The recording does not hold this file's text.\n";
  }

 private:
  static constexpr const char* no_file = "no source";

  [[nodiscard]] const std::vector<Action>& actions() const { return recording_->actions; }
  [[nodiscard]] MemoryMap map() const { return {*this, linked_scene().description}; }
  [[nodiscard]] RecordingView view() const {
    return {*recording_, contents_, scores_, steps_done_, focus_, shown_, colours_};
  }

  void check_shown() const {
    if (shown_.empty()) return;
    std::vector<std::string_view> names;
    for (const NamedRegion& region : recording_->regions) {
      if (shown_ == region.name) return;
      if (names.size() < 24 && std::ranges::count(names, region.name) == 0) {
        names.emplace_back(region.name);
      }
    }
    fail_unknown("region", shown_, names);
  }

  // If there are enough colours, no two fields share one, even in different regions.
  void choose_colours() {
    std::vector<std::string_view> names;
    for (const NamedRegion& region : recording_->regions) {
      for (const Field& field : region.type->fields) {
        const char* const name = *field.name != '\0' ? field.name : region.name;
        if (std::ranges::count(names, name) > 0) continue;
        if (names.size() == field_colours) return colours_.clear();
        names.emplace_back(name);
        colours_.push_back({name, Role::none, name});
      }
    }
    for (FieldRole& colour : colours_) colour.role = role_of_field(colour.name, names);
  }

  [[nodiscard]] std::uint32_t units(const Op& /*op*/) const {
    return static_cast<std::uint32_t>(unit_ends_.size());
  }

  void play(std::uint32_t unit) {
    while (next_ < unit_ends_[unit]) perform(actions()[next_++]);
  }

  void perform(const Action& action) {
    if (action.kind == Action::Kind::region) {
      const NamedRegion& region = recording_->regions[action.subject];
      contents_[action.subject] = NoteAllocator<std::uint8_t>().allocate(region.size_with_wear());
      std::memcpy(contents_[action.subject], &recording_->bytes[region.bytes], region.size);
      std::memset(contents_[action.subject] + region.size, 0,
                  region.size_with_wear() - region.size);
      TracingProbe::worked(region.size / 32);
      if (steps_done_ > 0 || action.subject == 0) focus_ = region.address;
    } else if (action.kind == Action::Kind::release) {
      NoteAllocator<std::uint8_t>().deallocate(contents_[action.subject], 0);
      contents_[action.subject] = nullptr;
    } else if (action.kind == Action::Kind::count) {
      TracingProbe::count(action.subject, action.number);
    } else if (action.kind == Action::Kind::step) {
      const RecordedStep& step = recording_->steps[steps_done_++];
      const char* const file = step.file == none ? "" : recording_->files[step.file].name.c_str();
      TracingProbe::step(Event(step.event, file, step.line));
    } else {
      access(action);
    }
  }

  // A read brings its bytes too, so a change made behind the probe's back shows once it is read.
  void access(const Action& action) {
    focus_ = action.number;
    if (action.subject != none) {
      const NamedRegion& region = recording_->regions[action.subject];
      const auto offset = static_cast<std::uint32_t>(action.number - region.address);
      std::memcpy(contents_[action.subject] + offset, &recording_->bytes[action.bytes],
                  std::min(action.size, region.size - offset));
    }
    const std::uint32_t before = tracer->state.misses;
    TracingProbe::access(action.number, action.size, action.kind == Action::Kind::write);
    Score& score = scores_[recording_->label_of(action.subject, action.number)];
    ++score.accesses;
    const bool missed = tracer->state.misses != before;
    if (missed) ++score.misses;
    ++accesses_;
    if (action.subject == none) return;
    const NamedRegion& region = recording_->regions[action.subject];
    std::uint8_t& wear = contents_[action.subject][region.wear_offset(action.number)];
    wear = std::max<std::uint8_t>(wear, 1);
    if (missed && wear <= Wear::most_misses) ++wear;
  }

  std::unique_ptr<Recording> recording_ = std::make_unique<Recording>();
  std::function<double()> reader_;
  std::string shown_;
  std::vector<std::size_t> unit_ends_;
  std::vector<FieldRole> colours_;

  std::size_t next_ = 0;  // the action
  std::uint32_t steps_done_ = 0;
  std::uint32_t accesses_ = 0;
  std::uint64_t focus_ = 0;
  NoteVector<std::uint8_t*> contents_;
  NoteVector<Score> scores_;
};

}  // namespace

CACHEWALK_SCENE(RecordingScene)

}  // namespace cachewalk
