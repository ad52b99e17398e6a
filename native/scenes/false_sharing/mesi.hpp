// MESI (Papamarcos and Patel, 1984): how cores with caches of their own agree
// on one memory. A core's copy of a line is Modified (the only one, and newer
// than memory), Exclusive (the only one), Shared, or Invalid. The protocol
// knows only lines: it cannot tell whether two cores want the same bytes.
//
// Invariant: if one core holds a line Modified or Exclusive, and so may write
// it, every other core holds it Invalid.
#pragma once

#include <cstdint>
#include <span>

namespace cachewalk {

inline constexpr std::uint32_t most_cores = 4;

enum class Mesi : std::uint8_t { invalid, shared, exclusive, modified };

enum class BusCounter : std::uint8_t {
  hits,
  misses,
  upgrades,  // writes to a Shared copy: no data moves, but the others must go
  invalidations,
  false_invalidations,
  transfers,  // misses that another core answered
  write_backs,
};

// Every core's copy of one line.
struct LineCopies {
  Mesi state[most_cores]{};
  // A bit for each word that the core has used since its copy came. Hardware
  // keeps no such thing: it is here to tell false sharing from true.
  std::uint64_t used[most_cores]{};
};

// The bus carries one request at a time, and every core hears it.
template <class Probe>
class SnoopingBus {
 public:
  explicit SnoopingBus(std::span<LineCopies> lines) : lines(lines) {}

  void read(std::uint32_t core, std::uint32_t line, std::uint32_t word) {
    LineCopies& copies = lines[line];
    if (copies.state[core] != Mesi::invalid) {
      probe.count(BusCounter::hits);
    } else {
      const bool held = ask_for(core, line);
      for (std::uint32_t other = 0; other < most_cores; ++other) {
        const Mesi was = copies.state[other];
        if (was < Mesi::exclusive) continue;
        if (was == Mesi::modified) probe.count(BusCounter::write_backs);
        copies.state[other] = Mesi::shared;
        probe.step("share", other, was);
      }
      fill(core, line, held ? Mesi::shared : Mesi::exclusive, held);
    }
    copies.used[core] |= std::uint64_t{1} << word;
  }

  // An atomic add is one of these: it needs the line to itself from the start.
  void write(std::uint32_t core, std::uint32_t line, std::uint32_t word) {
    LineCopies& copies = lines[line];
    if (copies.state[core] == Mesi::invalid) {
      const bool held = ask_for(core, line);
      invalidate_others(core, line, word);
      fill(core, line, Mesi::modified, held);
    } else {
      probe.count(BusCounter::hits);
      if (copies.state[core] == Mesi::shared) {
        probe.count(BusCounter::upgrades);
        probe.step("upgrade");
        invalidate_others(core, line, word);
      }
      copies.state[core] = Mesi::modified;  // from Exclusive, in silence
    }
    copies.used[core] |= std::uint64_t{1} << word;
  }

  std::span<LineCopies> lines;

 private:
  // Returns whether another core has a copy to send.
  bool ask_for(std::uint32_t core, std::uint32_t line) {
    bool held = false;
    for (const Mesi state : lines[line].state) held |= state != Mesi::invalid;
    probe.count(BusCounter::misses);
    probe.step("miss", core, held);
    return held;
  }

  void invalidate_others(std::uint32_t core, std::uint32_t line, std::uint32_t word) {
    LineCopies& copies = lines[line];
    for (std::uint32_t other = 0; other < most_cores; ++other) {
      const Mesi was = copies.state[other];
      if (other == core || was == Mesi::invalid) continue;
      const bool needless = (copies.used[other] >> word & 1) == 0;
      if (needless) probe.count(BusCounter::false_invalidations);
      if (was == Mesi::modified) probe.count(BusCounter::write_backs);
      probe.count(BusCounter::invalidations);
      copies.state[other] = Mesi::invalid;
      probe.step("invalidate", other, was, needless);
    }
  }

  void fill(std::uint32_t core, std::uint32_t line, Mesi state, bool held) {
    if (held) probe.count(BusCounter::transfers);
    lines[line].state[core] = state;
    lines[line].used[core] = 0;
    probe.step("fill", state, held);
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
