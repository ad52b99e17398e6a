#include "draw/paragraph.hpp"

#include <cmath>

namespace cachewalk {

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

}  // namespace cachewalk
