// A series as a table, with an element to a column and a field to a row. It wraps if need be, and
// then folds to an overview with a window on the element in use.
#pragma once

#include <memory>

#include "objects/exhibit.hpp"
#include "objects/series.hpp"

namespace cachewalk::picture {

struct TableSpec {
  Series series;
  std::string colour_name;  // for elements without fields
  bool is_numbered = true;
  bool is_single = false;    // one object, not an array of one
  bool is_indirect = false;  // the elements are pointers, and each has its object under it
  // Where their block begins, if they are a stretch of one that moves along it, as a queue is.
  std::uint64_t block = 0;
  const DirectedArray* directed = nullptr;
};

std::unique_ptr<Exhibit> make_table(Viewing& viewing, TableSpec spec);

}  // namespace cachewalk::picture
