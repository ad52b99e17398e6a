#include "machine/address_space.hpp"

#include <algorithm>
#include <cstring>

#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::machine {
namespace {

constexpr std::uint32_t first_stack = 4096;
// Above the stack, so that an access which begins inside it needs no check of its end.
constexpr std::uint32_t stack_margin = 16;

// With its header. As in glibc, every block begins at a multiple of 16.
std::uint32_t footprint_of(std::uint32_t size) { return (size + Heap::header_size + 15) & ~15U; }

}  // namespace

AddressSpace::AddressSpace(const Module& module, std::span<const Area> globals)
    : globals_(globals), data_end_(std::max(module.data_end, data_begin)), blocks_(1) {
  if (data_end_ - data_begin > most_memory) {
    fail(cat("the program's globals take ", byte_size(data_end_ - data_begin),
             ", and its memory is limited to ", byte_size(most_memory)));
  }
  heap_begin_ = data_begin + footprint_of(data_end_ - data_begin);
  take(data_end_ - data_begin, 16);
  for (const auto& [address, bytes] : module.data) {
    if (address < data_begin || address > data_end_ || bytes.size() > data_end_ - address) {
      fail_damaged("its data lies outside its memory");
    }
    std::ranges::copy(bytes, host(address));
  }
  std::uint32_t index = 0;
  for (std::uint32_t address = data_begin; address < data_end_; address += 16) {
    while (index < globals.size() && globals[index].address + globals[index].size <= address)
      ++index;
    owner(address) = index + 1;
  }
  // A global that overlaps an earlier one, or that lies elsewhere, is left to `find`.
  std::uint64_t end = data_begin;
  for (const Area& global : globals) {
    const bool is_apart = global.address >= end;
    end = std::max(end, std::uint64_t{global.address} + global.size);
    blocks_.push_back({global});
    if (is_apart && end <= data_end_) blocks_.back().live_size = global.size;
  }
  add_block();
  grow_stack(stack_top - first_stack);
}

std::uint32_t AddressSpace::add_block() {
  blocks_.emplace_back();
  block_count_ = static_cast<std::uint32_t>(blocks_.size());
  return block_count_ - 1;
}

Place AddressSpace::find(std::uint32_t address, std::uint32_t size) {
  std::uint32_t guess = 0;
  if (const Area* const area = quick_area(address, size, guess)) {
    return {host(address), true, area->address, area->tag};
  }
  if (address >= data_begin && address < data_end_) {
    if (size > data_end_ - address) return {};
    std::uint32_t index = owner(address) - 1;
    for (; index < globals_.size() && globals_[index].address <= address; ++index) {
      const Area& global = globals_[index];
      if (address - global.address >= global.size) continue;
      return {host(address), true, global.address, global.tag};
    }
    return {host(address), true, address};
  }
  if (!is_on_stack(address) || size > stack_top - address) return {};
  if (address < stack_low_) grow_stack(address);
  const std::uint32_t at = address - stack_low_;
  if (marks_[at] >= in_array) {
    const auto array = std::ranges::lower_bound(arrays_, address, std::greater(), &Area::address);
    if (array != arrays_.end()) return {stack_ + at, true, array->address, array->tag};
  }
  return {stack_ + at};
}

void AddressSpace::grow_stack(std::uint32_t address) {
  std::uint32_t size = std::max(stack_size_, first_stack);
  while (size < stack_top - address) size *= 2;
  const std::uint32_t added = size - stack_size_;
  const std::size_t total = std::size_t{size} * 9 / 4 + stack_margin;
  std::uint8_t* const bytes = NoteAllocator<std::uint8_t>().allocate(total);
  std::uint8_t* const marks = bytes + size + stack_margin;
  std::memset(bytes, 0, total);
  std::copy_n(stack_, stack_size_, bytes + added);
  std::copy_n(marks_, stack_size_, marks + added);
  std::copy_n(stack_wear_, stack_size_ / 4, marks + size + added / 4);
  arena.notes.release(stack_);
  stack_ = bytes;
  marks_ = marks;
  stack_wear_ = marks + size;
  stack_size_ = size;
  stack_low_ = stack_top - size;
}

bool AddressSpace::open_frame(std::uint32_t begin, std::uint32_t end) {
  if (!is_on_stack(begin)) return false;
  if (begin < stack_low_) grow_stack(begin);
  end = std::min(end, stack_top);
  if (begin >= end) return true;
  drop_arrays(end);
  std::memset(marks_ + (begin - stack_low_), 0, end - begin);
  return true;
}

void AddressSpace::add_array(Area array) {
  if (!is_on_stack(array.address) || array.size > stack_top - array.address) return;
  if (array.address < stack_low_) grow_stack(array.address);
  const auto place =
      std::ranges::lower_bound(arrays_, array.address, std::greater(), &Area::address);
  if (place != arrays_.end() && place->address == array.address) {
    if (place->size >= array.size) return;
    *place = array;
  } else {
    arrays_.insert(place, array);
  }
  const std::uint32_t at = array.address - stack_low_;
  std::memset(marks_ + at, in_array, array.size);
  std::memset(stack_wear_ + at / 4, 0, (at + array.size + 3) / 4 - at / 4);
}

void AddressSpace::drop_arrays(std::uint32_t address) {
  for (; !arrays_.empty() && arrays_.back().address < address; arrays_.pop_back()) {
    std::memset(marks_ + (arrays_.back().address - stack_low_), 0, arrays_.back().size);
  }
}

void AddressSpace::mark_written(std::uint32_t address, std::uint32_t size) {
  if (address < stack_low_) return;
  for (std::uint8_t& mark : std::span(marks_ + (address - stack_low_), size)) mark |= written;
}

std::uint32_t AddressSpace::take(std::uint32_t size, std::uint32_t alignment) {
  static const Type byte{.size = 1, .kind = TypeKind::raw};
  const std::uint32_t rounded = footprint_of(size) - Heap::header_size;
  const void* const payload = arena.allocate(byte, rounded, "", alignment);
  const auto offset = static_cast<std::uint32_t>(arena.shown.offset_of(payload));
  arena.shown.header(offset - Heap::header_size).slack += rounded - size;

  const std::uint32_t extent = arena.shown.high_water() - Heap::first_block;
  if (extent / 16 > owners_.size()) {
    owners_.resize(extent / 16);
    wear_.resize(extent / 4);
    heap_size_ = data_begin + extent - heap_begin_;
    extent_ = extent;
  }
  return static_cast<std::uint32_t>(arena_address) + offset;
}

void AddressSpace::forget(std::uint32_t block) {
  std::fill_n(&owner(blocks_[block].address), footprint_of(blocks_[block].size) / 16, 0);
  spare_blocks_.push_back(block);
}

Allocation* AddressSpace::allocate(std::uint64_t size, std::uint32_t alignment) {
  if (size + alignment + arena.shown.top() > most_memory || live_blocks_ == most_blocks) {
    return nullptr;
  }
  const auto bytes = static_cast<std::uint32_t>(size);
  const std::uint32_t address = take(bytes, std::max(alignment, 16U));
  const std::span<std::uint32_t> granules(&owner(address), footprint_of(bytes) / 16);
  for (const std::uint32_t& earlier : granules) {
    if (earlier != 0) forget(earlier);
  }
  if (spare_blocks_.empty()) spare_blocks_.push_back(add_block());
  const std::uint32_t index = spare_blocks_.back();
  spare_blocks_.pop_back();
  std::ranges::fill(granules, index);
  std::fill_n(&wear_[word(address)], granules.size() * 4, 0);
  ++live_blocks_;
  return &(blocks_[index] = {{address, bytes}, ++serial_, 0, 0, bytes});
}

void AddressSpace::free(Allocation& block, std::uint32_t line) {
  block.is_freed = true;
  block.live_size = 0;
  block.freed_line = line;
  --live_blocks_;
  if (held_count_ == held_.size()) {
    arena.shown.release(host(held_[0]));
    std::copy(held_.begin() + 1, held_.end(), held_.begin());
    --held_count_;
  }
  held_[held_count_++] = block.address;
}

void AddressSpace::release_freed(std::span<const std::uint32_t> pointers) {
  std::uint32_t kept = 0;
  for (const std::uint32_t address : std::span(held_.data(), held_count_)) {
    const std::uint32_t size = blocks_[owner(address)].size;
    const auto leads_here = [&](std::uint32_t pointer) { return pointer - address <= size; };
    if (std::ranges::any_of(pointers, leads_here)) {
      held_[kept++] = address;
    } else {
      arena.shown.release(host(address));
    }
  }
  held_count_ = kept;
}

Allocation* AddressSpace::block_near(std::uint32_t address) {
  if (address - heap_begin_ >= heap_size_ || owner(address) == 0) return nullptr;
  return &blocks_[owner(address)];
}

const Allocation* AddressSpace::block_after(std::uint32_t address) const {
  const Allocation* const current = block_near(address);
  address = current != nullptr ? current->address + footprint_of(current->size)
                               : std::max((address + 16) & ~15U, heap_begin_);
  for (; address - heap_begin_ < heap_size_; address += 16) {
    if (const Allocation* const block = block_near(address)) return block;
  }
  return nullptr;
}

const std::uint8_t* AddressSpace::peek(std::uint64_t address, std::uint64_t size) const {
  if (address >= stack_top || size > most_memory) return nullptr;
  const auto at = static_cast<std::uint32_t>(address);
  if (at >= stack_low_) return size <= stack_top - at ? stack_ + (at - stack_low_) : nullptr;
  const Allocation* const block = block_near(at);
  const std::uint32_t end = block != nullptr ? block->address + block->size : data_end_;
  return at >= data_begin && at + size <= end ? host(at) : nullptr;
}

bool AddressSpace::is_written(std::uint32_t address, std::uint32_t size) const {
  if (address < stack_low_ || address >= stack_top) return !is_on_stack(address);
  const std::span marks(marks_ + (address - stack_low_), std::min(size, stack_top - address));
  return std::ranges::any_of(marks, [](std::uint8_t mark) { return (mark & written) != 0; });
}

std::size_t AddressSpace::forget_wear() {
  std::ranges::fill(wear_, 0);
  std::fill_n(stack_wear_, stack_size_ / 4, 0);
  return wear_.size() + stack_size_ / 4;
}

std::uint8_t AddressSpace::wear_at(std::uint64_t address) const {
  if (address >= stack_low_ && address < stack_top) {
    const auto at = static_cast<std::uint32_t>(address - stack_low_);
    return marks_[at] >= in_array ? stack_wear_[at / 4] : 0;
  }
  const std::uint64_t index = (address - data_begin) / 4;
  return index < wear_.size() ? wear_[static_cast<std::size_t>(index)] : 0;
}

}  // namespace cachewalk::machine
