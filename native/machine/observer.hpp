// What the machine tells of a run.
//
// Accesses and ordinary steps are so many that a call for each would take most of the time. So they
// wait in a backlog, which the observer gets before anything else and at the end of each run.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "machine/address_space.hpp"

namespace cachewalk::machine {

inline constexpr std::size_t most_touches = 512;  // at a time

// An access to the heap, a global or a local array. It lies within one cache line.
struct Touch {
  struct alignas(4) Kind {
    std::uint8_t last = 0;  // its last byte, counted from its first
    bool is_part = false;   // of a copy, or of an access that is long or lies across lines
    bool write = false;
    std::uint8_t times = 1;  // 2 for a read that was followed by this write of the same bytes

    static constexpr Kind of(std::uint32_t size, bool write, bool is_part) {
      return {static_cast<std::uint8_t>(size - 1), is_part, write};
    }
    [[nodiscard]] std::uint32_t size() const { return last + 1U; }
    [[nodiscard]] bool is(Kind other) const {
      return std::bit_cast<std::uint32_t>(*this) == std::bit_cast<std::uint32_t>(other);
    }
  };

  std::uint32_t address = 0;
  std::uint32_t offset = 0;  // in its area or block
  std::uint32_t tag = 0;     // as in Place
  std::uint32_t line = 0;    // the user's own
  Kind kind;
};

// Steps that ended with no call of `line_ended`.
struct QuietSteps {
  std::uint32_t count = 0;
  std::uint32_t last_inner = 0;  // the latest that was deeper than 1, counted from 1; or 0
  std::uint32_t site = 0;        // these two are the latest's
  std::uint32_t depth = 0;
};

// The depths of calls at which a step may be quiet.
struct QuietDepths {
  std::uint32_t least = 0;
  std::uint32_t count = 0;
};

class Observer {
 public:
  enum class Ending : std::uint8_t { line, opening, returning };

  // The innermost call that is shown has finished with its line, and `next` is the site that
  // follows. Returns whether that was a step, and may not return at all.
  virtual bool line_ended(Ending ending, std::uint32_t next) = 0;
  // Only for a site that `is_announced`. `before` is the same call's last, or 0.
  virtual void line_began(std::uint32_t before, std::uint32_t site) = 0;
  // These two are the backlog. The touches that come after the steps are the current step's.
  virtual void touched(std::span<const Touch> touches) = 0;
  virtual void stepped(const QuietSteps& steps) = 0;
  // Before every write, but only in a run that is `watched`. The backlog may wait meanwhile.
  virtual void will_write(std::uint32_t address, std::uint32_t size) = 0;
  // The observer sets its tag.
  virtual void allocated(Allocation& block) = 0;
  virtual void freed(const Allocation& block) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace cachewalk::machine
