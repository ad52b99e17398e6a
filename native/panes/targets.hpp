// From the path of a target to its bytes, and back. A path is one of these:
//
//   buckets  buckets[3]  buckets[3].key  buckets[2..5].key  buckets[2..]
//   node@0x100040.key    of the blocks that share a name, the one that starts there
//   0x100040             the field at that address
//   0x100040..0x10007f   those bytes, with the last
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/run.hpp"
#include "panes/scene.hpp"

namespace cachewalk {

// Empty if the path names nothing at this step.
std::vector<Target> resolve_target(const Scene& scene, const MemoryMap& map, std::string_view path);

// Whether the path names a part of `region`, which need not exist at this step.
bool is_target_in(const Region& region, std::string_view path);

// The plainest path that names just these bytes.
std::string target_path(const Run& run, Target bytes);

// What the ops and the scene point at in the current step.
Pointing pointing_of(const Run& run);

// The same bytes, in order and apart.
std::vector<Target> merged(std::vector<Target> targets);

}  // namespace cachewalk
