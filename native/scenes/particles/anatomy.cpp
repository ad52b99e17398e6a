// The card that shows one particle's fields, and the cache lines that they lie in.
#include <algorithm>
#include <cmath>

#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "memory/arena.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk::particles {
namespace {

// From this size on, a field's tile holds its value and has its name under it.
constexpr float named_pitch = 42;
constexpr float named_height = 76;

struct Part {
  const char* name;
  std::uint64_t address;
  std::uint32_t size;
  Role role;
  std::string value;
};

const void* object_of(const Spot& spot) { return *static_cast<const void* const*>(spot.pointer); }

std::string short_number(float value) {
  if (std::fabs(value) >= 1) return fixed(value, std::fabs(value) >= 10 ? 0 : 1);
  std::string text = fixed(value, 3);
  return text.starts_with("0.") || text.starts_with("-0.") ? text.erase(text.find('0'), 1) : text;
}

std::vector<Part> parts_of(const Spot& spot) {
  std::vector<Part> parts;
  if (spot.pointer != nullptr) {
    parts.push_back({"pointer", address_of(spot.pointer), sizeof(void*), pointer_role, "→"});
    parts.push_back({"vptr", address_of(object_of(spot)), sizeof(void*), pointer_role, "•"});
  }
  for (std::uint32_t f = 0; f < field_count; ++f) {
    const float* const place = spot.first + f * spot.stride;
    parts.push_back(
        {field_names[f], address_of(place), 4, colour_of_field(f), short_number(*place)});
  }
  if (spot.tag != nullptr) {
    parts.push_back(
        {"kind", address_of(spot.tag), 1, tag_role, spot.kind == fire ? "fire" : "smoke"});
  }
  return parts;
}

bool owns(const Spot& spot, std::uint64_t address) {
  const std::uint64_t first = address_of(spot.first);
  if (spot.pointer != nullptr) {
    return address - address_of(spot.pointer) < sizeof(void*) ||
           (address >= address_of(object_of(spot)) && address < first + sizeof(Particle));
  }
  if (spot.tag != nullptr && address == address_of(spot.tag)) return true;
  const std::uint32_t pitch = spot.stride * 4;
  return address - first < std::uint64_t{pitch} * field_count &&
         static_cast<std::uint32_t>(address - first) % pitch < 4;
}

}  // namespace

std::optional<std::uint32_t> owner_of(const World& world, std::uint64_t address) {
  for (std::uint32_t i = 0; i < world.size(); ++i) {
    if (owns(world.spot(i), address)) return i;
  }
  return std::nullopt;
}

void draw_anatomy(Canvas& canvas, Rect sky, Point anchor, const Moment& moment, const Step& step,
                  std::uint32_t index) {
  const Spot spot = moment.world->spot(index);
  const std::vector<Part> parts = parts_of(spot);
  const auto line_of = [&](std::size_t part) { return parts[part].address / moment.line_size; };
  std::uint32_t lines = 1;
  for (std::size_t i = 1; i < parts.size(); ++i) lines += line_of(i) != line_of(i - 1);

  const float gap = is_narrow(sky) ? 7 : 10;
  const float gaps = static_cast<float>(lines - 1) * gap + 24;
  const auto count = static_cast<float>(parts.size());
  const float pitch = std::clamp((sky.w - 12 - gaps) / count, 4.0F, 56.0F);
  const bool named = pitch >= named_pitch && sky.h >= 2 * named_height;
  const float height = named ? named_height : 46;
  const float width = pitch * count + gaps;
  const bool below = anchor.y < sky.centre().y;
  const Rect card{sky.centre().x - width / 2, below ? sky.bottom() - height - 6 : sky.y + 6, width,
                  height};
  const Point joint{std::clamp(anchor.x, card.x + 8, card.right() - 8),
                    below ? card.y : card.bottom()};
  if (std::fabs(joint.y - anchor.y) > 12) {
    canvas.line({anchor.x, anchor.y + (below ? 8.0F : -8.0F)}, joint, Role::accent);
  }
  canvas.box(card).fill(Role::paper, 0.94F).stroke(Role::line);
  canvas.text({card.x + 10, card.y + 12},
              cat(spot.kind == smoke ? "Smoke" : "Fire", " particle ", index, " takes ",
                  counted(lines, "cache line"),
                  named && moment.columns() ? ", which it shares with its neighbours" : ""),
              {.size = 11, .ink = Role::ink, .strong = true, .most_width = card.w - 14});

  const Visit visit(step);
  const bool visited = index - visit.first < visit.lanes;
  const float top = card.y + 26;
  const float tile_height = named ? 22 : 11;
  float x = card.x + 12;
  float line_start = x;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const bool read = std::ranges::any_of(step.accesses, [&](const Access& access) {
      return part.address - access.address < access.size;
    });
    const Rect rect{x, top, pitch - 1, tile_height};
    // Without an outline, which would compete with that of its cache line.
    Shape tile = canvas.box(rect).radius(2).at(part.address, part.size).tip(part.name);
    tile.fill(part.role, visited && !read ? 0.14F : 0.5F);
    if (named) {
      tile.mono().label(part.value, 12);
      canvas.text({rect.centre().x, top + 37}, part.name,
                  {.size = 11, .align = Align::centre, .most_width = pitch + 6});
    }
    x += pitch;
    if (i + 1 < parts.size() && line_of(i + 1) == line_of(i)) continue;
    const bool missed =
        visited && std::ranges::any_of(step.accesses, [&](const Access& access) {
          return access.address / moment.line_size == line_of(i) && !access.outcome.hit();
        });
    const Rect frame{line_start - 3, top - 3, x - line_start + 5, tile_height + 6};
    canvas.box(frame).radius(4).stroke(missed ? Role::bad : Role::muted, missed ? 1.5F : 1);
    if (missed) draw_miss_mark(canvas, {frame.right() - 2, frame.y + 2});
    line_start = x += gap;
  }
}

}  // namespace cachewalk::particles
