// Scene trace: a user's address trace, or a loop of our own, run through the cache.
#include <algorithm>
#include <numeric>

#include "engine/hex_digits.hpp"
#include "panes/scene.hpp"
#include "scenes/trace/lists.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk {
namespace {

using namespace trace_scene;

constexpr std::size_t most_typed = 600;  // older ones leave the picture
constexpr std::size_t most_earlier_walks = 3;
constexpr std::uint32_t usual_numbers = 40;
constexpr std::uint32_t most_numbers = 64;
// As in the cache lab, two matrices of ints begin in the same set of its 1 KiB cache.
constexpr std::uint32_t int_alignment = 1024;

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
           "Adds up the matrix. It follows the param order unless you name one; across is the "
           "opposite order.",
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
           "Reads COUNT numbers that lie BYTES apart. It makes three passes by default.",
           "stride 128 4")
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
      : padding_(setup.params.integer("padding")), manner_(setup.params), log_(setup) {
    matrix_.size = setup.params.integer("size");
    matrix_.pitch = matrix_.size + padding_;
    matrix_.element = setup.params.text("element") == "4" ? 4 : 8;
    transposed_ = matrix_;
    if (setup.has_data) {
      walk_.activity = Activity::log;
    } else {
      make_matrix();
    }
  }

  double read_on() override { return log_.read_on(); }

  void set(const Params& params) override { manner_ = Manner(params); }

  // The scene is its loops' probe, so that it can keep what became of each access.
  template <class Number>
  const Number& load(const Number& place) {
    const std::uint64_t before = tracer->state.cache.cycles();
    access(address_of(&place), sizeof(place), false);
    walk_.cycles[made_.back().missed] = tracer->state.cache.cycles() - before;
    return place;
  }
  template <class Number>
  void store(Number& place, Number value) {
    place = value;
    access(address_of(&place), sizeof(place), true);
  }
  void access(std::uint64_t address, std::uint32_t size, bool write) {
    ++by_kind_[write ? 1 : 0];
    const std::uint32_t before = tracer->state.misses;
    TracingProbe::access(address, size, write);
    const bool missed = tracer->state.misses != before;
    made_.push_back({.address = address, .size = size, .kind = write, .missed = missed});
    walk_.misses += missed ? 1 : 0;
  }
  template <class... Values>
  void step(Event event, Values... values) const {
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
    const std::uint64_t loads = by_kind_[0] + log_.done_of(0);
    const std::uint64_t stores = by_kind_[1] + log_.done_of(1);
    json.field("accesses", loads + stores + log_.done_of(2));
    json.field("loads", loads).field("stores", stores).field("instructions", log_.done_of(2));
    json.field("sum", sum_);
    if (log_.is_open()) log_.add_state(json);
  }

  [[nodiscard]] std::string profile() const override {
    if (!log_.is_open() || log_.binary() == nullptr) return {};
    return profile_json(*log_.binary(), log_.ledger().counts());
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
    if (walk_.activity == Activity::log) {
      add(log_.profile().axis);
      log_.add_variables(regions);
    }
    if (walk_.activity == Activity::typed) add(AddressAxis(made_, tracer->state.cache.line_size()));
  }
  void refine(Element& element) const override { element.alone |= element.bytes == nullptr; }

  [[nodiscard]] const char* source() const override {
    return walk_.activity == Activity::log ? log_.source() : nullptr;
  }
  [[nodiscard]] std::string document(std::string_view name) const override {
    return log_.is_open() ? log_.document(name) : std::string();
  }

  [[nodiscard]] Listing listing() const override {
    return walk_.activity == Activity::log ? listing_of(log_) : Listing();
  }

 private:
  [[nodiscard]] std::uint32_t units_of_log(const Op& /*op*/) const { return log_.units(); }
  void run_log(std::uint32_t unit) { log_.run(unit); }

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
    const auto sum = [&](const auto& matrix) {
      return by_rows ? sum_by_rows(matrix, *this) : sum_by_columns(matrix, *this);
    };
    sum_ = has_ints() ? sum(matrix_.of<std::int32_t>()) : sum(matrix_.of<double>());
  }

  void run_transpose(std::uint32_t block) {
    begin({Activity::transpose, matrix_.size * matrix_.size * 2, block});
    make_matrix();
    if (transposed_.cells == nullptr) transposed_.cells = cells("transposed");
    if (has_ints()) {
      transpose(matrix_.of<std::int32_t>(), transposed_.of<std::int32_t>(), block, *this);
    } else {
      transpose(matrix_.of<double>(), transposed_.of<double>(), block, *this);
    }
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
  template <class Number = double>
  static Number* numbers(std::uint32_t count, const char* name,
                         std::uint32_t alignment = largest_line) {
    auto* const first = TracingProbe::allocate<Number>(count, name, alignment);
    std::fill_n(first, count, 0);
    return first;
  }

  [[nodiscard]] bool has_ints() const { return matrix_.element == 4; }

  void* cells(const char* name) const {
    const std::uint32_t count = matrix_.size * matrix_.pitch;
    if (has_ints()) return numbers<std::int32_t>(count, name, int_alignment);
    return numbers(count, name);
  }

  void make_matrix() {
    if (matrix_.cells != nullptr) return;
    matrix_.cells = cells("matrix");
    const auto fill = [](const auto& matrix) {
      for (std::uint32_t row = 0; row < matrix.size; ++row) {
        std::iota(&matrix.at(row, 0), &matrix.at(row, 0) + matrix.size, row * matrix.size + 1);
      }
    };
    has_ints() ? fill(matrix_.of<std::int32_t>()) : fill(matrix_.of<double>());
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
    TraceView seen{walk_,   earlier_, made_,       made_.size(), &log_,
                   nullptr, matrix_,  transposed_, items_};
    if (seen.is(Activity::log)) {
      seen.references = log_.log().references;
      seen.done = log_.done();
      seen.profile = &log_.profile();
    }
    return seen;
  }

  std::uint32_t padding_;

  Manner manner_;
  LogRun log_;
  std::array<std::uint64_t, 2> by_kind_{};  // the loads and stores of our own loops
  double sum_ = 0;
  AnyMatrix matrix_;
  AnyMatrix transposed_;
  double* items_ = nullptr;
  Walk walk_;
  NoteVector<Walk> earlier_;
  NoteVector<Reference> made_;
};

}  // namespace

CACHEWALK_SCENE(TraceScene)

}  // namespace cachewalk
