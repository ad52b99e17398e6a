#include "draw/stats.hpp"

#include <algorithm>

#include "draw/split.hpp"

namespace cachewalk {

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

}  // namespace cachewalk
