// What a camera sees: a triangle in two dimensions, a pyramid in three. It
// is the space behind a few planes, so a box is out of view if even its
// innermost corner is in front of one of them, and wholly in view if its
// outermost corner is behind all of them (Greene, 1994).
//
// Planes alone let through boxes that lie just off a corner. Testing the
// frustum's own bounds as well stops all of those in 2D, and most in 3D.
#pragma once

#include <algorithm>
#include <array>

#include "structures/basics/trigonometry.hpp"
#include "structures/spatial/bounds.hpp"

namespace cachewalk {

using Vector3 = std::array<double, 3>;

// Angles are in degrees. Heading 0 looks along x and 90 along y; z is up.
struct Camera {
  Vector3 eye{};
  double heading = 0;
  double pitch = 0;
  double fov = 60;  // from side to side, and from top to bottom; under 180
  double far = 1;   // from the eye to the far plane

  // So much forward, to the left and up, as a direction in the world.
  [[nodiscard]] Vector3 turned(double forward, double left, double up) const {
    const double h = heading * pi / 180;
    const double p = pitch * pi / 180;
    const double level = forward * cosine(p) - up * sine(p);
    return {level * cosine(h) - left * sine(h),
            level * sine(h) + left * cosine(h),
            forward * sine(p) + up * cosine(p)};
  }

  // A place on the far plane. `left` and `up` run from -1 to 1.
  [[nodiscard]] Vector3 on_far_plane(double left, double up) const {
    const double half = far * sine(fov * pi / 360) / cosine(fov * pi / 360);
    const Vector3 way = turned(far, left * half, up * half);
    return {eye[0] + way[0], eye[1] + way[1], eye[2] + way[2]};
  }
};

template <int Dimensions>
class Frustum {
 public:
  using Box = Bounds<double, Dimensions>;

  explicit Frustum(const Camera& camera) : eye_(camera.eye) {
    // Edges count as in view, whichever way the sines were rounded.
    const double slack = camera.far * 1e-9;
    const double s = sine(camera.fov * pi / 360);
    const double c = cosine(camera.fov * pi / 360);
    planes_[0] = {camera.turned(1, 0, 0), camera.far + slack};
    planes_[1] = {camera.turned(-s, c, 0), slack};
    planes_[2] = {camera.turned(-s, -c, 0), slack};
    if constexpr (Dimensions == 3) {
      planes_[3] = {camera.turned(-s, 0, c), slack};
      planes_[4] = {camera.turned(-s, 0, -c), slack};
    }
    for (int axis = 0; axis < Dimensions; ++axis) {
      double low = eye_[axis];
      double high = eye_[axis];
      for (int corner = 0; corner < 4; ++corner) {
        const double left = corner % 2 == 0 ? -1 : 1;
        const double up = corner < 2 ? -1 : 1;
        low = std::min(low, camera.on_far_plane(left, up)[axis]);
        high = std::max(high, camera.on_far_plane(left, up)[axis]);
      }
      bounds_.min[axis] = low - slack;
      bounds_.max[axis] = high + slack;
    }
  }

  [[nodiscard]] bool touches(const Box& box) const {
    return bounds_.touches(box) && behind_planes(box.min, box.max);
  }

  [[nodiscard]] Overlap overlap(const Box& box) const {
    if (!touches(box)) return Overlap::none;
    const bool whole = bounds_.contains(box) && behind_planes(box.max, box.min);
    return whole ? Overlap::whole : Overlap::part;
  }

 private:
  struct Plane {
    Vector3 normal;  // points out of the frustum
    double offset;   // from the eye
  };

  // Against each plane it tests one corner: the one that takes `rising`
  // along the axes where the normal rises, and `falling` along the others.
  bool behind_planes(const double* rising, const double* falling) const {
    for (const Plane& plane : planes_) {
      double distance = 0;
      for (int axis = 0; axis < Dimensions; ++axis) {
        const double* corner = plane.normal[axis] > 0 ? rising : falling;
        distance += plane.normal[axis] * (corner[axis] - eye_[axis]);
      }
      if (distance > plane.offset) return false;
    }
    return true;
  }

  Vector3 eye_;
  std::array<Plane, 2 * Dimensions - 1> planes_{};
  Box bounds_{};
};

}  // namespace cachewalk
