// Checks and reports what a program does with its memory.
#include <algorithm>
#include <array>
#include <cstring>

#include "machine/machine.hpp"

namespace cachewalk::machine {
namespace {

// How far below the stack a frame that does not fit can reach.
constexpr std::uint32_t below_stack = 1 << 30;
// So many of the innermost calls, and the outermost, are looked through for dangling pointers.
constexpr std::size_t calls_searched = 3;

}  // namespace

bool Machine::is_in_own_code() const {
  return !shown_.empty() && shown_.back().call + 1 == calls_.size();
}

void Machine::blame(std::uint32_t address, std::uint32_t size, bool write, std::uint32_t base) {
  using Cause = Fault::Cause;
  const Allocation* block = memory.block_near(base);
  if (block == nullptr) block = memory.block_near(address);
  // Between two blocks, it has overrun the first or fallen short of the second.
  const Allocation* const next = memory.block_near(address + 16);
  if (next != nullptr && !next->is_freed && address < next->address && base == address) {
    const std::uint32_t end = block == nullptr ? 0 : block->address + block->size;
    if (address >= end && next->address - address <= address - end) block = next;
  }
  Cause cause = Cause::wild;
  if (block != nullptr) {
    const bool inside = base - block->address < block->size;
    cause = block->is_freed && inside ? Cause::use_after_free : Cause::outside_block;
  } else if (address < arena_address) {
    cause = Cause::null;
  } else if (stack_top - most_stack - address < below_stack &&
             static_cast<std::uint32_t>(globals_[0]) <= address + 256) {
    cause = Cause::stack_overflow;
  }
  stop_for({cause, address, size, write, block != nullptr ? block->address : 0});
}

[[gnu::noinline]] Place Machine::find_or_fault(std::uint32_t address, std::uint32_t size,
                                               bool write, std::uint32_t base) {
  Place place = memory.find(address, size);
  // The C library reads strings a whole word at a time, which may pass their end.
  const bool is_word = !write && size <= 8 && address % size == 0;
  if (place.bytes == nullptr && is_word && !is_in_own_code()) place = memory.find(address, 1);
  // A field of the element after the last can lie in the next block. Only unoptimised code is sure
  // to add a field's offset to a pointer that leads into the same block.
  const bool strays = place.bytes != nullptr && base < place.start &&
                      memory.block_near(base) != nullptr && !image_->source.is_optimised &&
                      is_in_own_code();
  if (place.bytes != nullptr && !strays) return place;
  blame(address, size, write, base);
  return {};
}

void Machine::prepare_write(std::uint32_t address, std::uint32_t size) {
  if (watched_) observer_->will_write(address, size);
  if (address > most_memory + data_begin) memory.mark_written(address, size);
}

std::uint8_t* Machine::reach(std::uint32_t address, std::uint32_t size, bool write,
                             std::uint32_t base) {
  Place place = memory.find(address, size);
  if (place.bytes == nullptr || base < place.start) {
    place = find_or_fault(address, size, write, base);
    if (place.bytes == nullptr) return nullptr;
  }
  if (write) prepare_write(address, size);
  if (!place.is_cached || own_line_ == 0) return place.bytes;
  if (size > 8 || (address ^ (address + size - 1)) >= line_size_) {
    report(place, address, size, write);
  } else {
    note({address, address - place.start, place.tag, own_line_,
          Touch::Kind::of(size, write, false)});
  }
  return place.bytes;
}

// Reports bytes of a place, a cache line at a time.
void Machine::report(const Place& place, std::uint32_t address, std::uint32_t size, bool write) {
  if (!place.is_cached || own_line_ == 0) return;
  for (const std::uint32_t end = address + size; address < end;) {
    const std::uint32_t part = std::min(end - address, line_size_ - address % line_size_);
    note(
        {address, address - place.start, place.tag, own_line_, Touch::Kind::of(part, write, true)});
    address += part;
  }
}

bool Machine::copy(std::uint32_t to, std::uint32_t from, std::uint32_t size) {
  if (size == 0) return true;
  // Finding one may move the stack, and with it the other.
  if (find_or_fault(from, size, false, from).bytes == nullptr) return false;
  const Place target = find_or_fault(to, size, true, to);
  if (target.bytes == nullptr) return false;
  const Place source = memory.find(from, 1);
  prepare_write(to, size);
  const std::uint32_t line = line_size_;
  for (std::uint32_t read = 0, written = 0; written < size;) {
    const bool reads = read < std::min(size, written + line - (to + written) % line);
    std::uint32_t& done = reads ? read : written;
    const std::uint32_t address = reads ? from : to;
    const std::uint32_t part = std::min(size - done, line - (address + done) % line);
    report(reads ? source : target, address + done, part, !reads);
    done += part;
  }
  std::memmove(target.bytes, source.bytes, size);
  executed_ += size / 8;
  return true;
}

bool Machine::fill(std::uint32_t to, std::uint8_t value, std::uint32_t size) {
  if (size == 0) return true;
  std::uint8_t* const bytes = reach(to, size, true);
  if (bytes == nullptr) return false;
  std::memset(bytes, value, size);
  executed_ += size / 16;
  return true;
}

// A block that a variable still points into is not used again, so that its use can be seen.
void Machine::release_freed() {
  std::array<std::uint32_t, 64> pointers{};
  std::size_t count = 0;
  const auto add = [&](std::uint32_t address) {
    const std::uint8_t* const bytes = memory.peek(address, 4);
    if (bytes == nullptr || count == pointers.size() || !memory.is_written(address, 4)) return;
    std::memcpy(&pointers[count++], bytes, 4);
  };
  for (std::size_t i = shown_.size(); i > 0;) {
    const ShownCall& shown = shown_[--i];
    const Routine& routine = image_->code.routines[calls_[shown.call].routine];
    for (const std::uint32_t offset : image_->source.frames[routine.frame].pointers) {
      if (shown.base != 0) add(shown.base + offset);
    }
    if (shown_.size() - i == calls_searched) i = std::min<std::size_t>(i, 1);
  }
  for (const std::uint32_t address : image_->source.global_pointers) add(address);
  memory.release_freed({pointers.data(), count});
}

std::uint32_t Machine::allocate(std::uint64_t size, std::uint32_t alignment) {
  tell_backlog();
  if (memory.holds_freed()) release_freed();
  Allocation* const block = memory.allocate(size, alignment);
  if (block == nullptr) {
    stop_at(Limit::memory, size);
    return 0;
  }
  block->line = own_line_;
  executed_ += 30 + size / 64;
  observer_->allocated(*block);
  return block->address;
}

Allocation* Machine::block_to_free(std::uint32_t address) {
  Allocation* const block = memory.block_near(address);
  const bool begins_here = block != nullptr && block->address == address;
  if (begins_here && !block->is_freed) return block;
  stop_for({.cause = begins_here ? Fault::Cause::double_free : Fault::Cause::bad_free,
            .address = address,
            .size = 1,
            .block = block != nullptr ? block->address : 0});
  return nullptr;
}

void Machine::free(Allocation& block) {
  tell_backlog();
  memory.free(block, own_line_);
  observer_->freed(block);
}

}  // namespace cachewalk::machine
