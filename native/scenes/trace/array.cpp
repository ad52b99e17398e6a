// The picture of `get` and `sweep`: the processor, the cache and memory, with the numbers in them.
#include <algorithm>

#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

class ArrayDrawing {
 public:
  ArrayDrawing(Canvas& canvas, const TraceView& view, const Step& step)
      : canvas_(canvas),
        view_(view),
        step_(step),
        level_(tracer->state.cache.first()),
        across_(std::clamp(level_.spec().line / 8, 1U, view.walk.count)),
        rows_(divided_up(view.walk.count, across_)),
        ways_(level_.spec().size / level_.spec().line),
        asking_(step.is_any({"wait", "get"})),
        index_(asking_ ? step.value<std::uint32_t>(0) : 0),
        missed_(asking_ && (step.accesses.empty() || !step.accesses.back().outcome.hit())) {}

  void draw() {
    canvas_.note(cat(counted(view_.walk.count, "number"), " of 8 bytes"));
    share_out();
    draw_heading_over(memory_, "memory", "large and slow");
    draw_heading_over(cache_, "cache", "small and fast");
    for (std::uint32_t slot = 0; slot < slots(); ++slot) {
      draw_vacant(canvas_, row_in(cache_, slot)).dashed().radius(6);
    }
    for (std::uint32_t row = 0; row < rows_; ++row) draw_in_memory(row);
    for (std::uint32_t row = 0; row < rows_; ++row) draw_in_cache(row);
    draw_processor();
    if (!costs_.empty()) draw_costs();
  }

 private:
  enum Id : std::uint8_t { frame_id = 20, number_id, arrow_id };

  static constexpr std::uint32_t most_slots = 8;
  static constexpr std::uint32_t rows_of_processor = 4;  // with the word under it
  static constexpr float least_pitch = 16;
  static constexpr float most_pitch = 46;
  static constexpr float least_width_for_row = 560;  // of all three parts side by side

  [[nodiscard]] bool is_roomy() const { return pitch_ > 30; }
  // A cache with more lines than can be drawn gets a place for each line of the array.
  [[nodiscard]] std::uint32_t slots() const { return ways_ <= most_slots ? ways_ : rows_; }
  [[nodiscard]] const double* first_of(std::uint32_t row) const {
    return view_.items + row * across_;
  }
  [[nodiscard]] const Way* way_of(std::uint32_t row) const {
    return level_.find(level_.line_of(address_of(first_of(row))));
  }
  [[nodiscard]] std::uint32_t slot_of(std::uint32_t row, const Way& way) const {
    if (ways_ > most_slots) return row;
    const std::uint32_t set = level_.set_of(way.line);
    return set * level_.spec().ways + static_cast<std::uint32_t>(&way - level_.set(set).data());
  }
  [[nodiscard]] Rect row_in(Rect part, std::uint32_t row) const {
    const float gap = is_roomy() ? 6 : 2;
    return {part.x, part.y + static_cast<float>(row) * pitch_, part.w, pitch_ - gap};
  }
  [[nodiscard]] Rect cell_in(Rect row, std::uint32_t column) const {
    const Rect inner = row.inset(is_roomy() ? 3 : 1.5F);
    const float width = inner.w / static_cast<float>(across_);
    const float gap = width > 26 ? 1.5F : 0.5F;
    return Rect{inner.x + static_cast<float>(column) * width, inner.y, width, inner.h}.inset(gap,
                                                                                             0);
  }
  [[nodiscard]] std::uint32_t numbers_in(std::uint32_t row) const {
    return std::min(across_, view_.walk.count - row * across_);
  }

  // Memory stands to the right of the cache, or in a narrow pane under it.
  void share_out() {
    Rect area = canvas_.area();
    stacked_ = area.w < least_width_for_row && area.h > area.w * 0.55F;
    const auto rows = static_cast<float>(stacked_ ? std::max(slots() + rows_, rows_of_processor)
                                                  : std::max({slots(), rows_, rows_of_processor}));
    const float heading = heading_room(canvas_);
    const float titles = heading * (stacked_ ? 2 : 1) + 4;
    const float least = titles + rows * least_pitch;
    if (area.h < least) canvas_.need_height(least + 14);
    const float costs = ranking_height(area.w, 2);
    if (canvas_.shows_counts() && area.h >= least + rows * 4 + costs)
      costs_ = area.cut_bottom(costs);
    pitch_ = std::clamp((area.h - titles) / rows, least_pitch, most_pitch);
    area.cut_top(std::max(0.0F, (area.h - titles - rows * pitch_) / 2) + heading + 2);
    const float gap = is_narrow(area) ? 18 : 52;
    processor_ = area.cut_left(is_narrow(area) ? 62 : 92);
    processor_.h = std::min(64.0F, pitch_ * 2.6F);
    processor_.y += std::max(0.0F, (static_cast<float>(slots()) * pitch_ - processor_.h) / 2);
    area.cut_left(gap);
    if (stacked_) {
      cache_ = area.cut_top(static_cast<float>(slots()) * pitch_);
      area.cut_top(std::max(heading + 2, 8.0F));
    } else {
      cache_ = area.cut_left((area.w - gap) / 2);
      area.cut_left(gap);
    }
    memory_ = area;
  }

  void draw_heading_over(Rect part, std::string_view name, std::string_view detail) {
    Rect room{part.x + 2, part.y - heading_height - 1, part.w, heading_height};
    draw_heading(canvas_, room, name, detail);
  }

  // How the latest read of that number went, if there was one.
  [[nodiscard]] const Reference* latest_read(const double* number) const {
    for (std::size_t i = view_.references.size(); i-- > 0;) {
      if (view_.references[i].address == address_of(number)) return &view_.references[i];
    }
    return nullptr;
  }

  Shape draw_number(Rect cell, const double* number, Role role, float alpha, Role ink) {
    Shape shape =
        canvas_.box(cell).fill(role, alpha).mono().label(*number, pitch_ > 36 ? 15 : 13, ink);
    return shape.at(number).click(cat("get ", number - view_.items));
  }

  void draw_in_memory(std::uint32_t row) {
    const Rect rect = row_in(memory_, row);
    for (std::uint32_t column = 0; column < numbers_in(row); ++column) {
      const double* const number = first_of(row) + column;
      const Rect cell = cell_in(rect, column);
      const Reference* const read = latest_read(number);
      if (read == nullptr) {
        draw_number(cell, number, Role::surface, 1, Role::ink);
      } else {
        Shape shape =
            draw_number(cell, number, read->missed ? Role::bad : Role::good, 0.2F, Role::ink);
        if (read->missed) shape.stroke(Role::bad);
        if (read->missed && is_roomy()) draw_miss_mark(canvas_, {cell.right() - 3, cell.y + 2});
      }
      if (step_.is("wait") && number == view_.items + index_) draw_cursor(canvas_, cell);
    }
    if (way_of(row) != nullptr) canvas_.box(rect).radius(6).stroke(Role::field0);
  }

  // A line enters from its place in memory, and goes back there when it is evicted.
  void draw_in_cache(std::uint32_t row) {
    const Way* const way = way_of(row);
    if (way == nullptr) return;
    const Rect rect = row_in(cache_, slot_of(row, *way));
    const Rect home = row_in(memory_, row);
    canvas_.box(rect)
        .radius(6)
        .fill(Role::paper)
        .stroke(Role::field0, 1.5F)
        .id(frame_id, row)
        .via(home.centre());
    for (std::uint32_t column = 0; column < numbers_in(row); ++column) {
      const double* const number = first_of(row) + column;
      const bool used = way->is_used(address_of(number) % level_.spec().line);
      draw_number(cell_in(rect, column), number, Role::field0, used ? 0.42F : 0.14F, Role::ink)
          .id(number_id, number - view_.items)
          .via(cell_in(home, column).centre());
    }
    if (!step_.is("get") || index_ / across_ != row) return;
    draw_cursor(canvas_, cell_in(rect, index_ % across_));
    const Role role = missed_ ? Role::bad : Role::good;
    const Point left{rect.x - 3, rect.centre().y};
    canvas_.arrow(left, {processor_.right() + 3, processor_.centre().y}, role).id(arrow_id, 0);
    if (!missed_) return;
    const Point to = stacked_ ? Point{left.x, left.y + 5} : Point{rect.right() + 3, left.y};
    canvas_.arrow({home.x - 3, home.centre().y}, to, role).bend(stacked_ ? 12 : 0).id(arrow_id, 1);
  }

  void draw_processor() {
    Rect room = processor_;
    canvas_.box(room).radius(8).tile(Role::accent);
    canvas_.box(room.cut_top(room.h * 0.45F).moved(0, 2)).label("processor", 12, Role::muted);
    if (step_.is("wait")) canvas_.box(room).label("waiting…", 13, Role::bad);
    if (step_.is("get")) canvas_.box(room).strong().label(index_, 20);
    if (!step_.is("get")) return;
    canvas_.text({room.centre().x, room.bottom() + 12}, missed_ ? "miss" : "hit",
                 {13, missed_ ? Role::bad : Role::good, Align::centre, false, true});
  }

  // The latest read, under the latest that went the other way.
  void draw_costs() {
    const Cache& cache = tracer->state.cache;
    const std::uint32_t slowest = cache.latency(cache.levels().size());
    std::vector<Rank> ranks;
    for (std::size_t i = view_.references.size(); i-- > 0 && ranks.size() < 2;) {
      const Reference& read = view_.references[i];
      const Role role = read.missed ? Role::bad : Role::good;
      if (!ranks.empty() && ranks.front().role == role) continue;
      ranks.insert(ranks.begin(),
                   {.name = cat("read ", (read.address - address_of(view_.items)) / 8),
                    .figure = counted(view_.walk.cycles[read.missed], "cycle"),
                    .count = view_.walk.cycles[read.missed],
                    .out_of = slowest,
                    .role = role});
    }
    if (!ranks.empty()) draw_ranking(canvas_, costs_, "simulated cost", ranks);
  }

  Canvas& canvas_;
  const TraceView& view_;
  const Step& step_;
  const CacheLevel& level_;
  std::uint32_t across_;  // numbers in a line
  std::uint32_t rows_;
  std::uint32_t ways_;  // of all sets together
  bool asking_;
  std::uint32_t index_;
  bool missed_;
  bool stacked_ = false;
  float pitch_ = least_pitch;
  Rect processor_;
  Rect cache_;
  Rect memory_;
  Rect costs_;
};

}  // namespace

void draw_array(Canvas& canvas, const TraceView& view, const Step& step) {
  ArrayDrawing(canvas, view, step).draw();
}

}  // namespace cachewalk::trace_scene
