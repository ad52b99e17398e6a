// The regions that are alive, as a World: named blocks, with no variables.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "objects/world.hpp"
#include "scenes/recording/view.hpp"

namespace cachewalk::recording_scene {

class Regions final : public World {
 public:
  // Only those that the view is to show.
  Regions(const RecordingView& view, const Step& step);

  [[nodiscard]] std::uint32_t depth() const override { return 0; }
  [[nodiscard]] Frame frame(std::uint32_t /*depth*/) const override { return {}; }
  [[nodiscard]] std::vector<Variable> globals() const override { return {}; }
  [[nodiscard]] std::optional<Block> block_at(std::uint64_t address) const override;
  [[nodiscard]] std::uint32_t live_blocks() const override {
    return static_cast<std::uint32_t>(alive_.size());
  }
  void each_block(const std::function<bool(const Block&)>& visit) const override;
  [[nodiscard]] const std::uint8_t* bytes_at(std::uint64_t address,
                                             std::uint64_t size) const override;
  [[nodiscard]] bool was_written(std::uint64_t address, std::uint64_t size) const override;
  [[nodiscard]] Wear wear_at(std::uint64_t address) const override;

 private:
  // The number of the region that holds the address, or `none`.
  [[nodiscard]] std::uint32_t region_at(std::uint64_t address) const;
  [[nodiscard]] Block block_of(std::uint32_t region) const;
  void find_pointees(std::uint32_t region);

  const RecordingView& view_;
  const Step& step_;
  std::vector<std::uint32_t> alive_;  // in the order of their addresses
  // The recorded types, with pointers that say what they lead to.
  std::map<const Type*, Type> types_;
  std::deque<Type> pointers_;
};

}  // namespace cachewalk::recording_scene
