// Address against time, and the picture of a user's trace that is built from it.
#include <algorithm>
#include <bit>
#include <cmath>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::uint32_t now_id = 1;

void draw_axis(Canvas& canvas, Rect labels, Rect field, const AddressAxis& axis) {
  const bool banded = axis.stretches().size() <= fitting(field.h, 6);
  if (!banded) canvas.box(field).radius(3).fill(Role::surface);
  float free_from = field.y;
  const auto label = [&](std::uint64_t address, float y) {
    if (y < free_from || y + 9 > field.bottom() || labels.w == 0) return;
    canvas.text({labels.right() - 6, y + 6}, hex(address), {11, Role::muted, Align::right, true});
    free_from = y + 13;
  };
  const std::uint32_t line = tracer->state.cache.line_size();
  for (const AddressAxis::Stretch& stretch : axis.stretches()) {
    const Rect band{field.x, field.y + stretch.from * field.h, field.w,
                    (stretch.to - stretch.from) * field.h};
    label(stretch.begin, band.y);
    if (!banded) continue;
    canvas.box(band).radius(3).fill(Role::surface);
    const float apart = stretch.bytes() / band.h * 16;
    if (apart * 2 > stretch.bytes()) continue;
    const auto every =
        std::max<std::uint64_t>(line, std::bit_ceil(static_cast<std::uint64_t>(apart)));
    for (auto past = every - stretch.begin % every; past < stretch.end - stretch.begin;
         past += every) {
      const float y = field.y + stretch.place(stretch.begin + past) * field.h;
      canvas.line({field.x, y}, {field.right(), y}, Role::paper);
      if (y + 13 < band.bottom()) label(stretch.begin + past, y);
      if (past + every < past) break;
    }
  }
}

Point place_of(const Plot& plot, Rect field, std::size_t index) {
  const Reference& reference = plot.references[index];
  const float time =
      (static_cast<float>(index - plot.first) + 0.5F) / static_cast<float>(plot.count);
  // Where a line is a band of its own, the dot keeps clear of the band's edges.
  const std::uint32_t line = tracer->state.cache.line_size();
  const std::uint64_t offset = reference.address % line;
  const float top = plot.axis->place(reference.address - offset) * (field.h - 6);
  const float height =
      plot.axis->place(reference.address - offset + line - 1) * (field.h - 6) - top;
  const float margin = std::min(6.0F, height / 2);
  const float down =
      top + margin + (height - 2 * margin) * static_cast<float>(offset) / static_cast<float>(line);
  return {field.x + 5 + time * (field.w - 10), field.y + 3 + down};
}

void draw_dots(Canvas& canvas, Rect field, const Plot& plot) {
  const float radius = std::clamp(field.w / static_cast<float>(plot.count) * 0.45F, 1.6F, 3.5F);
  const std::size_t end = std::min(plot.first + plot.count, plot.references.size());
  for (std::size_t index = plot.first; index < end; ++index) {
    const Reference& reference = plot.references[index];
    const auto [x, y] = place_of(plot, field, index);
    const bool done = index < plot.done;
    const bool miss = done && reference.missed;
    const float r = radius + 1.4F;
    Shape dot = miss ? canvas.polygon({{x, y - r}, {x + r, y + r * 0.8F}, {x - r, y + r * 0.8F}})
                     : canvas.circle({x, y}, done ? radius : radius * 0.7F);
    done ? dot.fill(miss ? Role::bad : Role::field0) : dot.fill(Role::muted, 0.45F);
    dot.at(reference.address, reference.size);
  }
}

// A texel takes the colour of a miss if at least one in four of its accesses missed.
void draw_density(Canvas& canvas, Rect field, const Plot& plot, const Density& density) {
  field = {field.x + 5, field.y + 3, field.w - 10, field.h - 6};
  const std::uint32_t columns = std::min(Density::columns, fitting(field.w, 2));
  const std::uint32_t rows = std::min(Density::rows, fitting(field.h, 2));
  std::vector<Density::Count> sums(std::size_t{columns} * rows);
  for (std::uint32_t i = 0; i < density.counts.size(); ++i) {
    if (density.counts[i].accesses == 0) continue;
    const std::uint32_t row = i / Density::columns * rows / Density::rows;
    Density::Count& sum = sums[row * columns + i % Density::columns * columns / Density::columns];
    sum.accesses += density.counts[i].accesses;
    sum.misses += density.counts[i].misses;
  }
  const std::uint64_t past = divided_up(std::uint64_t{plot.done} * columns, plot.count);
  const std::span<Texel> texels = canvas.raster(field, columns, rows);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i].accesses == 0) continue;
    const auto alpha = static_cast<std::uint8_t>(
        std::min(255, 130 + 18 * static_cast<int>(std::bit_width(sums[i].accesses))));
    const Role role = sums[i].misses * 4 >= sums[i].accesses ? Role::bad : Role::field0;
    texels[i] = i % columns < past ? Texel{role, alpha} : Texel{Role::muted, 70};
  }
}

// Each global beside what was touched of it. Those that miss most get their room first.
void draw_globals(Canvas& canvas, Rect field, const Plot& plot) {
  const Binary& binary = *plot.names->binary();
  std::vector<float> taken;
  for (const std::uint32_t variable : plot.names->standings()->variables) {
    const Account& account = binary.accounts[variable];
    const float top = field.y + plot.axis->place(account.lowest) * field.h;
    const float bottom = field.y + plot.axis->place(account.highest) * field.h;
    const float y =
        std::clamp((top + bottom) / 2, field.y + 5, std::max(field.y + 5, field.bottom() - 5));
    if (std::ranges::any_of(taken, [y](float other) { return std::abs(other - y) < 13; })) continue;
    taken.push_back(y);
    canvas.line({field.x + 3, top + 1}, {field.x + 3, std::max(bottom - 1, top + 3)}, Role::muted,
                2);
    canvas.text({field.x + 8, y}, short_name(binary, variable),
                {.size = 11, .ink = Role::ink, .most_width = field.w - 8});
  }
}

float globals_width(const Plot& plot, Rect rect) {
  const Standings* const standings = plot.names != nullptr ? plot.names->standings() : nullptr;
  if (standings == nullptr || standings->variables.empty()) return 0;
  float widest = 0;
  for (const std::uint32_t variable : standings->variables) {
    widest = std::max(widest, text_width(short_name(*plot.names->binary(), variable), 11));
    if (widest > rect.w / 5) break;
  }
  return std::min(widest, rect.w / 5) + 10;
}

float label_width(const AddressAxis& axis) {
  return axis.stretches().empty() ? 0 : text_width(hex(axis.stretches().back().end), 11, true) + 8;
}

}  // namespace

void draw_plot(Canvas& canvas, Rect rect, const Plot& plot) {
  const float widest = std::max(plot.label_width, label_width(*plot.axis));
  const float wanted = canvas.shows(Extra::addresses) ? widest : 0;
  const Rect heading = rect.cut_top(18);
  canvas.text({heading.x, heading.y + 8}, plot.title, {.size = 11, .most_width = heading.w});
  const Rect globals = rect.cut_right(globals_width(plot, rect));
  if (!globals.empty()) draw_globals(canvas, globals.inset(0, 3), plot);
  const Rect labels = rect.cut_left(wanted * 2.5F < rect.w ? wanted : 0);
  draw_axis(canvas, labels, {rect.x, rect.y + 3, rect.w, rect.h - 6}, *plot.axis);
  if (Plot::has_dots(plot.count)) {
    draw_dots(canvas, rect, plot);
  } else if (plot.density != nullptr) {
    draw_density(canvas, rect, plot, *plot.density);
  } else {
    Density density;
    density.add(plot.references, 0, plot.count, *plot.axis);
    draw_density(canvas, rect, plot, density);
  }
  if (!plot.marks_last) return;
  const Point now = place_of(plot, rect, plot.done - 1);
  const bool whole = plot.count >= plot.references.size();
  canvas.line({now.x, rect.y}, {now.x, rect.bottom()})
      .stroke(Role::accent, 1, 0.6F)
      .id(now_id, whole);
  canvas.circle(now, 7).current().id(ring_kind, whole);
}

void draw_log(Canvas& canvas, const TraceView& view, const Step& step) {
  using Mark = LegendItem::Mark;
  const std::size_t total = view.references.size();
  const bool dots = Plot::has_dots(total);
  const bool stepping = !step.accesses.empty();
  Rect area = canvas.area();
  canvas.note(cat(grouped(view.done), " of ", counted(total, "access", "accesses")));
  if (!is_low(area)) {
    std::vector<LegendItem> legend{{"hit", Role::field0, Mark::dot},
                                   {"miss", Role::bad, Mark::miss}};
    if (view.is(Activity::log)) legend.push_back({"to come", Role::muted, Mark::dot});
    if (!dots) legend.push_back({"1 in 4 or more miss", Role::bad, Mark::solid});
    draw_legend(canvas, area, legend, 1);
  }
  const bool wide = has_wide_side(view);
  const float side = wide ? std::clamp(area.w * 0.42F, 230.0F, 420.0F)
                          : std::clamp(area.w * 0.26F, 190.0F, 280.0F);
  const bool counts = canvas.shows(Extra::counts);
  const Share above = wide && counts ? optional(70, unlimited).weighted(0.5F) : grow(134);
  const Share below = wide ? grow(126) : optional(72);
  const auto [plots, culprits] = is_narrow(area)
                                     ? split(area, {above, below.when(counts)}, 4)
                                     : split_across(area, {grow(), exactly(side).when(counts)}, 18);
  if (counts) draw_side(canvas, culprits, view, stepping);
  if (plots.empty()) return;
  const auto [whole, close] =
      split(plots, {grow(136).weighted(1.8F), optional(80, unlimited).when(!dots)}, 4);
  const AddressAxis& axis = view.profile->axis;
  if (!close.empty()) {
    const std::size_t page = close.w > 420 ? 50 : 25;
    const std::size_t first = (std::max<std::size_t>(view.done, 1) - 1) / page * page;
    const std::size_t count = std::min(page, total - first);
    const AddressAxis own(view.references.subspan(first, count), tracer->state.cache.line_size());
    draw_plot(canvas, close,
              {view.references, first, page, view.done, stepping, &own, nullptr,
               cat("close up: accesses ", grouped(first + 1), " to ", grouped(first + count)),
               label_width(axis)});
  }
  const std::size_t across = view.is(Activity::typed) ? std::max<std::size_t>(total, 16) : total;
  Plot all{view.references, 0, across, view.done, stepping, &axis, &view.profile->density};
  if (view.is(Activity::log)) all.names = view.run;
  draw_plot(canvas, whole, all);
}

}  // namespace cachewalk::trace_scene
