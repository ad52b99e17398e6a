// Each memory as a strip, to scale, with pointers as arrows from one to the next.
#include <algorithm>

#include "draw/links.hpp"
#include "engine/rounding.hpp"
#include "scenes/allocators/strip.hpp"

namespace cachewalk::allocator_scene {
namespace {

using Kind = Segment::Kind;

enum Id : std::uint8_t { block_id = 1, label_id, part_id, scope_id, top_id, title_id };

constexpr float least_band = 13;              // that holds a line of text, or an arc
constexpr std::uint32_t large_memory = 1024;  // which is drawn in lower rows
constexpr std::ptrdiff_t most_free_links = 24;

class MachineDrawing {
 public:
  MachineDrawing(Canvas& canvas, const Machine& machine, const Step& step)
      : canvas_(canvas), machine_(machine), step_(step), area_(canvas.area()) {}

  void draw() {
    const Usage usage = usage_of(machine_, machine_.kind);
    const std::uint32_t leaked = leaked_bytes(machine_);
    canvas_.note(leaked > 0
                     ? cat(grouped(leaked), " B leaked")
                     : cat(grouped(usage.used), " B in use · ", grouped(usage.free), " free"));
    choose_strips();
    draw_footer(canvas_, area_, machine_, strips_);
    arrange();
    for (const Strip& strip : strips_) draw_strip(strip);
    for (const Record& record : machine_.ledger.records) draw_pointers(record);
    draw_request();
    mark_subject();
  }

 private:
  [[nodiscard]] bool failed() const { return is_refusal(step_); }

  [[nodiscard]] const Strip* strip_at(Address address) const {
    const auto found =
        std::ranges::find_if(strips_, [&](const Strip& each) { return each.shows(address); });
    return found == strips_.end() ? nullptr : &*found;
  }

  // Variables are small, so a stack that holds nothing else is shown only as far as it has been
  // used.
  [[nodiscard]] bool close_up(Home home) const {
    return home == Home::stack && (machine_.kind != Home::stack || !machine_.has_blocks);
  }

  void choose_strips() {
    for (const Home home : machine_.homes()) {
      if (home == Home::stack && !machine_.stack_in_use) continue;
      if (home == Home::heap && !machine_.heap_in_use) continue;
      const MemoryRange& memory = machine_.memory(home);
      const std::uint32_t used = align_up(machine_.stack_high_water - memory.begin + 1, 8);
      const std::uint32_t least = is_narrow(area_) ? 16 : 32;
      const std::uint32_t bytes =
          close_up(home) ? std::min(memory.size, std::max(used, least)) : memory.size;
      strips_.push_back({home, memory.begin, bytes, segments_of(machine_, home)});
    }
  }

  // Gives each strip another row in turn, while its bytes are too narrow and there is room.
  float count_rows() {
    auto rows = static_cast<float>(strips_.size());
    for (bool grew = true; std::exchange(grew, false);) {
      for (Strip& strip : strips_) {
        const bool large = strip.bytes > large_memory;
        const float pitch =
            area_.w * static_cast<float>(strip.rows) / static_cast<float>(strip.bytes);
        const float wanted = close_up(strip.home) ? 6 : large ? 2.2F : 1;
        if (pitch >= wanted || area_.h / (rows + 1) < (large ? 24.0F : 56.0F)) continue;
        ++strip.rows;
        ++rows;
        grew = true;
      }
    }
    return rows;
  }

  void arrange() {
    const bool narrow = is_narrow(area_);
    const Rect gutter = area_.cut_left(narrow ? 40 : 66);
    const float rows = count_rows();
    const float share = std::min(170.0F, area_.h / rows);
    band_ = share >= 44 ? std::clamp(share * 0.22F, least_band, 34.0F) : 3;
    const float height = std::clamp(share - 2 * band_, 10.0F, 96.0F);
    const float gap =
        (area_.h - rows * (height + 2 * band_)) / static_cast<float>(strips_.size() + 1);
    for (Strip& strip : strips_) {
      area_.cut_top(gap);
      const std::uint32_t columns = align_up(divided_up(strip.bytes, strip.rows), 8);
      strip.cells.emplace(canvas_,
                          area_.cut_top(static_cast<float>(strip.rows) * (height + 2 * band_)),
                          CellsOptions{.count = strip.bytes,
                                       .narrowest = area_.w / static_cast<float>(columns + 1),
                                       .widest = unlimited,
                                       .gap = 0,
                                       .lowest = height,
                                       .highest = height,
                                       .above = band_ - 2,
                                       .below = band_ - 2,
                                       .group = 8,
                                       .numbered = false});
      const auto which = static_cast<std::size_t>(strip.home);
      const bool sized = height >= 28 && !narrow;
      const float y = strip.cells->at(0).centre().y - (sized ? 7.0F : 0.0F);
      canvas_.text({gutter.x, y}, home_names[which], {sized ? 13.0F : 11.0F, Role::ink})
          .strong()
          .id(title_id, which);
      if (!sized) continue;
      const bool whole = strip.bytes == machine_.memory(strip.home).size;
      canvas_
          .text({gutter.x, y + 15}, cat(whole ? "" : "first ", byte_size(strip.bytes)),
                {.size = 11, .most_width = gutter.w - 2})
          .id(title_id, which + 4);
    }
  }

  // A name, with a second line under it where there is room. What does not fit whole is left out.
  void draw_label(Rect rect, const std::string& first, const std::string& second, std::uint64_t id,
                  Role ink = Role::ink) {
    const bool two = rect.h >= 30 && !second.empty() && text_width(second, 11) + 4 <= rect.w;
    const float height = std::min(rect.h, two ? 32.0F : 18.0F);
    rect = {rect.x, rect.centre().y - height / 2, rect.w, height};
    canvas_.box(two ? rect.cut_top(17) : rect).strong().label(first, 14, ink).id(label_id, id * 2);
    if (two) canvas_.box(rect).label(second, 11, Role::muted).id(label_id, id * 2 + 1);
  }

  void draw_strip(const Strip& strip) {
    for (const Segment& segment : strip.segments) {
      segment.kind == Kind::block ? draw_block(strip, *segment.record) : draw_part(strip, segment);
    }
    if (band_ < least_band) return;
    if (strip.home == Home::heap || strip.home == Home::pool) return draw_free_list(strip);
    if (strip.home == Home::arena) return draw_marker(strip, machine_.arena->top(), "top");
    draw_scopes(strip);
    draw_marker(strip, machine_.stack.top(), "top");
  }

  void draw_part(const Strip& strip, const Segment& segment) {
    const auto [kind, address, size, record, next] = segment;
    std::uint64_t id = (std::uint64_t{address} << 2) + static_cast<int>(kind);
    for (const Rect rect : strip.pieces(address, size)) {
      Shape shape = kind == Kind::padding ? draw_spent(canvas_, rect) : canvas_.box(rect);
      shape.at(address, size).id(part_id, id += std::uint64_t{1} << 40);
      if (kind == Kind::header) {
        shape.fill(header_role, 0.3F).tip("header").label(rect.w >= 44 ? "header" : "", 11);
      }
      if (kind == Kind::padding) shape.tip(cat(size, " B of padding"));
      if (kind == Kind::free) shape.stroke(Role::muted, 1, 0.6F).dashed();
    }
    const Rect rect = strip.widest_piece(address, size);
    const std::string text = cat(grouped(size), rect.w >= 52 ? " free" : "");
    if (kind != Kind::free || text_width(text, 11) + 4 > rect.w) return;
    canvas_.box(rect).label(text, 12, Role::muted).id(label_id, ~std::uint64_t{address});
  }

  void draw_block(const Strip& strip, const Record& record) {
    Role role = record.content < Content::bytes ? variable_role : block_role;
    if (record.content == Content::control) role = control_role;
    const char* const name = record.name.data();
    std::uint64_t piece = 0;
    for (const Rect rect : strip.pieces(record.address, record.size)) {
      Shape shape = draw_tile(canvas_, rect, role).at(record.address, record.size);
      shape.id(block_id, (piece++ << 32) + record.serial);
      shape.tip(cat(type_name(record.content), " ", name, ", ", record.size, " B at ",
                    hex(record.address)));
      if (record.is_named_block()) shape.click("free " + op_word(name));
      if (record.status == Status::dead) shape.fill(Role::muted, 0.12F).stroke(Role::line);
      if (record.status == Status::leaked) shape.fill(Role::bad, 0.3F).hatched().stroke(Role::bad);
    }
    const Role ink = record.status == Status::dead ? Role::muted : Role::ink;
    if (record.content == Content::player) return draw_members(strip, record, ink);
    std::string first = name;
    std::string second =
        record.content < Content::bytes ? type_name(record.content) : cat(record.size, " B");
    const Rect rect = strip.widest_piece(record.address, record.size);
    if (record.content == Content::control) {
      first = cat("×", machine_.heap.memory().at<ControlBlock>(record.address).owners);
      second = "owners";
    }
    if (record.status == Status::leaked) second = "leaked";
    if (record.status == Status::dead) second = record.variable ? "ended" : "freed";
    if (record.status == Status::live && record.pointer_count > 0 &&
        record.pointer(0) == null_address) {
      second = "null";
    }
    if (record.dangling && record.status == Status::live) second = "dangling";
    draw_label(rect, first, second, record.serial, record.dangling ? Role::bad : ink);
  }

  void draw_members(const Strip& strip, const Record& record, Role ink) {
    using Hero = Player<Runtime>;
    const Address alive = record.address + offsetof(Hero, alive);
    const Address sword = record.address + offsetof(Hero, sword);
    for (const Rect rect : strip.pieces(alive + 1, sword - alive - 1)) {
      draw_spent(canvas_, rect.inset(1)).tip("padding");
    }
    const Rect flag = strip.widest_piece(alive, 1);
    canvas_.box(flag)
        .radius(0)
        .stroke(variable_role, 1, 0.5F)
        .at(alive, 1)
        .tip(cat(record.name.data(), ".alive"));
    if (flag.w >= 20) canvas_.box(flag).label(flag.w >= 32 ? "alive" : "✓", 11, Role::muted);
    for (const Address member : {record.address, sword}) {
      const Rect rect = strip.widest_piece(member, sizeof(Address));
      const std::string path = machine_.path_of(member);
      const bool fits = text_width(path, 11.5F) + 4 <= rect.w;
      draw_label(rect, fits ? path : path.substr(path.rfind('.') + 1), "unique_ptr",
                 std::uint64_t{member} << 20, ink);
    }
  }

  void draw_scopes(const Strip& strip) {
    const NoteVector<Address>& outer = machine_.outer_scopes;
    for (std::size_t depth = 1; depth <= outer.size(); ++depth) {
      const auto start_of = [&](std::size_t i) {
        if (i < outer.size()) return outer[i];
        return i == outer.size() ? machine_.stack.scope() : machine_.stack.top();
      };
      const Address start = start_of(depth);
      const std::uint32_t size = start_of(depth + 1) - start;
      const bool innermost = depth == outer.size();
      if (size == 0 && !innermost) continue;
      const Role role = innermost ? Role::ink : Role::muted;
      const Rect first = strip.first_piece(start, size);
      canvas_.box({first.x, first.y - 13, 2, 11}).fill(role).id(scope_id, depth * 3);
      std::uint64_t piece = 0;
      for (const Rect rect : strip.pieces(start, size)) {
        canvas_.box({rect.x, rect.y - 4, rect.w - 2, 2})
            .fill(role)
            .id(scope_id, depth * 3 + 1 + (piece++ << 32));
      }
      const float room = innermost ? area_.right() - first.x : first.w;
      if (room < 56 || (requesting() && machine_.subject.home == Home::stack)) continue;
      canvas_.text({first.x + 6, first.y - 11}, cat("scope ", depth), {.size = 11, .ink = role})
          .id(scope_id, depth * 3 + 2);
    }
  }

  void draw_marker(const Strip& strip, Address address, const char* text) {
    const Rect at = strip.first_piece(address, 0);
    const float y = at.bottom() + 2;
    const auto which = static_cast<std::size_t>(strip.home);
    canvas_.polygon({{at.x, y}, {at.x + 5, y + 8}, {at.x - 5, y + 8}})
        .fill(link_role)
        .id(top_id, which);
    // A pool's free list leads on to the right of the marker.
    const bool left = strip.home == Home::pool || at.x + 30 > area_.right();
    canvas_
        .text({at.x + (left ? -8.0F : 8.0F), y + 5}, text,
              {.size = 11, .ink = link_role, .align = left ? Align::right : Align::left})
        .id(top_id, which + 4);
  }

  void draw_free_list(const Strip& strip) {
    const auto linked = [](const Segment& segment) { return segment.next_free != null_address; };
    const bool few = std::ranges::count_if(strip.segments, linked) <= most_free_links;
    // A link lies at the start of its stretch.
    const auto start = [&](Address address) { return strip.first_piece(address, sizeof(Address)); };
    for (const Segment& segment : strip.segments) {
      if (!few || !linked(segment)) continue;
      draw_link(canvas_, start(segment.address), start(segment.next_free),
                {link_role, LinkStyle::Route::under, band_ - 2, 1.25F, segment.address});
    }
    const Address first = strip.home == Home::pool ? machine_.pool->first_free() : null_address;
    if (first != null_address) draw_marker(strip, first, "next");
  }

  void draw_pointers(const Record& record) {
    const Strip* const strip = strip_at(record.address);
    if (strip == nullptr || record.status == Status::dead) return;
    for (std::size_t i = 0; i < record.pointer_count; ++i) {
      const Address target = record.pointer(i);
      const Strip* const other = strip_at(target);
      const Record* const block = machine_.containing(target);
      if (other == nullptr || (block == nullptr && !record.dangling)) continue;
      const bool to_control = record.content == Content::shared && i == 1;
      Role role = record.dangling ? Role::bad : Role::ink;
      if (record.content == Content::control || to_control) role = control_role;
      Shape arrow = draw_link(
          canvas_, strip->first_piece(record.address + record.pointer_offsets[i], sizeof(Address)),
          other->first_piece(target, record.dangling ? 8 : block->size),
          {.role = role,
           .route = record.content == Content::control ? LinkStyle::Route::under
                                                       : LinkStyle::Route::over,
           .room = 13,
           .identity = (std::uint64_t{record.serial} << 32) + i,
           .tail = true});
      if (record.dangling) arrow.dashed();
    }
  }

  [[nodiscard]] bool requesting() const {
    return failed() || step_.is_any({"too-small", "candidate", "align", "split"});
  }

  // The block that is asked for, to scale, over the place that is being considered.
  void draw_request() {
    const Record& request = machine_.subject;
    const auto strip = std::ranges::find(strips_, request.home, &Strip::home);
    if (!requesting() || strip == strips_.end() || band_ < least_band) return;
    Address address = step_.value<Address>(0);
    if (request.home == Home::heap && address != null_address) address += header_size;
    if (address == null_address) {
      const auto room = [](const Segment& segment) {
        return segment.kind == Kind::free ? segment.size : 0;
      };
      address = std::ranges::max(strip->segments, {}, room).address;
    }
    const Rect below = strip->first_piece(address, 0);
    const float height = std::min(22.0F, band_ - 2);
    const float width = std::min(static_cast<float>(request.size) * strip->cells->pitch(), area_.w);
    const Rect rect{std::min(below.x, area_.right() - width), below.y - height - 4, width, height};
    std::string text = cat(failed() ? "✗ " : "", request.name.data(), ": ", request.size, " B");
    if (text_width(text, 11) + 4 > rect.w) text = cat(request.size);
    canvas_.box(rect)
        .tile(failed() ? Role::bad : Role::accent)
        .id(block_id, request.serial)
        .label(text, 12);
  }

  void mark_subject() {
    Address address = as_address(step_.values[0]);
    if (step_.is_any({"too-small", "candidate", "align", "split", "merge"})) address += header_size;
    const Strip* const strip = strip_at(address);
    if (strip == nullptr || failed()) return;
    const bool fault = step_.is_any({"double-free", "bad-use", "leak", "no-copy", "too-small"});
    for (const Segment& segment : strip->segments) {
      if (address - segment.address >= segment.size) continue;
      const bool member = segment.record != nullptr && segment.record->content == Content::player &&
                          step_.is_any({"construct", "destroy", "move"});
      std::uint32_t piece = 0;
      for (const Rect rect : member ? strip->pieces(address, sizeof(Address))
                                    : strip->pieces(segment.address, segment.size)) {
        draw_cursor(canvas_, rect, fault ? Role::bad : Role::accent, piece++);
      }
    }
  }

  Canvas& canvas_;
  const Machine& machine_;
  const Step& step_;
  Rect area_;
  float band_ = 0;  // above and below each row
  std::vector<Strip> strips_;
};

}  // namespace

void draw_machine(Canvas& canvas, const Machine& machine, const Step& step) {
  MachineDrawing(canvas, machine, step).draw();
}

}  // namespace cachewalk::allocator_scene
