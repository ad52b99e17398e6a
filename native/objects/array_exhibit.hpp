// What the shapes of a directed array share: how an element is drawn, and which ones matter now.
#pragma once

#include <memory>
#include <vector>

#include "objects/directed_array.hpp"
#include "objects/easel.hpp"

namespace cachewalk::picture {

class ArrayExhibit : public Exhibit {
 public:
  // An echo shows bytes that another exhibit has, and arrows and tags go there.
  ArrayExhibit(Viewing& viewing, const DirectedArray& array, std::string_view colour_name,
               bool is_echo);

  [[nodiscard]] std::string brief(std::uint64_t address) const override;
  [[nodiscard]] std::vector<Leaf> key() const override { return leaves_; }

 protected:
  // Of a cell with all of its text.
  [[nodiscard]] Point cell_size(float scale) const;
  // The text is left out where the box is too small for it.
  void draw_element(Easel& easel, Rect rect, std::uint32_t index, float scale,
                    bool is_unread = false) const;
  // For a box that stands for `count` elements, which are too small to be read.
  void draw_speck(Easel& easel, Rect rect, std::uint32_t index, std::uint32_t count = 1) const;
  // Over a speck of several elements: one of them that has a footprint.
  void draw_footprint(Easel& easel, Rect rect, std::uint32_t index) const;
  // Whether the step has used it, a tag is on it, or it has a footprint.
  [[nodiscard]] bool matters(std::uint32_t index) const;

  const Viewing& viewing_;
  const DirectedArray& array_;
  const Series& series_;
  // The step's elements and then those with tags. The first `fresh_` are those; what the cache has
  // used lately follows.
  std::vector<std::uint32_t> foci_;
  std::size_t fresh_ = 0;
  bool has_tags_;

 private:
  std::vector<Leaf> leaves_;
  std::vector<std::size_t> characters_;
  bool is_echo_;
};

// The tree that an array stands for, as a heap's does.
std::unique_ptr<Exhibit> make_implicit_tree(Viewing& viewing, const DirectedArray& array,
                                            std::string_view colour_name, bool is_echo);
// In rows of so many columns; or with 0, a row to a cache line.
std::unique_ptr<Exhibit> make_rows(Viewing& viewing, const DirectedArray& array,
                                   std::string_view colour_name, bool is_echo,
                                   std::uint32_t columns);
std::unique_ptr<Exhibit> make_ring(Viewing& viewing, const DirectedArray& array,
                                   std::string_view colour_name, bool is_echo);

}  // namespace cachewalk::picture
