#include "scenes/recording/regions.hpp"

#include <algorithm>

#include "objects/value.hpp"

namespace cachewalk::recording_scene {
namespace {

// A pointer's type is learnt from so many regions of each type, and so many pointers in each.
constexpr std::uint32_t regions_sampled = 64;
constexpr std::uint32_t pointers_sampled = 32;

// A plain value is recorded as a type with one field that has no name.
const Type* without_wrapper(const Type& type) {
  if (type.fields.empty()) return nullptr;
  const Field& only = type.fields[0];
  return *only.name == '\0' && only.size() == type.size ? only.type : &type;
}

}  // namespace

Regions::Regions(const RecordingView& view, const Step& step) : view_(view), step_(step) {
  const std::vector<NamedRegion>& regions = view.recording.regions;
  std::map<const Type*, std::uint32_t> counts;
  std::vector<std::uint32_t> sampled;
  for (std::uint32_t index = 0; index < view.contents.size(); ++index) {
    const NamedRegion& region = regions[index];
    if (view.contents[index] == nullptr || (!view.shown.empty() && view.shown != region.name))
      continue;
    alive_.push_back(index);
    types_.try_emplace(region.type, *region.type);
    if (++counts[region.type] <= regions_sampled) sampled.push_back(index);
  }
  const auto address_of = [&](std::uint32_t index) { return regions[index].address; };
  if (!std::ranges::is_sorted(alive_, {}, address_of)) {
    std::ranges::make_heap(alive_, {}, address_of);
    std::ranges::sort_heap(alive_, {}, address_of);
  }
  for (const std::uint32_t index : sampled) find_pointees(index);
}

// A recorded pointer has no pointee, but the region that it leads into has a type.
void Regions::find_pointees(std::uint32_t index) {
  const NamedRegion& region = view_.recording.regions[index];
  for (Field& field : types_.at(region.type).fields) {
    const Type& pointer = field.type->innermost();
    if (!is_pointer(pointer) || pointer.element != nullptr) continue;
    const std::uint32_t lanes = field.type->innermost_count();
    for (std::uint32_t i = 0;
         i < std::min<std::uint64_t>(pointers_sampled, std::uint64_t{region.count()} * lanes);
         ++i) {
      const std::uint32_t offset =
          i / lanes * region.type->size + field.offset + i % lanes * pointer.size;
      const std::uint64_t address = bits_of({&pointer, 0, view_.contents[index] + offset});
      const std::uint32_t found = region_at(address);
      if (found == none) continue;
      const NamedRegion& target = view_.recording.regions[found];
      if ((address - target.address) % target.type->size != 0) continue;
      Type& typed = pointers_.emplace_back(pointer);
      typed.element = without_wrapper(types_.at(target.type));
      if (field.type->kind == TypeKind::array) pointers_.emplace_back(*field.type).element = &typed;
      field.type = &pointers_.back();
      break;
    }
  }
}

std::uint32_t Regions::region_at(std::uint64_t address) const {
  const std::vector<NamedRegion>& regions = view_.recording.regions;
  const auto next = std::ranges::upper_bound(
      alive_, address, {}, [&](std::uint32_t index) { return regions[index].address; });
  if (next == alive_.begin()) return none;
  const NamedRegion& region = regions[*(next - 1)];
  return address - region.address < region.size ? *(next - 1) : none;
}

Block Regions::block_of(std::uint32_t index) const {
  const NamedRegion& region = view_.recording.regions[index];
  return {region.address,        region.size, without_wrapper(types_.at(region.type)),
          view_.contents[index], index + 1,   region.name};
}

std::optional<Block> Regions::block_at(std::uint64_t address) const {
  const std::uint32_t index = region_at(address);
  return index == none ? std::nullopt : std::optional(block_of(index));
}

void Regions::each_block(const std::function<bool(const Block&)>& visit) const {
  for (const std::uint32_t index : alive_) {
    if (!visit(block_of(index))) return;
  }
}

const std::uint8_t* Regions::bytes_at(std::uint64_t address, std::uint64_t size) const {
  const std::optional<Block> block = block_at(address);
  if (!block || size > block->size - (address - block->address)) return nullptr;
  return block->bytes + (address - block->address);
}

bool Regions::was_written(std::uint64_t address, std::uint64_t size) const {
  return std::ranges::any_of(step_.accesses, [&](const Access& access) {
    return access.write && access.address < address + size &&
           address < access.address + access.size;
  });
}

Wear Regions::wear_at(std::uint64_t address) const {
  const std::uint32_t index = region_at(address);
  if (index == none) return {};
  const std::uint32_t wear =
      view_.contents[index][view_.recording.regions[index].wear_offset(address)];
  return {wear > 0, wear > 0 ? wear - 1 : 0};
}

}  // namespace cachewalk::recording_scene
