// A test of two shapes in words and in sums.
#include <cmath>

#include "scenes/collisions/pair.hpp"

namespace cachewalk::collision_scene {
namespace {

std::string number(float value) { return significant(value, 6); }

// With as many digits as it takes to tell it from `other`, if they differ.
std::string number(float value, float other) {
  int digits = 6;
  while (value != other && significant(value, digits) == significant(other, digits)) ++digits;
  return significant(value, digits);
}

std::string name_of(const Pair& pair, std::uint32_t which) {
  const auto form = static_cast<std::size_t>(pair.shapes[which].form);
  return cat(form_names[form], " ", bold(shape_names[which]));
}

std::string verdict_caption(const Pair& pair) {
  const Working& working = pair.working;
  const Working::Line& last = working.lines[working.count - 1];
  const bool touching = working.touching == true;
  const std::string verdict = cat(name_of(pair, 0), " and ", name_of(pair, 1), " ",
                                  bold(touching ? "touch" : "are apart"), ".");
  if (last.is("reach")) {
    const float distance = working.lines[working.count - 2].values[0];
    return cat(number(distance, last.values[0]), touching ? " is no more than " : " is more than ",
               number(last.values[0], distance), ", so ", verdict,
               " Comparing squares needs no square root.");
  }
  if (touching) return cat("There is no gap along either axis, so ", verdict);
  return cat("One gap is enough", last.is("span-x") ? ", and y is never looked at: " : ": ",
             verdict);
}

}  // namespace

std::string shape_op(std::uint32_t which, const Collider& shape) {
  const std::string start =
      cat(form_names[static_cast<std::size_t>(shape.form)], " ", shape_names[which], " ");
  if (shape.form == Form::box) {
    const auto [low, high] = shape.bounds();
    return cat(start, number(low[0]), " ", number(low[1]), " ", number(2 * shape.half_width), " ",
               number(2 * shape.half_height));
  }
  return cat(start, number(shape.x), " ", number(shape.y),
             shape.form == Form::circle ? cat(" ", number(shape.half_width)) : "");
}

std::array<std::string, 2> sum_of(const Working& working, std::uint32_t line) {
  const Working::Line& step = working.lines[line];
  const bool span = step.is("span-x") || step.is("span-y");
  const std::string first = number(step.values[0], step.values[span ? 1 : 0]);
  const std::string second = number(step.values[1], step.values[span ? 0 : 1]);
  if (step.is("nearest")) return {"nearest point", cat("(", first, ", ", second, ")")};
  if (step.is("offset")) return {"offset", cat("dx ", first, ", dy ", second)};
  if (step.is("distance")) {
    const auto& offset = working.lines[line - 1].values;
    return {"distance²",
            cat(number(std::fabs(offset[0])), "² + ", number(std::fabs(offset[1])), "² = ", first)};
  }
  if (step.is("reach")) {
    if (step.values[1] == 0 || step.values[2] == 0) {
      return {"reach²", cat(number(step.values[1] + step.values[2]), "² = ", first)};
    }
    return {"reach²", cat("(", second, " + ", number(step.values[2]), ")² = ", first)};
  }
  const char* const axis = step.is("span-x") ? "along x" : "along y";
  if (step.values[0] > step.values[1]) return {axis, cat("gap: ", second, " to ", first)};
  return {axis, step.values[0] == step.values[1] ? cat("both at ", first)
                                                 : cat("both: ", first, " to ", second)};
}

std::string pair_caption(const Pair& pair, const Step& step) {
  if (step.is("place")) {
    const auto which = step.value<std::uint32_t>(0);
    const Collider& shape = pair.shapes[which];
    if (shape.form == Form::box) {
      return cat("Now ", bold(shape_names[which]), " is a box of ", number(2 * shape.half_width),
                 " by ", number(2 * shape.half_height),
                 ", with its sides along the axes: an AABB.");
    }
    return cat("Now ", bold(shape_names[which]),
               shape.form == Form::point ? " is a point" : " is a circle", " at (", number(shape.x),
               ", ", number(shape.y), ")",
               shape.form == Form::circle ? cat(", of radius ", number(shape.half_width)) : "",
               ".");
  }
  if (step.is("verdict")) return verdict_caption(pair);
  if (step.event.line == 0 || pair.working.count == 0) return {};
  const auto& values = pair.working.lines[pair.working.count - 1].values;
  const std::string sum = bold(sum_of(pair.working, pair.working.count - 1)[1]);
  const bool clamped = pair.working.lines[0].is("nearest");
  if (step.is("nearest")) {
    return cat("Clamping the circle's centre to the box gives ", sum,
               ", the box's nearest point. If any point of the box is in the circle, that one is.");
  }
  if (step.is("offset")) {
    return cat(clamped ? "That point is " : "From a to b is ", bold(number(std::fabs(values[0]))),
               " across and ", bold(number(std::fabs(values[1]))), values[1] < 0 ? " down" : " up",
               clamped ? " from the circle's centre." : ", centre to centre.");
  }
  if (step.is("distance")) return cat("By Pythagoras, the square of the distance is ", sum, ".");
  if (step.is("reach")) {
    if (values[0] == 0) return "Neither has a radius, so they touch only at a distance of 0.";
    return cat(values[1] > 0 && values[2] > 0 ? "The radii add up to " : "The radius is ",
               bold(number(values[1] + values[2])),
               ", so they touch if the squared distance is at most ", bold(number(values[0])), ".");
  }
  const char* const axis = step.is("span-x") ? "x" : "y";
  const std::string from = bold(number(values[0], values[1]));
  const std::string to = bold(number(values[1], values[0]));
  if (values[0] > values[1]) {
    return cat("Along ", axis, ", one ends at ", to, " and the other begins only at ", from,
               ". A line fits between them.");
  }
  return cat(
      "Along ", axis, ", both cover ", from, values[0] < values[1] ? cat(" to ", to) : "",
      step.is("span-x") ? ". That is not enough: one could be above the other." : " as well.");
}

}  // namespace cachewalk::collision_scene
