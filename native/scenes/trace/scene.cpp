// Scene trace: a user's address trace, or a loop of our own, run through the cache.
#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "engine/hex_digits.hpp"
#include "panes/scene.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk {
namespace {

using namespace trace_scene;

constexpr std::uint32_t references_a_unit = 2048;
constexpr std::uint64_t most_lines_touched = 40'000'000;
constexpr std::size_t most_typed = 600;  // older ones leave the picture
constexpr std::size_t most_earlier_walks = 3;
constexpr std::uint32_t usual_numbers = 40;
constexpr std::uint32_t most_numbers = 64;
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

std::uint32_t stride_in(const Op& op, std::size_t index) {
  const std::uint32_t bytes = whole(8, 65536)(op, index);
  if (bytes % 8 != 0) fail(cat("the stride must be a multiple of 8, such as ", bytes / 8 * 8));
  return bytes;
}

// What the params `order` and `block` say, or an op's own value in their place. A param that is
// being compared holds whatever the op says.
struct Manner {
  explicit Manner(const Params& params)
      : by_rows(params.text("order") == "rows"),
        block(params.integer("block")),
        order_holds(params.is_compared("order")),
        block_holds(params.is_compared("block")) {}

  [[nodiscard]] bool by_rows_in(const Op& sum) const {
    sum.expect(0, 1);
    if (sum.args.empty()) return by_rows;
    const bool asked = std::array{true, false, !by_rows}[sum.choice(0, "rows|columns|across")];
    return order_holds ? by_rows : asked;
  }
  [[nodiscard]] std::uint32_t block_in(const Op& transpose) const {
    transpose.expect(0, 1);
    const std::uint32_t asked = transpose.args.empty() ? block : whole(1, 256)(transpose, 0);
    return block_holds ? block : asked;
  }

  bool by_rows;
  std::uint32_t block;
  bool order_holds;
  bool block_holds;
};

class TraceScene final : public Scene {
 public:
  static Description description() {
    using Self = TraceScene;
    return describe_scene({
        op("sum [rows|columns|across]",
           "Adds up the matrix: in the param's order, in the one named, or across the param's.",
           "sum columns")
            .parsed([](const Self& self, const Op& op) { return self.manner_.by_rows_in(op); },
                    &Self::run_sum)
            .showing([](const Op& op, Params& params) {
              params.set("order", Manner(params).by_rows_in(op) ? "rows" : "columns");
            }),
        op("transpose [BLOCK]", "Copies the matrix's rows into another's columns.", "transpose 4")
            .parsed([](const Self& self, const Op& op) { return self.manner_.block_in(op); },
                    &Self::run_transpose)
            .showing([](const Op& op, Params& params) {
              params.set("block", cat(Manner(params).block_in(op)));
            }),
        op("stride BYTES COUNT [PASSES]",
           "Reads COUNT numbers that lie BYTES apart, three times unless told.", "stride 128 4")
            .once(&Self::run_stride, stride_in, whole(1, 64), or_else(whole(1, 100), 3U)),
        op("race", "Empties the cache, then races loads from L1 against one from RAM.", "race")
            .once(&Self::run_race),
        op("read ADDRESS…", "Reads a byte at each address, decimal or 0x….", "read 0x40 0x48 0xc0")
            .each(address_in, &Self::run_typed<Touch::load>),
        op("write ADDRESS…", "Writes a byte at each address.", "write 0x140 64")
            .each(address_in, &Self::run_typed<Touch::store>),
        op("array N", "Makes an array of the numbers from 0 to N - 1, to be read by hand.",
           "array 40")
            .once(&Self::run_array, whole(1, most_numbers)),
        op("get INDEX…", "Reads those numbers of the array, as a click does.", "get 10 11")
            .each(whole(0, most_numbers - 1), &Self::run_get),
        op("sweep STRIDE", "Reads the whole array, in passes over numbers that lie STRIDE apart.",
           "sweep 8")
            .once(&Self::run_sweep, whole(1, most_numbers)),
        op("load").units(&Self::units_of_log, &Self::run_log),
    });
  }

  explicit TraceScene(const Setup& setup)
      : padding_(setup.params.integer("padding")), manner_(setup.params) {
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

  void set(const Params& params) override { manner_ = Manner(params); }

  // The scene is its loops' probe, so that it can keep what became of each access.
  const double& load(const double& place) {
    const std::uint64_t before = tracer->state.cache.cycles();
    access(address_of(&place), sizeof(place), false);
    walk_.cycles[made_.back().missed] = tracer->state.cache.cycles() - before;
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
    if (seen.is(Activity::array)) return draw_array(canvas, seen, step);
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
    if (seen.is(Activity::log) || seen.is(Activity::typed) || seen.is(Activity::array)) return {};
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

  [[nodiscard]] std::uint32_t units_of_log(const Op& /*op*/) const {
    return static_cast<std::uint32_t>(log_->references.size() - 1) / references_a_unit + 1;
  }

  void run_log(std::uint32_t unit) {
    const std::size_t total = log_->references.size();
    const std::size_t end = std::min<std::size_t>((unit + 1) * references_a_unit, total);
    while (replayed_ < end) {
      const Reference& next = log_->references[replayed_];
      copy_back();
      replay(next.touch(), next.address, next.size, *this, *this);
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

  template <Touch touch>
  void run_typed(std::uint64_t address) {
    if (walk_.activity != Activity::typed) begin({Activity::typed});
    forget_old_references();
    replay(touch, address, 1, *this, *this);
  }

  void forget_old_references() {
    if (made_.size() >= most_typed) made_.erase(made_.begin(), made_.begin() + most_typed / 2);
  }

  void make_array(std::uint32_t count) {
    begin({.activity = Activity::array, .count = count});
    items_ = numbers(count, "numbers");
    std::iota(items_, items_ + count, 0);
    // An array before it may have lain at the same addresses.
    for (std::uint32_t i = 0; i < count * 8; i += 2) {
      tracer->state.cache.invalidate(address_of(items_) + i);
    }
  }

  void run_array(std::uint32_t count) {
    make_array(count);
    TracingProbe::unmarked_step("array");
  }

  void run_get(std::uint32_t index) {
    if (walk_.activity != Activity::array) make_array(usual_numbers);
    if (index >= walk_.count) fail(cat("the array's last number is ", walk_.count - 1));
    forget_old_references();
    const CacheLevel& level = tracer->state.cache.first();
    if (level.find(level.line_of(address_of(items_ + index))) == nullptr) {
      TracingProbe::unmarked_step("wait", index);
    }
    get(items_, index, *this);
  }

  void run_sweep(std::uint32_t stride) {
    if (walk_.activity != Activity::array) make_array(usual_numbers);
    made_.clear();
    sum_ = sweep(items_, walk_.count, stride, *this);
  }

  // A walk's last step shows the state at its end, so that is where `sum` appears.
  void run_sum(bool by_rows) {
    begin({by_rows ? Activity::rows : Activity::columns, matrix_.size * matrix_.size});
    make_matrix();
    sum_ = by_rows ? sum_by_rows(matrix_, *this) : sum_by_columns(matrix_, *this);
  }

  void run_transpose(std::uint32_t block) {
    begin({Activity::transpose, matrix_.size * matrix_.size * 2, block});
    make_matrix();
    if (transposed_.cells == nullptr) {
      transposed_.cells = numbers(matrix_.size * matrix_.pitch, "transposed");
    }
    transpose(matrix_, transposed_, block, *this);
  }

  void run_stride(std::uint32_t bytes, std::uint32_t count, std::uint32_t passes) {
    const std::uint32_t stride = bytes / 8 + padding_;
    begin({Activity::stride, count * passes, 1, stride * 8, count});
    items_ = numbers(count * stride, "items");
    for (std::uint32_t item = 0; item < count; ++item) items_[item * stride] = item + 1;
    sum_ = sum_strided(items_, stride, count, passes, *this);
  }

  void run_race() {
    Cache& cache = tracer->state.cache;
    const std::uint32_t trip = cache.latency(cache.levels().size());
    begin({Activity::race, 2 + trip / cache.latency(0)});
    // Far enough apart to share a line at no level, nor a set in the first.
    const std::uint32_t apart = (largest_line + std::max(8U, cache.line_size())) / 8;
    items_ = numbers(apart + 1, "items");
    items_[0] = items_[apart] = 1;
    cache.flush();
    sum_ = race(items_[0], items_[apart], cache.latency(0), trip, *this);
  }

  void begin(const Walk& walk) {
    if (walk_.accesses > 0 && walk_.activity != Activity::race) earlier_.push_back(walk_);
    if (earlier_.size() > most_earlier_walks) earlier_.erase(earlier_.begin());
    walk_ = walk;
    made_.clear();
    made_.reserve(walk.accesses);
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

  Manner manner_;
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
