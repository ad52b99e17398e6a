#include "panes/cache_sets.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t used_bytes_id = 9;  // the levels' lines have those below

}  // namespace

const Access* explained_access(const Step& step) {
  const Access* shown = nullptr;
  for (const Access& access : step.accesses) {
    if (shown == nullptr || shown->outcome.hit() || !access.outcome.hit()) shown = &access;
  }
  return shown;
}

CacheSets::CacheSets(Canvas& canvas, const Run& run, const MemoryMap& map, std::size_t depth,
                     Point origin)
    : canvas_(canvas),
      step_(run.step()),
      map_(map),
      level_(run.cache().levels()[depth]),
      spec_(level_.spec()),
      depth_(depth),
      origin_(origin),
      shown_(explained_access(step_)),
      focus_(set_at(shown_ != nullptr ? shown_->address : focus_address(run, map, canvas))) {
  if (shown_ != nullptr && shown_->outcome.level < depth) shown_ = nullptr;
}

Rect CacheSets::draw(Rect area) {
  const std::uint32_t sets = spec_.sets();
  const float set_width = label_width + static_cast<float>(spec_.ways) * 22;
  for (std::uint32_t columns = 1; columns <= std::min(4U, fitting(area.w, set_width));
       columns *= 2) {
    const std::uint32_t rows = divided_up(sets, columns);
    if (rows > fitting(area.h, lowest_set)) continue;
    const float pitch = std::min(tallest_set, std::floor(area.h / static_cast<float>(rows)));
    const float width = (area.w + 10) / static_cast<float>(columns);
    for (std::uint32_t set = 0; set < sets; ++set) {
      const std::uint32_t column = set / rows;
      draw_set(set, {area.x + static_cast<float>(column) * width,
                     area.y + static_cast<float>(set % rows) * pitch, width - 10, pitch - 3});
    }
    return current_;
  }
  if (area.h >= 50) draw_all_sets(area.cut_top(std::min(area.h - 26, 30 + area.h / 4)));
  const float pitch = std::clamp(area.h, lowest_set, 24.0F);
  const std::uint32_t rows = std::min(sets, fitting(area.h, pitch));
  const Range page = Range::page(sets, rows, focus_);
  std::vector<std::uint32_t> listed(rows);
  std::iota(listed.begin(), listed.end(), page.first);
  // The pinned bytes' set takes the place of a neighbour.
  const std::uint32_t pinned = set_at(canvas_.view().pin);
  if (canvas_.view().pin_size > 0 && rows > 1 && !page.has(pinned)) {
    listed.erase(listed.back() == focus_ ? listed.begin() : listed.end() - 1);
    listed.insert(pinned < page.first ? listed.begin() : listed.end(), pinned);
  }
  for (const std::uint32_t set : listed) {
    const Rect row = area.cut_top(pitch);
    draw_set(set, {row.x, row.y, row.w, pitch - 3});
  }
  return current_;
}

std::uint32_t CacheSets::set_at(std::uint64_t address) const {
  return level_.set_of(level_.line_of(address));
}

// That of the first field used.
Role CacheSets::role_of(const Way& way) const {
  std::uint32_t byte = 0;
  while (depth_ == 0 && byte + 1 < spec_.line && !way.is_used(byte)) ++byte;
  return map_.role_of(map_.locate(way.line * spec_.line + byte)).role;
}

bool CacheSets::is_arriving(const Way& way) const {
  const auto brings = [&](const Access& access) {
    return access.outcome.fetched() && access.outcome.level > depth_ &&
           level_.line_of(access.address) == way.line;
  };
  return std::ranges::any_of(step_.accesses, brings) || (way.prefetched && way.bytes_used() == 0);
}

void CacheSets::draw_all_sets(Rect rect) {
  rect.h -= 6;
  const Rect label = rect.cut_left(label_width);
  canvas_.text({label.x, label.y + 7}, compact(spec_.sets()), {.size = 11, .mono = true});
  if (label.h >= 26) canvas_.text({label.x, label.y + 21}, "sets", {.size = 11, .mono = true});
  const std::uint32_t columns = std::min(spec_.sets(), 1024U);
  const std::uint32_t rows = std::min(spec_.ways, 32U);
  const std::span<Texel> texels = canvas_.raster(rect, columns, rows);
  for (std::uint32_t column = 0; column < columns; ++column) {
    const auto set = static_cast<std::uint32_t>(std::uint64_t{column} * spec_.sets() / columns);
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Way& way = level_.set(set)[row];
      const auto alpha = static_cast<std::uint8_t>(70 + 185 * way.bytes_used() / spec_.line);
      texels[row * columns + column] =
          way.valid() ? Texel{role_of(way), alpha} : Texel{Role::surface, 255};
    }
  }
  const float width = rect.w / static_cast<float>(spec_.sets());
  const Rect marker{rect.x + static_cast<float>(focus_) * width, rect.y, width, rect.h};
  if (shown_ != nullptr) canvas_.box(marker.inset(-1.5F)).radius(2).stroke(Role::accent, 1.5F);
}

void CacheSets::draw_set(std::uint32_t set, Rect row) {
  const bool active = shown_ != nullptr && focus_ == set;
  const Rect label = row.cut_left(label_width);
  canvas_.text({label.x, label.centre().y}, set < 100 ? cat("set ", set) : cat(set),
               {11, active ? Role::accent : Role::muted, Align::left, true});
  const float pitch = (row.w + 3) / static_cast<float>(spec_.ways);
  const float width = pitch > 12 ? pitch - 3 : pitch * 0.8F;
  for (const Way& way : level_.set(set)) {
    const Rect rect{row.cut_left(pitch).x, row.y, width, row.h};
    canvas_.box(rect).fill(Role::surface);
    if (way.valid()) draw_line(way, rect);
  }
}

// Runs of used bytes, each in its field's colour, where they lie in the line.
void CacheSets::draw_used_bytes(const Way& way, Rect rect) {
  const std::uint64_t address = way.line * spec_.line;
  const bool arriving = is_arriving(way);
  const float scale = (rect.w - 2) / static_cast<float>(spec_.line);
  for (std::uint32_t byte = 0; byte < spec_.line;) {
    const std::uint32_t first = byte++;
    if (!way.is_used(first)) continue;
    const Cell cell = map_.locate(address + first);
    while (byte < spec_.line && way.is_used(byte) && address + byte < cell.end()) ++byte;
    const Rect run{rect.x + 1 + static_cast<float>(first) * scale, rect.y + 1,
                   static_cast<float>(byte - first) * scale, rect.h - 2};
    Shape shape = canvas_.box(run).radius(0).fill(map_.role_of(cell).role, 0.45F);
    shape.id(used_bytes_id, address + first);
    if (arriving) shape.via({run.centre().x - rect.centre().x + origin_.x, origin_.y});
  }
}

void CacheSets::draw_line(const Way& way, Rect rect) {
  const std::uint64_t address = way.line * spec_.line;
  if (rect.w >= 12) draw_used_bytes(way, rect);
  Shape shape = canvas_.box(rect).at(address, spec_.line).mono();
  shape.id(line_id + depth_, way.line).radius(3).stroke(Role::muted, 1, 0.7F);
  // Only the first level knows which bytes were used.
  if (rect.w < 12 || depth_ > 0) shape.fill(role_of(way), rect.w < 12 ? 0.6F : 0.15F);
  // The lines of one set differ in their tags, and their addresses end alike.
  const std::string tag = bare_hex(way.line / spec_.sets(), 2);
  for (const std::string& name : {hex(address), "tag 0x" + tag, "…" + tag.substr(tag.size() - 2)}) {
    if (text_width(name, 11, true) + 4 > rect.w || !canvas_.shows(Extra::addresses)) continue;
    shape.label(name, 11);
    break;
  }
  if (way.prefetched && way.bytes_used() == 0) shape.dashed();
  if (way.dirty && rect.w >= 20 && rect.h >= 14) {
    const Point corner{rect.right() - 1, rect.y + 1};
    canvas_.polygon({corner, {corner.x, corner.y + 6}, {corner.x - 6, corner.y}})
        .fill(Role::ink)
        .tip("changed: it will be written back");
  }
  if (is_arriving(way)) shape.via(origin_);
  if (shown_ == nullptr || level_.line_of(shown_->address) != way.line) return;
  shape.current();
  current_ = rect;
}

}  // namespace cachewalk
