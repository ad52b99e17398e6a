// The exhibits that only the standard containers need.
#pragma once

#include <memory>
#include <vector>

#include "objects/exhibit.hpp"
#include "objects/series.hpp"

namespace cachewalk::picture {

// Parts one under another, such as a hash table's buckets and its nodes. A part's `detail` is its
// caption. Where there is no room for all, the part in use shows.
std::unique_ptr<Exhibit> make_stack_of(std::vector<Exhibit*> parts);

// The tree that a binary heap's array stands for. `array` is the exhibit of that.
std::unique_ptr<Exhibit> make_implicit_tree(const Viewing& viewing, const Exhibit& array,
                                            Series series, std::string_view colour_name);

}  // namespace cachewalk::picture
