#include "objects/frame_rows.hpp"

#include "engine/characters.hpp"
#include "objects/containers.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

// Of a larger container, the first few elements say less than its size.
constexpr std::uint64_t most_elements_hinted = 12;

}  // namespace

bool is_on_show(const Row& row) { return row.exhibit != nullptr && row.exhibit->door.has_value(); }

std::string text_of_row(const Viewing& viewing, const Row& row, std::size_t room) {
  if (row.kind == Row::Kind::unset) return "?";
  if (row.kind == Row::Kind::absent) return room >= 13 ? "optimised out" : "gone";
  const LeafKind kind = leaf_kind(*row.value.type);
  if (kind == LeafKind::pointer) {
    const std::string text = viewing.pointer_text(row.value, room);
    const std::string counts = container_summary(viewing.world, row.value);
    const bool has_counts = counts.find("owner") != std::string::npos;
    const std::string both = cat(text, " · ", counts.substr(0, counts.find(" ·")));
    return has_counts && character_count(both) <= room ? both : text;
  }
  const Container container(viewing.world, row.value);
  if (kind == LeafKind::nested && container &&
      (is_on_show(row) || container.size() > most_elements_hinted))
    return cat("size ", grouped(container.size()));
  // A container that is destroyed has given its memory back.
  const std::vector<Item> first = row.exhibit == nullptr ? container.items(1) : std::vector<Item>{};
  const auto block =
      viewing.world.block_at(first.empty() ? container.buffer() : first[0].value.address);
  if (kind != LeafKind::plain && block && block->is_freed) return "freed";
  if (row.value.notation == Notation::hex && kind == LeafKind::plain && room > 3) {
    return "0x" + leaf_text(viewing.world, row.value, room - 2);
  }
  const bool is_letter = is_character(*row.value.type) && row.value.notation == Notation::usual;
  return is_letter ? value_text(viewing.world, row.value, room)
                   : leaf_text(viewing.world, row.value, room);
}

void draw_value(Easel& easel, Rect rect, const Row& row, std::string_view text, float scale) {
  const bool is_missing = row.kind == Row::Kind::unset || row.kind == Row::Kind::absent;
  // Bytes that an exhibit shows are marked there.
  const bool is_elsewhere = is_on_show(row) &&
                            easel.viewing.claims.at(row.value.address) != nullptr &&
                            library_kind(*row.value.type) != LibraryKind::string;
  if (!is_missing && !is_elsewhere) {
    Shape shape = easel.cell(
        rect, row.value,
        {.role = row.role, .identity = row.identity, .scale = scale, .is_in_frame = true}, text);
    shape.tip(cat(row.value.type->name, " ", row.path, " = ",
                  value_text(easel.viewing.world, row.value, 100)));
    if (row.kind == Row::Kind::owner && is_on_show(row)) {
      // The step may have used its elements, but that shows on them.
      shape.stroke(Role::none, 0, 0);
      easel.outline(shape, rect, {.written = row.mark.written, .faulted = row.mark.faulted});
    }
    return;
  }
  Shape shape = easel.cell(rect, {}, {.identity = row.identity}, text);
  if (is_elsewhere) return;
  shape.dashed().tip(row.kind == Row::Kind::unset ? "It has not been given a value yet"
                                                  : "The optimiser keeps it nowhere at this line");
  if (row.value.address == 0) return;
  shape.at(row.value.address, row.value.type->size);
  easel.place(row.value.address, row.value.type->size, rect);
}

void add_pointers(Easel& easel, std::span<const FrameRows> frames,
                  const std::map<const Row*, Rect>& cells) {
  std::vector<Pointer> pointers;
  for (const FrameRows& frame : frames) {
    for (const Row& row : frame.rows) {
      Pointer pointer{.kind = Pointer::Kind::variable,
                      .identity = row.identity,
                      .name = row.path,
                      .is_current = frame.depth == easel.viewing.world.depth() || frame.depth == 0};
      if (const auto cell = cells.find(&row); cell != cells.end()) pointer.from = cell->second;
      if (row.kind == Row::Kind::pointer) {
        pointer.target = target_of(easel.viewing.world, row.value);
        pointer.mark.written = row.mark.written;
      } else if (row.exhibit != nullptr && leaf_kind(*row.value.type) == LeafKind::record) {
        pointer.target = row.value;
      } else if (easel.viewing.claims.at(row.value.address) != row.exhibit) {
        // An array or a short string is its elements, and has no pointer to them.
        pointer.exhibit = row.exhibit;
      }
      if (pointer.exhibit != nullptr || pointer.target.address != 0)
        pointers.push_back(std::move(pointer));
    }
  }
  easel.pointers.insert(easel.pointers.begin(), pointers.begin(), pointers.end());
}

std::string name_of_call(const FrameRows& frame) {
  return frame.depth == 0 ? frame.title : frame.title + "()";
}

}  // namespace cachewalk::picture
