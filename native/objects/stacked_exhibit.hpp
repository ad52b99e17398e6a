// An exhibit that is made of several.
#pragma once

#include <memory>
#include <vector>

#include "objects/exhibit.hpp"

namespace cachewalk::picture {

// Parts one under another, such as a hash table's buckets and its nodes. A part's `detail` is its
// caption. Where there is no room for all, the part in use shows.
std::unique_ptr<Exhibit> make_stack_of(std::vector<Exhibit*> parts);

}  // namespace cachewalk::picture
