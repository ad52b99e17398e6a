// Where items and queries come from: the user's data, an op's arguments, and the seed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenes/quadtree/tree_view.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::tree_scene {

inline constexpr std::uint32_t most_items = 500'000;

struct Data {
  std::vector<Box> shapes;
  std::vector<std::string> labels;  // may end early
  Box world{};                      // holds them all; without data, 0 to 100 along each axis
};

// From the rows of web/input/readers/points.ts.
Data read_data(std::string_view table, int dimensions);

Box shape_in(const Op& op, int dimensions);
Box range_in(const Op& op, int dimensions);
Camera camera_in(const Op& op, int dimensions);

class Scatter {
 public:
  Scatter(std::uint64_t seed, const Box& world, int dimensions)
      : seed_(seed), random_(seed), world_(world), dimensions_(dimensions) {}

  void set(const Params& params);
  Box item();
  // A square that holds about 16 of `count` evenly spread items.
  Box range(std::uint32_t count);
  std::uint32_t below(std::uint32_t limit) { return random_.below(limit); }
  [[nodiscard]] bool only_boxes() const { return shapes_ == Shapes::boxes; }

 private:
  enum class Shapes : std::uint8_t { points, boxes, mixed };

  [[nodiscard]] double along(int axis, double share) const;

  std::uint64_t seed_;
  Random random_;
  Box world_;
  int dimensions_;
  Shapes shapes_ = Shapes::points;
  bool clustered_ = false;
};

}  // namespace cachewalk::tree_scene
