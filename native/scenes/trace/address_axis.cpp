#include "scenes/trace/address_axis.hpp"

#include <algorithm>
#include <bit>

#include "memory/breath.hpp"
#include "memory/cache_level.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::size_t most_granules = 2048;
constexpr std::uint64_t least_share = 16;  // a stretch counts as at least 1/16 of all touched bytes

// The blocks of 2^shift bytes that were touched. They grow until there are few enough.
class Granules {
 public:
  explicit Granules(int shift) : shift_(shift) {}

  void add(std::uint64_t address) {
    const std::uint64_t granule = address >> shift_;
    std::uint64_t& recent = recent_[(granule * 0x9e3779b97f4a7c15) >> 52];
    if (recent == granule) return;
    recent = granule;
    all_.push_back(granule);
    if (all_.size() == 4 * most_granules) settle();
  }

  std::vector<AddressAxis::Stretch> stretches() {
    settle();
    const std::uint64_t widest_gap = all_.size() / least_share;
    std::vector<AddressAxis::Stretch> found;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (i == 0 || all_[i] - all_[i - 1] - 1 > widest_gap) found.push_back({all_[i] << shift_});
      const std::uint64_t last = ((all_[i] + 1) << shift_) - 1;
      found.back().end = std::min(last, Reference::last_address + 2 * Reference::largest - 1) + 1;
    }
    return found;
  }

 private:
  void settle() {
    std::ranges::sort(all_);
    for (;;) {
      all_.erase(std::ranges::unique(all_).begin(), all_.end());
      if (all_.size() <= most_granules) return;
      ++shift_;
      for (std::uint64_t& granule : all_) granule /= 2;
      std::ranges::fill(recent_, no_line);
    }
  }

  int shift_;
  std::vector<std::uint64_t> all_;
  std::vector<std::uint64_t> recent_ = std::vector<std::uint64_t>(4096, no_line);
};

std::vector<AddressAxis::Stretch> stretches_of(std::span<const Reference> references, int shift) {
  Granules granules(shift);
  for (const Reference& reference : references) {
    breathe_and_go_on();
    granules.add(reference.address);
    granules.add(reference.address + reference.size - 1);
  }
  return granules.stretches();
}

}  // namespace

AddressAxis::AddressAxis(std::span<const Reference> references, std::uint32_t line_size)
    : AddressAxis(stretches_of(references, std::countr_zero(line_size))) {}

AddressAxis::AddressAxis(std::vector<Stretch> stretches) : stretches_(std::move(stretches)) {
  float least = 0;
  for (const Stretch& stretch : stretches_) least += stretch.bytes() / least_share;
  float length = 0;
  for (Stretch& stretch : stretches_) {
    stretch.from = length > 0 ? length + least / 4 : 0;
    stretch.to = length = stretch.from + std::max(least, stretch.bytes());
  }
  for (Stretch& stretch : stretches_) {
    stretch.from /= length;
    stretch.to /= length;
  }
}

float AddressAxis::place(std::uint64_t address) const {
  return (std::ranges::upper_bound(stretches_, address, {}, &Stretch::begin) - 1)->place(address);
}

}  // namespace cachewalk::trace_scene
