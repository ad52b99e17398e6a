// Finds the blocks that a program has lost by its exit. As in LeakSanitizer, any word that looks
// like a pointer keeps a block, and the search begins at the globals and the frames that are left.
#include <algorithm>
#include <cstring>

#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_leaked = 1000;

class Marking {
 public:
  explicit Marking(const machine::AddressSpace& memory)
      : memory_(memory), kept_(arena.shown.high_water() / 16) {}

  void keep_from(std::uint32_t begin, std::uint32_t end) {
    scan(begin, end - begin);
    while (!waiting_.empty()) {
      const machine::Allocation& block = *waiting_.back();
      waiting_.pop_back();
      scan(block.address, block.size);
    }
  }
  [[nodiscard]] bool is_kept(std::uint64_t address) const { return kept_[granule(address)] != 0; }

 private:
  static std::size_t granule(std::uint64_t address) {
    return static_cast<std::size_t>(address - arena_address) / 16;
  }

  void scan(std::uint32_t address, std::uint32_t size) {
    const std::uint8_t* const bytes = memory_.peek(address, size);
    for (std::uint32_t at = 0; bytes != nullptr && at + 4 <= size; at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, bytes + at, 4);
      const machine::Allocation* const block = memory_.block_near(word);
      if (block == nullptr || block->is_freed || is_kept(block->address)) continue;
      kept_[granule(block->address)] = 1;
      waiting_.push_back(block);
    }
  }

  const machine::AddressSpace& memory_;
  std::vector<std::uint8_t> kept_;
  std::vector<const machine::Allocation*> waiting_;
};

}  // namespace

void Process::find_leaks() {
  if (own_blocks_ == 0) return;
  const machine::AddressSpace& memory = machine_.memory;
  Marking marking(memory);
  marking.keep_from(machine::data_begin, memory.data_end());
  for (const machine::ShownCall& call : machine_.shown_calls()) {
    if (call.base != 0 && call.base < call.top) marking.keep_from(call.base, call.top);
  }
  for (auto* block = memory.block_after(0); block != nullptr;
       block = memory.block_after(block->address)) {
    if (block->is_freed || block->line == 0 || marking.is_kept(block->address)) continue;
    auto leak = std::ranges::find(leaks_, block->line, &Leak::line);
    if (leak == leaks_.end()) leak = leaks_.insert(leak, {block->line});
    ++leak->blocks;
    leak->bytes += block->size;
    for (; leak != leaks_.begin() && leak[-1].bytes < leak->bytes; --leak)
      std::swap(leak[-1], *leak);
    if (leaked_.size() < most_leaked) leaked_.push_back(block->address);
  }
}

}  // namespace cachewalk::program_scene
