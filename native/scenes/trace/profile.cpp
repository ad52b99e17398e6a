#include "scenes/trace/profile.hpp"

#include <algorithm>
#include <utility>

#include "memory/breath.hpp"

namespace cachewalk::trace_scene {

void Density::add(std::span<const Reference> references, std::size_t first, std::size_t total,
                  const AddressAxis& axis) {
  counts.resize(std::size_t{columns} * rows);
  const double scale = static_cast<double>(columns) / static_cast<double>(total);
  for (const Reference& reference : references) {
    const auto column = static_cast<std::uint32_t>(static_cast<double>(first++) * scale);
    const auto row = static_cast<std::uint32_t>(axis.place(reference.address) * rows);
    Count& count = counts[std::min(row, rows - 1) * columns + column];
    ++count.accesses;
    count.misses += reference.missed;
  }
}

std::uint32_t Culprit::misses_before(std::size_t reference) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(misses, reference) - misses.begin());
}

void Profile::note_miss(std::uint32_t reference, std::uint64_t address) {
  if (reference < known_) return;
  const Reference& made = references_[reference];
  const std::uint64_t line = address - address % line_size_;
  misses_.push_back({reference, static_cast<std::int32_t>(line - made.address)});
  by_line_.add(line);
  if (made.code != 0) by_instruction_.add(made.code);
}

void Profile::note_run(std::size_t end) {
  if (end <= known_) return;
  density.add(references_.subspan(known_, end - known_), known_, references_.size(), axis);
  known_ = end;
  if (known_ == references_.size()) rank();
}

void Profile::rank() {
  for (const std::uint64_t line : by_line_.commonest(most_culprits)) lines.push_back({line});
  for (const std::uint64_t code : by_instruction_.commonest(most_culprits)) {
    instructions.push_back({code});
  }
  const auto charge = [](std::vector<Culprit>& culprits, std::uint64_t address, std::uint32_t at) {
    const auto culprit = std::ranges::find(culprits, address, &Culprit::address);
    if (culprit != culprits.end()) culprit->misses.push_back(at);
  };
  for (const auto [reference, offset] : std::exchange(misses_, {})) {
    breathe_and_go_on();
    const Reference& made = references_[reference];
    charge(lines, made.address + static_cast<std::uint64_t>(std::int64_t{offset}), reference);
    charge(instructions, made.code, reference);
  }
  by_line_ = {};
  by_instruction_ = {};
}

}  // namespace cachewalk::trace_scene
