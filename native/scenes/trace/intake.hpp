// From a scenario's data to the trace that runs, bit by bit: the binary's symbols if it came with
// any, then the log, and last a pass that gives each access its origin and applies `only` and
// `range`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/params.hpp"
#include "scenes/trace/binary.hpp"

namespace cachewalk::trace_scene {

// Decimal, or hexadecimal after 0x.
std::optional<std::uint64_t> parse_address(std::string_view text);

class Intake {
 public:
  // `data` must last until all of it is read.
  Intake(std::string_view data, const Params& params);

  // Returns the share that is done. Once that is 1, the members below are complete.
  double read_on();

  Log log;
  std::unique_ptr<Binary> binary;
  std::string text;  // of the log, if it is short enough to show

 private:
  void begin_log(std::string_view lines);
  void end_log();
  void sift_on();
  [[nodiscard]] std::uint32_t site_of(const Reference& reference, bool& chosen);
  void end_sifting();

  std::string_view data_;
  bool instructions_;
  bool follows_calls_;
  std::string only_;
  std::string range_;
  std::uint64_t from_ = 0;
  std::uint64_t to_ = ~std::uint64_t{0};
  std::optional<std::uint64_t> base_;

  std::optional<TableReader> table_;
  std::optional<Symbols> symbols_;
  std::optional<Footprint> footprint_;
  std::optional<LogReader> reader_;

  std::size_t sifted_ = 0;
  std::size_t kept_ = 0;
  std::size_t next_call_ = 0;
  std::size_t next_copy_back_ = 0;
  std::vector<bool> ends_modify_;       // as the log had it
  std::vector<std::uint32_t> callers_;  // for each open call, the innermost site of the user's own
};

}  // namespace cachewalk::trace_scene
