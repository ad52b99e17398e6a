// What a log says of the code that ran: which instructions, and if asked, which calls were open.
#pragma once

#include <cstdint>
#include <vector>

#include "scenes/trace/tally.hpp"

namespace cachewalk::trace_scene {

struct Instruction {
  std::uint64_t address = 0;
  std::uint32_t size = 0;  // 0 if the log does not say
  bool jumped_to = false;
};

// A call or a return, after which `depth` calls are open.
struct CallChange {
  std::uint64_t caller = 0;  // the instruction that made the call; 0 for a return
  std::uint32_t before = 0;  // the index of the next reference
  std::uint32_t depth = 0;
};

class Footprint {
 public:
  explicit Footprint(bool follows_calls) : follows_calls_(follows_calls) {}

  // From a log that lists every instruction, each followed by its accesses.
  void add_instruction(std::uint64_t address, std::uint64_t size, std::size_t references);
  void add_access(std::uint64_t address, bool stores) {
    touched_ = address;
    stored_ = stores;
  }
  // From a log that names only those that touch memory.
  void add_instruction(std::uint64_t address);

  // By address.
  [[nodiscard]] std::vector<Instruction> instructions() const;
  [[nodiscard]] const std::vector<CallChange>& calls() const { return calls_; }

 private:
  void follow_jump(std::size_t references);

  bool follows_calls_;
  Tally seen_;
  std::uint64_t latest_ = 0;
  std::uint64_t next_ = 0;     // the instruction that follows the latest in memory
  std::uint64_t touched_ = 0;  // by the latest, or 0
  bool stored_ = false;
  std::vector<std::uint64_t> slots_;  // where each open call's return address lies
  std::vector<CallChange> calls_;
};

}  // namespace cachewalk::trace_scene
