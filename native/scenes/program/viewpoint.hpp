// A process as the current line sees it, after the step or before it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {

// In the innermost frame, the variables that the line mentions come first. So of several names for
// one thing, a path gives the one that the reader sees there.
class Viewpoint final : public World {
 public:
  enum class Time : std::uint8_t { after, before };

  // It has the calls up to `depth`, and lacks the variable at the address `left_out`.
  Viewpoint(const Process& process, Time time, std::uint32_t depth, std::uint64_t left_out = 0);

  // The value at this time. It has no bytes if they are not known.
  [[nodiscard]] Value of(Value value) const;

  [[nodiscard]] std::uint32_t depth() const override { return depth_; }
  [[nodiscard]] Frame frame(std::uint32_t depth) const override;
  [[nodiscard]] std::vector<Variable> globals() const override;
  [[nodiscard]] std::optional<Block> block_at(std::uint64_t address) const override {
    return process_.block_at(address);
  }
  [[nodiscard]] std::uint32_t live_blocks() const override { return process_.live_blocks(); }
  void each_block(const std::function<bool(const Block&)>& visit) const override {
    process_.each_block(visit);
  }
  // A long stretch is given as it is now.
  [[nodiscard]] const std::uint8_t* bytes_at(std::uint64_t address,
                                             std::uint64_t size) const override;
  [[nodiscard]] bool was_written(std::uint64_t address, std::uint64_t size) const override {
    return process_.was_written(address, size);
  }
  [[nodiscard]] Wear wear_at(std::uint64_t address) const override {
    return process_.wear_at(address);
  }

 private:
  const Process& process_;
  Time time_;
  std::uint32_t depth_;
  std::uint64_t left_out_;
  mutable std::deque<std::vector<std::uint8_t>> restored_;
};

// A variable, field or element as the source writes it: `key`, `node->left`, `a[mid]`, `*p`.
struct Mention {
  std::string text;
  Value value;
  bool is_followed = false;  // by `*`, `->` or `[`, and what lies there could not be had
};

// Those on the innermost call's line, each once, as far as they can be evaluated. What the line
// assigns to is left out.
std::vector<Mention> mentions_on_line(const Process& process);

}  // namespace cachewalk::program_scene
