// The part of collection.hpp that gives an array the shapes that its author asks for.
#include <algorithm>
#include <cmath>

#include "objects/array_exhibit.hpp"
#include "objects/collection.hpp"
#include "objects/matrix_exhibit.hpp"
#include "objects/stacked_exhibit.hpp"
#include "objects/table_exhibit.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

// Beyond these, a grid is drawn as the picture of an array of arrays is.
constexpr std::uint32_t most_columns_in_rows = 40;
constexpr std::uint32_t most_cells_in_rows = 1024;

// The elements that the drawing is about. It has no type if they do not lie side by side.
Series series_of(const World& world, const Value& value) {
  const Type& type = *value.type;
  if (type.kind <= TypeKind::unsigned_integer) {
    return {.type = &scalar_type(TypeKind::unsigned_integer, 1),
            .address = value.address,
            .count = type.size * 8,
            .is_bits = true};
  }
  const Container container(world, value);
  if (!container || container.is_single()) {
    const Value first = target_of(world, value);
    const std::optional<Block> block = world.block_at(first.address);
    if (first.bytes == nullptr || first.type->size == 0 || !block || block->is_freed) return {};
    const std::uint64_t bytes = block->address + block->size - first.address;
    return {first.type, first.address, static_cast<std::uint32_t>(bytes / first.type->size)};
  }
  if (!container.is_sound() || container.buffer() == 0 || container.node_type() != nullptr)
    return {};
  Series series = Series::of(container, 0);
  series.spare = 0;
  // An array of arrays is one long array.
  for (; series.type->kind == TypeKind::array; series.type = series.type->element) {
    series.count *= length_of(*series.type);
  }
  const std::optional<Block> block = world.block_at(series.address);
  return (block && block->is_freed) || series.type->size == 0 ? Series{} : series;
}

std::uint32_t columns_of(const DirectedArray& array, const Type& type) {
  const Series& series = array.series;
  if (const auto given = array.number(array.drawing.columns); given > 0U) return *given;
  if (series.is_bits) return std::min(series.count, 16U);
  if (type.kind == TypeKind::array && type.element->kind == TypeKind::array) {
    return type.element->innermost_count();
  }
  return std::max(1U, static_cast<std::uint32_t>(std::ceil(std::sqrt(series.count))));
}

}  // namespace

std::unique_ptr<Exhibit> Collection::make_shape(Drawing::Form form, const DirectedArray& array,
                                                const Type& type, const std::string& colour,
                                                bool is_echo) {
  const Series& series = array.series;
  if (form == Drawing::Form::tree) return make_implicit_tree(viewing_, array, colour, is_echo);
  if (form == Drawing::Form::ring) return make_ring(viewing_, array, colour, is_echo);
  if (form == Drawing::Form::lines && !series.is_bits) {
    return make_rows(viewing_, array, colour, is_echo, 0);
  }
  if (form == Drawing::Form::row) {
    return make_table(viewing_, {.series = series, .colour_name = colour, .directed = &array});
  }
  const std::uint32_t columns = columns_of(array, type);
  const bool is_large = columns > most_columns_in_rows || series.count > most_cells_in_rows;
  if (!is_large || series.is_bits || series.count % columns != 0 || columns == 1) {
    return make_rows(viewing_, array, colour, is_echo, std::min(columns, most_cells_in_rows));
  }
  const Series rows{&array_type(*series.type, columns), series.address, series.count / columns};
  return make_matrix(viewing_, {.rows = rows, .colour_name = colour, .notation = series.notation});
}

Exhibit* Collection::show_directed(const Value& value, const std::string& name,
                                   const Origin& origin) {
  if (value.drawing == nullptr || !value.drawing->shapes_an_array() || is_full()) return nullptr;
  const Drawing& drawing = *value.drawing;
  const Series series = series_of(viewing_.world, value);
  if (series.type == nullptr || series.address == 0) return nullptr;
  const DirectedArray& array =
      viewing_.directed.emplace_back(viewing_.world, drawing, value.address, series);
  const std::string colour = colour_name_at(series.address, name);
  std::vector<Drawing::Form> forms = drawing.forms;
  if (forms.empty()) forms.push_back(Drawing::Form::row);
  // A row cannot be an echo, so it has the tags wherever it stands.
  const auto row = std::ranges::find(forms, Drawing::Form::row);
  const Drawing::Form chief = row != forms.end() ? *row : forms[0];
  std::vector<Exhibit*> parts;
  for (const Drawing::Form form : forms) {
    parts.push_back(
        adopt(make_shape(form, array, *value.type, colour, form != chief), name, origin));
    parts.back()->identity = blend(parts.back()->identity, parts.size());
    parts.back()->is_tagged = !drawing.cursors.empty();
    if (form == Drawing::Form::lines && forms.size() > 1) {
      parts.back()->detail = "in memory: a row is a cache line";
    }
  }
  Exhibit* const whole = parts.size() == 1 ? parts[0] : adopt(make_stack_of(parts), name, origin);
  whole->is_minor = false;
  whole->is_directed = true;
  return whole;
}

}  // namespace cachewalk::picture
