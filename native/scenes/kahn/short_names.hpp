// Shortens labels so that they can still be told apart. A build's targets often begin alike, or end
// alike, so what is kept depends on the other labels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenes/kahn/names.hpp"

namespace cachewalk::graph_scene {

class ShortNames {
 public:
  explicit ShortNames(const Names& names) : names_(names) {}

  // At most `room` pixels wide, at 11 px.
  std::string within(NodeId node, float room);
  // For a place of unknown width, which will cut the end off: without a long, shared beginning.
  std::string telling_part(NodeId node);

 private:
  // The most bytes that a label has in common with any other, at its start and at its end.
  struct Likeness {
    std::uint32_t prefix = 0;
    std::uint32_t suffix = 0;
  };

  Likeness likeness_of(NodeId node);

  const Names& names_;
  std::uint64_t fingerprint_ = 0;  // of the names that `likeness_` was worked out for
  std::vector<std::optional<Likeness>> likeness_;
};

}  // namespace cachewalk::graph_scene
