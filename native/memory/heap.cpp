#include "memory/heap.hpp"

#include <algorithm>
#include <cstring>

#include "memory/breath.hpp"
#include "memory/failure.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t smallest_block = 16;

[[noreturn]] void out_of_room() { fail(Failure{"the run needs more memory than there is", true}); }

// The bytes to skip at `block` for an aligned payload: none, or enough to be a block themselves.
std::uint32_t gap_before(std::uint32_t block, std::uint32_t alignment) {
  const std::uint32_t gap = (0U - (block + Heap::header_size)) & (alignment - 1);
  return gap == 0 || gap >= smallest_block ? gap : gap + alignment;
}

// Copying a large heap takes long, and must not be left half done.
template <class Copy>
void in_pieces(std::size_t bytes, Copy copy) {
  constexpr std::size_t piece = std::size_t{4} << 20;
  for (std::size_t from = 0; from < bytes; from += piece) {
    if (from > 0) take_breath(false);
    copy(from, std::min(from + piece, bytes));
  }
}

}  // namespace

void* Heap::allocate(std::uint64_t bytes, std::uint32_t alignment, std::uint16_t label) {
  if (bytes > capacity_) out_of_room();
  breathe(4);
  const auto asked = static_cast<std::uint32_t>(bytes) + header_size;
  const std::uint32_t block = take(std::max((asked + 7) & ~7U, smallest_block), alignment);
  header(block).label = label;
  header(block).slack = static_cast<std::uint16_t>(header(block).size - asked);
  return memory_ + block + header_size;
}

std::uint32_t Heap::take(std::uint32_t size, std::uint32_t alignment) {
  if (size <= largest_small) {
    std::uint32_t& head = books_.small[size / 8];
    if (const std::uint32_t block = head; block != 0 && gap_before(block, alignment) == 0) {
      head = next(block);
      return block;
    }
  }
  std::uint32_t* link = &books_.large;
  while (*link != 0 && header(*link).size < gap_before(*link, alignment) + size) {
    link = &next(*link);
  }
  const std::uint32_t start = *link != 0 ? *link : books_.top;
  const std::uint32_t block = start + gap_before(start, alignment);
  std::uint32_t rest = 0;
  if (*link != 0) {
    rest = start + header(start).size - block - size;
    *link = next(start);
  } else {
    if (std::uint64_t{block} + size > capacity_) out_of_room();
    books_.top = block + size;
    books_.high_water = std::max(books_.high_water, books_.top);
  }
  header(block).size = rest < smallest_block ? size + rest : size;
  if (block != start) give_back(start, block - start);
  if (rest >= smallest_block) give_back(block + size, rest);
  return block;
}

void Heap::release(const void* payload) {
  if (payload == nullptr) return;
  const auto block = static_cast<std::uint32_t>(offset_of(payload)) - header_size;
  give_back(block, header(block).size);
}

void Heap::give_back(std::uint32_t block, std::uint32_t size) {
  header(block) = {size, 0, 0};
  if (size <= largest_small) {
    next(block) = books_.small[size / 8];
    books_.small[size / 8] = block;
    return;
  }
  std::uint32_t* link = &books_.large;
  while (*link != 0 && *link + header(*link).size < block) link = &next(*link);
  if (*link != 0 && *link < block) {
    size += header(*link).size;
    block = *link;
    *link = next(block);
  }
  if (*link == block + size) {
    size += header(*link).size;
    *link = next(*link);
  }
  if (block + size == books_.top) {
    books_.top = block;
    return;
  }
  header(block).size = size;
  next(block) = *link;
  *link = block;
}

Heap::Image Heap::save() const {
  Image image{books_, {}};
  image.bytes.reserve(books_.high_water);
  in_pieces(books_.high_water, [&](std::size_t from, std::size_t to) {
    image.bytes.insert(image.bytes.end(), memory_ + from, memory_ + to);
  });
  return image;
}

void Heap::restore(const Image& image) {
  in_pieces(image.bytes.size(), [&](std::size_t from, std::size_t to) {
    std::memcpy(memory_ + from, image.bytes.data() + from, to - from);
  });
  // Fresh memory has to look the same on every replay.
  if (books_.high_water > image.bytes.size()) {
    std::memset(memory_ + image.bytes.size(), 0, books_.high_water - image.bytes.size());
  }
  books_ = image.books;
}

}  // namespace cachewalk
