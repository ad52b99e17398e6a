// Scene trace: a user's address trace, or a loop of our own, run through the cache.
#include <algorithm>
#include <memory>
#include <utility>

#include "panes/scene.hpp"
#include "scenes/trace/description.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk {
namespace {

using namespace trace_scene;

constexpr std::uint32_t references_a_unit = 2048;
constexpr std::uint64_t most_lines_touched = 40'000'000;
constexpr std::size_t most_typed = 600;  // older ones leave the picture
constexpr std::size_t most_earlier_walks = 3;
constexpr const char* log_name = "trace";

std::uint64_t address_in(const Op& op, std::size_t index) {
  std::string_view text = op.word(index);
  if (!text.starts_with("0x")) return static_cast<std::uint64_t>(op.integer(index, 0, 0x1p53));
  std::uint64_t address = 0;
  if (!take_hex(text, address) || !text.empty() || address > Reference::last_address) {
    fail(cat(quoted(op.word(index)), " is not an address up to ", hex(Reference::last_address)));
  }
  return address;
}

class TraceScene final : public Scene {
 public:
  static Description description() { return describe_scene(); }

  explicit TraceScene(const Setup& setup) : padding_(setup.params.integer("padding")) {
    TraceScene::set(setup.params);
    matrix_.size = setup.params.integer("size");
    matrix_.pitch = matrix_.size + padding_;
    transposed_ = matrix_;
    if (setup.has_data) {
      reader_ = std::make_unique<LogReader>(setup.data, setup.params.flag("instructions"));
      if (setup.data.size() <= Log::longest_shown) text_ = setup.data;
    } else {
      make_matrix();
    }
  }

  double read_on() override {
    if (!reader_) return 1;
    const double share = reader_->read_on();
    if (share == 1) open(std::exchange(reader_, nullptr)->take());
    return share;
  }

  void set(const Params& params) override {
    by_rows_ = params.text("order") == "rows";
    block_ = params.integer("block");
    order_compared_ = params.is_compared("order");
    block_compared_ = params.is_compared("block");
  }

  [[nodiscard]] std::uint32_t plan(const Op& op) const override {
    if (op.is("load")) {
      return static_cast<std::uint32_t>(log_->references.size() - 1) / references_a_unit + 1;
    }
    if (op.is("read") || op.is("write")) {
      op.expect(1, Op::any_number);
      for (std::size_t i = 0; i < op.args.size(); ++i) (void)address_in(op, i);
      return static_cast<std::uint32_t>(op.args.size());
    }
    (void)walk_of(op);
    return 1;
  }

  void run(const Op& op, std::uint32_t unit) override {
    if (op.is("load")) return run_log(unit);
    if (op.is("read") || op.is("write")) {
      if (walk_.activity != Activity::typed) begin({Activity::typed});
      if (made_.size() == most_typed) made_.erase(made_.begin(), made_.begin() + most_typed / 2);
      return replay(op.is("read") ? Touch::load : Touch::store, address_in(op, unit), 1, *this);
    }
    begin(walk_of(op));
    made_.reserve(walk_.accesses);
    run_walk();
  }

  // The scene is its loops' probe, so that it can keep what became of each access.
  const double& load(const double& place) {
    access(address_of(&place), sizeof(place), false);
    return place;
  }
  void store(double& place, double value) {
    place = value;
    access(address_of(&place), sizeof(place), true);
  }
  void access(std::uint64_t address, std::uint32_t size, bool write) {
    const bool logged = walk_.activity == Activity::log;
    if (!logged) made_.push_back({.address = address, .size = size, .kind = write});
    Reference& reference = logged ? log_->references[replayed_++] : made_.back();
    ++by_kind_[reference.kind];
    const std::uint32_t line = tracer->state.cache.line_size();
    for (std::uint32_t part = 0; size > 0; address += part, size -= part) {
      part = std::min(size, line - (static_cast<std::uint32_t>(address) & (line - 1)));
      const std::uint32_t before = tracer->state.misses;
      TracingProbe::access(address, part, write);
      if (tracer->state.misses == before) continue;
      if (logged) profile_->note_miss(replayed_ - 1, address);
      if (logged || !reference.missed) ++walk_.misses;
      reference.missed = true;
    }
  }
  template <class... Values>
  void step(Event event, Values... values) const {
    if (walk_.activity == Activity::log && !text_.empty()) {
      event = Event(event.name, log_name, log_->line_numbers[replayed_ - 1]);
    }
    TracingProbe::step(event, values...);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    TraceView seen = view();
    if (seen.is(Activity::log)) return draw_log(canvas, seen, step);
    if (seen.is(Activity::stride)) return draw_stride(canvas, seen, step);
    if (seen.is(Activity::race)) return draw_race(canvas, seen, step);
    if (!seen.is(Activity::typed)) return draw_matrices(canvas, seen, step);
    const Profile typed = profile_of_typed();
    seen.profile = &typed;
    draw_log(canvas, seen, step);
  }

  void state(Json& json) const override {
    json.field("accesses", by_kind_[0] + by_kind_[1] + by_kind_[2]);
    json.field("loads", by_kind_[0])
        .field("stores", by_kind_[1])
        .field("instructions", by_kind_[2]);
    json.field("sum", sum_);
    if (!log_) return;
    json.field("format", log_->format == Log::Format::din ? "din" : "lackey");
    json.field("skippedLines", log_->skipped).field("cutOff", log_->cut_off);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const TraceView seen = view();
    if (seen.is(Activity::log) || seen.is(Activity::typed)) return {};
    return {{"accesses in this walk", static_cast<double>(seen.done)},
            {"misses in this walk", static_cast<double>(walk_.misses)}};
  }

  // A trace has addresses but no values.
  void add_regions(std::vector<Region>& regions) const override {
    const auto add = [&regions](const AddressAxis& axis) {
      for (const auto& stretch : axis.stretches()) {
        regions.push_back(
            {stretch.begin, stretch.end - stretch.begin, &type_of<std::uint8_t>(), "memory"});
      }
    };
    if (walk_.activity == Activity::log) add(profile_->axis);
    if (walk_.activity == Activity::typed) add(AddressAxis(made_, tracer->state.cache.line_size()));
  }
  void refine(Element& element) const override { element.alone |= element.bytes == nullptr; }

  [[nodiscard]] const char* source() const override {
    return walk_.activity == Activity::log && !text_.empty() ? log_name : nullptr;
  }
  [[nodiscard]] std::string document(std::string_view file) const override {
    return file == log_name ? text_ : std::string();
  }

  [[nodiscard]] Listing listing() const override {
    if (walk_.activity != Activity::log || profile_->lines.empty()) return {};
    std::string text = "kind,address,misses\n";
    for (const auto* culprits : {&profile_->lines, &profile_->instructions}) {
      for (const Culprit& culprit : *culprits) {
        text += cat(culprits == &profile_->lines ? "line," : "instruction,", hex(culprit.address),
                    ",", culprit.misses.size(), "\n");
      }
    }
    return {"What misses most in the whole trace", text};
  }

 private:
  void open(Log log) {
    const CacheLevel& level = tracer->state.cache.first();
    std::uint64_t lines = 0;
    for (const Reference& each : log.references) {
      lines += level.line_of(each.address + each.size - 1) - level.line_of(each.address) + 1;
    }
    if (lines > most_lines_touched) {
      fail("data: counted once for each line that they touch, accesses are limited to 40,000,000");
    }
    log_ = std::make_unique<Log>(std::move(log));
    profile_ = std::make_unique<Profile>(log_->references, level.spec().line);
    walk_.activity = Activity::log;
  }

  void run_log(std::uint32_t unit) {
    const std::size_t total = log_->references.size();
    const std::size_t end = std::min<std::size_t>((unit + 1) * references_a_unit, total);
    while (replayed_ < end) {
      const Reference& next = log_->references[replayed_];
      copy_back();
      replay(next.touch(), next.address, next.size, *this);
    }
    profile_->note_run(end);
    if (end < total) return;
    copy_back();
    step(Event("summary", "", 0));
  }

  void copy_back() const {
    if (log_->copy_backs.empty()) return;
    for (const CopyBack& each : log_->copy_backs_before(replayed_)) {
      tracer->state.cache.copy_back(each.address);
    }
  }

  [[nodiscard]] Walk walk_of(const Op& op) const {
    const std::uint32_t cells = matrix_.size * matrix_.size;
    const auto given = [&op](std::size_t index, std::uint32_t otherwise, double low, double high) {
      return index < op.args.size() ? static_cast<std::uint32_t>(op.integer(index, low, high))
                                    : otherwise;
    };
    if (op.is("race")) {
      op.expect(0);
      const Cache& cache = tracer->state.cache;
      return {Activity::race, 1, 0, 0, 2 + cache.latency(cache.levels().size()) / cache.latency(0)};
    }
    if (op.is("stride")) {
      op.expect(2, 3);
      const std::uint32_t bytes = given(0, 0, 8, 65536);
      if (bytes % 8 != 0) fail(cat("the stride must be a multiple of 8, such as ", bytes / 8 * 8));
      const std::uint32_t count = given(1, 0, 1, 64);
      return {Activity::stride, 1, bytes + padding_ * 8, count, count * given(2, 3, 1, 100)};
    }
    op.expect(0, 1);
    if (op.is("transpose")) {
      const std::uint32_t block = given(0, block_, 1, 256);
      return {Activity::transpose, block_compared_ ? block_ : block, 0, 0, cells * 2};
    }
    const std::array rows{true, false, !by_rows_};
    const bool asked = op.args.empty() ? by_rows_ : rows[op.choice(0, "rows|columns|across")];
    const bool by_rows = order_compared_ ? by_rows_ : asked;
    return {by_rows ? Activity::rows : Activity::columns, 1, 0, 0, cells};
  }

  void begin(const Walk& walk) {
    if (walk_.accesses > 0 && walk_.activity != Activity::race) earlier_.push_back(walk_);
    if (earlier_.size() > most_earlier_walks) earlier_.erase(earlier_.begin());
    walk_ = walk;
    made_.clear();
    TracingProbe::release(items_);
    items_ = nullptr;
  }

  // Filling the numbers in is not traced, so that a walk finds the cache as it was.
  static double* numbers(std::uint32_t count, const char* name) {
    auto* const first = TracingProbe::allocate<double>(count, name, largest_line);
    std::fill_n(first, count, 0);
    return first;
  }

  void make_matrix() {
    if (matrix_.cells != nullptr) return;
    matrix_.cells = numbers(matrix_.size * matrix_.pitch, "matrix");
    for (std::uint32_t i = 0; i < matrix_.size * matrix_.size; ++i) {
      matrix_.at(i / matrix_.size, i % matrix_.size) = i + 1;
    }
  }

  // A walk's last step shows the state at its end, so that is where `sum` appears.
  void run_walk() {
    Cache& cache = tracer->state.cache;
    if (walk_.activity == Activity::race) {
      // Far enough apart to share a line at no level, nor a set in the first.
      const std::uint32_t apart = (largest_line + std::max(8U, cache.line_size())) / 8;
      items_ = numbers(apart + 1, "items");
      items_[0] = items_[apart] = 1;
      cache.flush();
      sum_ = race(items_[0], items_[apart], cache.latency(0), cache.latency(cache.levels().size()),
                  *this);
    } else if (walk_.activity == Activity::stride) {
      const std::uint32_t stride = walk_.stride / 8;
      items_ = numbers(walk_.count * stride, "items");
      for (std::uint32_t item = 0; item < walk_.count; ++item) items_[item * stride] = item + 1;
      sum_ = sum_strided(items_, stride, walk_.count, walk_.accesses / walk_.count, *this);
    } else if (make_matrix(); walk_.activity == Activity::transpose) {
      if (transposed_.cells == nullptr) {
        transposed_.cells = numbers(matrix_.size * matrix_.pitch, "transposed");
      }
      transpose(matrix_, transposed_, walk_.block, *this);
    } else {
      sum_ = walk_.activity == Activity::rows ? sum_by_rows(matrix_, *this)
                                              : sum_by_columns(matrix_, *this);
    }
  }

  [[nodiscard]] Profile profile_of_typed() const {
    Profile profile(made_, tracer->state.cache.line_size());
    for (std::uint32_t i = 0; i < made_.size(); ++i) {
      if (made_[i].missed) profile.note_miss(i, made_[i].address);
    }
    profile.note_run(made_.size());
    return profile;
  }

  [[nodiscard]] TraceView view() const {
    TraceView seen{walk_,          earlier_, made_,       made_.size(), log_.get(),
                   profile_.get(), matrix_,  transposed_, items_};
    if (seen.is(Activity::log)) {
      seen.references = log_->references;
      seen.done = replayed_;
    }
    return seen;
  }

  std::unique_ptr<LogReader> reader_;
  std::unique_ptr<Log> log_;
  std::unique_ptr<Profile> profile_;
  std::string text_;  // the log, if it is short enough to show
  std::uint32_t padding_;

  bool by_rows_ = true;
  bool order_compared_ = false;
  bool block_compared_ = false;
  std::uint32_t block_ = 1;
  std::uint32_t replayed_ = 0;
  std::array<std::uint64_t, 3> by_kind_{};
  double sum_ = 0;
  Matrix matrix_;
  Matrix transposed_;
  double* items_ = nullptr;
  Walk walk_;
  NoteVector<Walk> earlier_;
  NoteVector<Reference> made_;
};

}  // namespace

CACHEWALK_SCENE(TraceScene)

}  // namespace cachewalk
