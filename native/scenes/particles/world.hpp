// The six layouts behind one interface, and what the scene's drawing and captions know of a moment.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "memory/step.hpp"
#include "panes/memory_map.hpp"
#include "structures/particles/rockets.hpp"
#include "structures/particles/spot.hpp"

namespace cachewalk::particles {

inline constexpr std::uint32_t most_particles = 2'000'000;

enum class Layout : std::uint8_t { oop, oop_pool, aos, aos_grouped, soa, aosoa };
enum class Pattern : std::uint8_t { update, positions, random };

// The visits of a pass that are steps of their own.
struct Window {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

class World {
 public:
  virtual ~World() = default;

  // Runs one tick, and returns the result of its reading pass, if it has one.
  virtual std::uint32_t tick(Pattern pattern, bool traced, Window window) = 0;
  virtual void use_simd(bool simd) = 0;

  [[nodiscard]] virtual std::uint32_t size() const = 0;
  [[nodiscard]] virtual Spot spot(std::uint32_t index) const = 0;
  [[nodiscard]] virtual const Course& course(std::uint32_t rocket) const = 0;
  virtual void add_regions(std::vector<Region>& regions) const = 0;

  std::uint32_t rockets = 0;
};

// The world lives among the arena's notes.
World* make_world(Layout layout, std::uint64_t seed, std::uint32_t count);
// Marks the pool's slots that hold no live object.
void refine_pool_slot(Element& element);

inline constexpr std::array<const char*, field_count> field_names{
    "x", "y", "vx", "vy", "scale", "opacity", "rotation", "ax", "ay", "growth", "fade", "spin"};
inline constexpr Role pointer_role = Role::field6;
inline constexpr Role tag_role = Role::field7;

constexpr Role colour_of_field(std::uint32_t field) {
  if (field < 4) return field < 2 ? Role::field0 : Role::field1;
  return field < changing_fields ? Role::field2 : Role::field3;
}

// What a pass has cost.
struct Cost {
  std::uint64_t bytes_fetched = 0;
  std::uint64_t bytes_used = 0;
  std::uint64_t virtual_calls = 0;
  std::uint64_t type_branches = 0;
};

struct Moment {
  const World* world = nullptr;
  std::uint32_t count = 0;
  Layout layout = Layout::oop;
  bool simd = false;
  std::uint32_t line_size = 64;
  std::uint32_t tick = 0;

  // These describe the latest traced tick, as far as it has run.
  std::uint32_t traced_tick = 0;  // 0 if there has been none
  Pattern pattern = Pattern::update;
  Cost cost;

  [[nodiscard]] bool objects() const { return layout <= Layout::oop_pool; }
  [[nodiscard]] bool columns() const { return layout >= Layout::soa; }
  [[nodiscard]] std::uint32_t bytes_needed() const {
    return pattern == Pattern::positions ? 2 * sizeof(float) : sizeof(Particle);
  }
  [[nodiscard]] double fetched_each() const {
    return static_cast<double>(cost.bytes_fetched) / count;
  }
};

// The particles that a step of a walk is about.
struct Visit {
  std::uint32_t first = 0;
  std::uint32_t lanes = 0;  // 0 at any other step

  explicit Visit(const Step& step) {
    if (!step.is("update") && !step.is("position") && !step.is("fetch")) return;
    first = step.value<std::uint32_t>(step.is("fetch") ? 2 : 0);
    lanes = step.value<std::uint32_t>(1);
  }
};

std::string caption_of(const Moment& moment, const Step& step);
void draw_sky(Canvas& canvas, const Moment& moment, const Step& step);
// The visible particle nearest to a point of the pane.
std::optional<Spot> particle_near(const Moment& moment, const View& view, Point point);

// One particle's fields, grouped by the cache lines that they lie in. It goes at the top or the
// bottom of `sky`, whichever is further from `anchor`.
void draw_anatomy(Canvas& canvas, Rect sky, Point anchor, const Moment& moment, const Step& step,
                  std::uint32_t index);
// The particle that a byte belongs to.
std::optional<std::uint32_t> owner_of(const World& world, std::uint64_t address);

Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::particles
