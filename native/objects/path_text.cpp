#include "objects/path_text.hpp"

#include <string_view>

#include "engine/characters.hpp"
#include "engine/text.hpp"
#include "objects/utf8.hpp"
#include "objects/value_text.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t longest_path = 60;

// Keeps both ends, and cuts between steps where it can.
std::string without_middle(const std::string& path) {
  if (character_count(path) <= longest_path) return path;
  const auto is_boundary = [&](std::size_t at) {
    return std::string_view(".[-").find(path[at]) < 3;
  };
  const auto boundary_from = [&](std::size_t at, int direction) {
    for (int i = 0; i < 12; ++i) {
      if (is_boundary(at + i * direction)) return at + i * direction;
    }
    while (is_continuation(path[at])) at += direction;
    return at;
  };
  return cat(path.substr(0, boundary_from(24, -1)), "…",
             path.substr(boundary_from(path.size() - (longest_path - 25), 1)));
}

}  // namespace

std::string path_text(const World& world, std::span<const Waypoint* const> way) {
  using Step = Waypoint::Step;
  std::string text;
  std::size_t stars = 0;
  const auto put_stars = [&](bool in_brackets) {
    if (stars > 0) text.insert(0, stars, '*');
    if (stars > 0 && in_brackets) text = cat("(", text, ")");
    stars = 0;
  };
  for (std::size_t i = way.size(); i-- > 0;) {
    const Waypoint& point = *way[i];
    if (point.step == Step::variable) text = escaped(point.name);
    if (point.step == Step::star) ++stars;
    if (point.step == Step::get) {
      put_stars(false);
      text = cat("get<", point.name, ">(", text, ")");
    } else if (point.step == Step::field) {
      const bool is_arrow = stars > 0;
      stars -= is_arrow ? 1 : 0;
      put_stars(true);
      text += cat(is_arrow ? "->" : ".", escaped(point.name));
    } else if (point.step == Step::index || point.step == Step::key) {
      put_stars(true);
      text += cat(
          "[", point.step == Step::key ? value_text(world, point.key, 20) : cat(point.index), "]");
    }
  }
  put_stars(false);
  return without_middle(text);
}

}  // namespace cachewalk
