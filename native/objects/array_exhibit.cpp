#include "objects/array_exhibit.hpp"

#include <algorithm>

namespace cachewalk::picture {
namespace {

constexpr std::size_t most_leaves_in_element = 3;
constexpr std::uint32_t elements_sampled = 64;

}  // namespace

ArrayExhibit::ArrayExhibit(Viewing& viewing, const DirectedArray& array,
                           std::string_view colour_name, bool is_echo)
    : viewing_(viewing),
      array_(array),
      series_(array.series),
      has_tags_(!is_echo && !array.drawing.cursors.empty()),
      leaves_(leaves_of(*series_.type, colour_name, viewing.options)),
      is_echo_(is_echo) {
  if (!is_echo) viewing.claims.add(series_.address, series_.bytes(), *this);
  leaves_.resize(std::min(leaves_.size(), most_leaves_in_element));
  const auto add_foci = [this](std::span<const std::uint64_t> addresses) {
    for (const std::uint64_t address : addresses) {
      const std::optional<std::uint32_t> index = series_.index_of(address);
      if (index && *index < series_.count) foci_.push_back(*index);
    }
  };
  add_foci(viewing.marks.trail().first(viewing.marks.fresh()));
  for (const DirectedArray::Cursor& cursor : array.cursors()) foci_.push_back(cursor.index);
  fresh_ = foci_.size();
  add_foci(viewing.marks.trail().subspan(viewing.marks.fresh()));
  std::vector<Value> sample;
  const std::uint32_t stride = series_.count / elements_sampled + 1;
  for (std::uint32_t left = series_.count; left > 0; left -= std::min(left, stride)) {
    if (array.is_used(left - 1)) sample.push_back(series_.at(viewing.world, left - 1));
  }
  characters_ = characters_for(viewing, sample, leaves_, 8);
}

std::string ArrayExhibit::brief(std::uint64_t address) const {
  const std::optional<std::uint32_t> index = series_.index_of(address);
  return index ? cat(whole != nullptr ? whole->name : name, "[", *index, "]") : name;
}

Point ArrayExhibit::cell_size(float scale) const {
  return {std::max(width_of_leaves(characters_, scale), 22 * scale),
          std::round(std::max(18.0F, 23 * scale))};
}

bool ArrayExhibit::matters(std::uint32_t index) const {
  return std::ranges::count(std::span(foci_).first(fresh_), index) > 0 ||
         viewing_.footprint(series_.address_of(index), series_.type->size).touched;
}

void ArrayExhibit::draw_element(Easel& easel, Rect rect, std::uint32_t index, float scale,
                                bool is_unread) const {
  const Value element = series_.at(viewing_.world, index);
  const CellLook look{.role = leaves_[0].role,
                      .identity = blend(identity, index),
                      .scale = scale,
                      .is_freed = is_freed,
                      .is_echo = is_echo_,
                      .is_unmarked = series_.is_bits,
                      .is_unread = is_unread,
                      .travels = true};
  if (!array_.is_used(index)) {
    easel.vacant_cell(rect, element, look);
  } else if (rect.w >= width_of_leaves(characters_, std::min(scale, 0.85F))) {
    easel.leaves(rect, element, leaves_, characters_, look, *this);
    if (leaves_.size() > 1 && !is_echo_) easel.place(element.address, element.type->size, rect);
  } else {
    const Value first = leaf_in(element, leaves_[0]);
    const std::string text = viewing_.text_of(first, 20);
    const bool fits = text_width(text, 11, true) <= rect.w - (rect.w > 24 ? 4.0F : 1.0F);
    easel.cell(rect, first, look, fits ? text : "").tip(text);
  }
}

void ArrayExhibit::draw_speck(Easel& easel, Rect rect, std::uint32_t index,
                              std::uint32_t count) const {
  const std::uint64_t address = series_.address_of(index);
  const bool is_cached = viewing_.marks.is_cached(address);
  Shape speck = easel.canvas.box(rect).radius(std::min({rect.w / 2, rect.h / 2, 4.0F}));
  speck.id(cell_id, blend(blend(identity, index), 0))
      .at(address, std::uint64_t{count} * series_.type->size);
  if (count == 1 && !array_.is_used(index)) {
    speck.stroke(Role::line);
  } else {
    speck.fill(is_cached ? leaves_[0].role : Role::muted, is_cached ? 0.6F : 0.25F);
  }
}

void ArrayExhibit::draw_footprint(Easel& easel, Rect rect, std::uint32_t index) const {
  const std::uint64_t address = series_.address_of(index);
  if (!viewing_.footprint(address, series_.type->size).touched) return;
  easel.canvas.box(rect)
      .radius(std::min(rect.h / 2, 3.0F))
      .fill(leaves_[0].role)
      .id(dot_id, blend(identity, index))
      .at(address, series_.type->size);
}

}  // namespace cachewalk::picture
