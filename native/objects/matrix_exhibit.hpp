// A series of rows as a grid: T[n][m], vector<vector<T>>, T**, or an array of lists. Rows may
// differ in length. Cells show where the cache has missed, and a large grid is a raster with a
// window.
#pragma once

#include <memory>

#include "objects/exhibit.hpp"
#include "objects/series.hpp"

namespace cachewalk::picture {

struct MatrixSpec {
  Series rows;  // arrays, containers or pointers
  std::string colour_name;
  std::optional<Leaf> next;  // the rows are lists, whose nodes have this link
  Notation notation = Notation::usual;
};

std::unique_ptr<Exhibit> make_matrix(Viewing& viewing, MatrixSpec spec);

}  // namespace cachewalk::picture
