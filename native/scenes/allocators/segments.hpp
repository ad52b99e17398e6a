// One memory, cut into what each stretch of it is for. It is read from the allocator's own headers
// and links; the ledger only adds names.
#pragma once

#include "scenes/allocators/machine.hpp"

namespace cachewalk::allocator_scene {

constexpr Role block_role = Role::field0;
constexpr Role variable_role = Role::field1;
constexpr Role control_role = Role::field2;
constexpr Role link_role = Role::field3;
constexpr Role header_role = Role::field7;

constexpr std::uint32_t header_size = sizeof(BlockHeader);

struct Segment {
  enum class Kind : std::uint8_t { block, header, padding, free };

  Kind kind;
  Address address;
  std::uint32_t size;
  const Record* record = nullptr;    // of a block
  Address next_free = null_address;  // of a free stretch: where the next one on the list begins
};

std::vector<Segment> segments_of(const Machine& machine, Home home);

struct Usage {
  std::uint32_t used = 0;
  std::uint32_t overhead = 0;  // headers, padding and dead blocks
  std::uint32_t free = 0;
  std::uint32_t largest = 0;
  std::uint32_t pieces = 0;
};

Usage usage_of(const Machine& machine, Home home);
std::uint32_t leaked_bytes(const Machine& machine);
// "unique_ptr", "char".
const char* type_name(Content content);

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const Machine& machine, const Step& step);
void draw_machine(Canvas& canvas, const Machine& machine, const Step& step);
void add_machine_regions(const Machine& machine, std::vector<Region>& regions);

}  // namespace cachewalk::allocator_scene
