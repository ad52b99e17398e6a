// How a frame's variables look, in the column and in the strip alike.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "objects/easel.hpp"
#include "objects/survey.hpp"

namespace cachewalk::picture {

// Whether its value has an exhibit that was drawn.
bool is_on_show(const Row& row);
// Its value, in at most `room` characters.
std::string text_of_row(const Viewing& viewing, const Row& row, std::size_t room);
// The cell for a variable's value.
void draw_value(Easel& easel, Rect rect, const Row& row, std::string_view text, float scale);

// Pointers get their tags even where their rows are folded away.
void add_pointers(Easel& easel, std::span<const FrameRows> frames,
                  const std::map<const Row*, Rect>& cells);

std::string name_of_call(const FrameRows& frame);

}  // namespace cachewalk::picture
