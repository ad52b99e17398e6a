#include "draw/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cachewalk {
namespace {

constexpr float legend_row = 18;

void draw_mark(Canvas& canvas, Rect swatch, const LegendItem& item) {
  using Mark = LegendItem::Mark;
  const Point middle = swatch.centre();
  switch (item.mark) {
    case Mark::solid:
      canvas.box(swatch).fill(item.role);
      break;
    case Mark::tile:
      canvas.box(swatch).tile(item.role);
      break;
    case Mark::outline:
      canvas.box(swatch).stroke(item.role, 1.5F);
      break;
    case Mark::dashed:
      canvas.box(swatch).stroke(item.role).dashed();
      break;
    case Mark::hatched:
      canvas.box(swatch).fill(item.role, 0.8F).hatched();
      break;
    case Mark::dot:
      canvas.circle(middle, 3.5F).fill(item.role);
      break;
    case Mark::line:
      canvas.line({swatch.x, middle.y}, {swatch.right(), middle.y}, item.role, 2);
      break;
    case Mark::miss:
      draw_miss_mark(canvas, middle);
      break;
  }
}

}  // namespace

void draw_legend(Canvas& canvas, Rect& area, const std::vector<LegendItem>& items,
                 std::uint32_t most_rows) {
  if (items.empty() || !canvas.shows(Extra::legend)) return;
  const std::size_t before = canvas.shapes().size();
  std::vector<std::pair<const LegendItem*, Point>> places;
  Point next;
  for (const LegendItem& item : items) {
    const float width = 16 + text_width(item.text, 11);
    if (next.x > 0 && next.x + width > area.w) {
      if (most_rows <= 1) continue;
      --most_rows;
      next = {0, next.y + legend_row};
    }
    places.emplace_back(&item, next);
    next.x += width + 12;
  }
  const Rect strip = area.cut_bottom(next.y + legend_height);
  for (const auto& [item, place] : places) {
    const Rect swatch{strip.x + place.x, strip.y + place.y + 9, 11, 11};
    draw_mark(canvas, swatch, *item);
    canvas.text({swatch.right() + 5, swatch.centre().y}, item->text, {.size = 11});
  }
  for (ShapeRecord& shape : canvas.shapes().subspan(before)) shape.flags |= ShapeRecord::legend;
}

void draw_paragraph(Canvas& canvas, Rect& area, std::string_view text, const TextStyle& style) {
  std::string line;
  const auto finish = [&] {
    const Rect row = area.cut_top(std::round(style.size * 1.4F));
    const float x = row.x + row.w * static_cast<float>(style.align) / 2;
    TextStyle within = style;
    within.most_width = row.w;
    canvas.text({x, row.centre().y}, line, within);
    line.clear();
  };
  for (const std::string_view word : split(text, ' ')) {
    if (!line.empty() && text_width(cat(line, " ", word), style.size, style.mono) > area.w)
      finish();
    line += cat(line.empty() ? "" : " ", word);
  }
  finish();
}

void draw_stats(Canvas& canvas, Rect row, const std::vector<Stat>& stats) {
  if (!canvas.shows(Extra::counts)) return;
  const auto width_of = [](const Stat& stat) {
    return std::max(text_width(stat.value, 19.5F), text_width(stat.label, 11));
  };
  float spare = row.w;
  for (const Stat& stat : stats) spare -= width_of(stat);
  const float gap = std::clamp(spare / static_cast<float>(stats.size()), 8.0F, 40.0F);
  float x = row.x;
  for (const Stat& stat : stats) {
    if (x > row.x && x + width_of(stat) > row.right() + 8) break;
    canvas.text({x, row.y + 12}, stat.value, {.size = 19, .ink = stat.ink, .strong = true});
    canvas.text({x, row.y + 32}, stat.label, {.size = 11});
    x += width_of(stat) + gap;
  }
}

void draw_histogram(Canvas& canvas, Rect rect, std::string_view title,
                    std::vector<std::uint32_t> counts, Role role) {
  if (!canvas.shows(Extra::counts)) return;
  canvas.text({rect.x, rect.y + 7}, title, {.size = 11, .most_width = rect.w});
  rect.cut_top(16);
  const Rect axis = rect.cut_bottom(15);
  const std::size_t most = fitting(rect.w, 7);
  const bool folded = counts.size() > most;
  for (; counts.size() > most; counts.pop_back()) counts[counts.size() - 2] += counts.back();
  counts.resize(std::max<std::size_t>(counts.size(), 4));
  const float pitch = std::min(30.0F, rect.w / static_cast<float>(counts.size()));
  const auto tallest = static_cast<float>(std::max(1U, std::ranges::max(counts)));
  const bool figures = text_width(compact(std::ranges::max(counts)), 11, true) < pitch - 1;
  const std::size_t every = pitch >= 18 ? 1 : 5;
  if (figures) rect.cut_top(13);
  const TextStyle style{.size = 11, .align = Align::centre, .mono = true};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const float x = rect.x + static_cast<float>(i) * pitch;
    const float height = std::max(1.5F, rect.h * static_cast<float>(counts[i]) / tallest);
    const std::string name = cat(i, folded && i + 1 == counts.size() ? "+" : "");
    const Rect bar{x + 1, rect.bottom() - height, pitch - 2, height};
    canvas.box(bar)
        .fill(counts[i] > 0 ? role : Role::line)
        .radius(1.5F)
        .id(0x4157, i)
        .tip(cat(name, ": ", grouped(counts[i])));
    if (figures && counts[i] > 0) {
      canvas.text({bar.centre().x, bar.y - 7}, compact(counts[i]), {11, role, Align::centre, true});
    }
    if (i % every == 0) canvas.text({bar.centre().x, axis.y + 9}, name, style);
  }
}

Shape draw_miss_mark(Canvas& canvas, Point centre) {
  const auto [x, y] = centre;
  return canvas.polygon({{x, y - 4.5F}, {x + 5, y + 4}, {x - 5, y + 4}}).fill(Role::bad);
}

float* interleave(Canvas& canvas, std::size_t count, std::initializer_list<Channel*> channels) {
  float* const room = canvas.floats(count * channels.size()).data();
  const auto stride = static_cast<std::uint32_t>(channels.size() * sizeof(float));
  const float* next = room;
  for (Channel* const channel : channels) *channel = {next++, stride};
  return room;
}

Viewport::Viewport(const View& view, Rect frame, double x0, double y0, double x1, double y1,
                   bool y_up)
    : y_sign(y_up ? -1 : 1) {
  const double across = std::max(1.0F, frame.w) / std::max(x1 - x0, 1e-30);
  scale = std::min(across, std::max(1.0F, frame.h) / std::max(y1 - y0, 1e-30));
  home = frame.inset((frame.w - static_cast<float>((x1 - x0) * scale)) / 2,
                     (frame.h - static_cast<float>((y1 - y0) * scale)) / 2);
  scale *= view.zoom;
  origin_x = frame.centre().x * view.zoom + view.pan_x - (x0 + x1) / 2 * scale;
  origin_y = frame.centre().y * view.zoom + view.pan_y - (y0 + y1) / 2 * scale * y_sign;
}

Rect Viewport::to_pane(double x0, double y0, double x1, double y1) const {
  const Point a = to_pane(x0, y0);
  const Point b = to_pane(x1, y1);
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::fabs(b.x - a.x), std::fabs(b.y - a.y)};
}

void Viewport::place(Population& population) const {
  population.scale = {static_cast<float>(scale), static_cast<float>(scale * y_sign)};
  population.origin = to_pane(0, 0);
}

}  // namespace cachewalk
