// The cache model as docs/cache.md words it, written the slow and obvious way, with lists and sets.
// It shares no code with the real one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "memory/cache.hpp"

namespace cachewalk {

class ReferenceLevel {
 public:
  struct Line {
    std::uint64_t number = 0;
    std::uint32_t way = 0;
    bool dirty = false;
    std::set<std::uint64_t> used;
  };

  ReferenceLevel(const LevelSpec& spec, Policy policy) : spec(spec), policy_(policy) {}

  Line* find(std::uint64_t address) {
    for (Line& line : set_of(address).queue) {
      if (line.number == address / spec.line) return &line;
    }
    return nullptr;
  }

  Line* use(std::uint64_t address) {
    Set& set = set_of(address);
    const auto line = std::ranges::find(set.queue, address / spec.line, &Line::number);
    if (line == set.queue.end()) return nullptr;
    if (policy_ == Policy::lru) set.queue.splice(set.queue.end(), set.queue, line);
    point_away(set, 0, spec.ways, line->way);
    return &*line;
  }

  // Returns the victim.
  std::optional<Line> fill(std::uint64_t address) {
    Set& set = set_of(address);
    std::optional<Line> victim;
    auto way = static_cast<std::uint32_t>(set.queue.size());
    if (way == spec.ways) {
      way = policy_ == Policy::plru ? follow(set, 0, spec.ways) : set.queue.front().way;
      victim = *std::ranges::find(set.queue, way, &Line::way);
      std::erase_if(set.queue, [way](const Line& line) { return line.way == way; });
      ++counts.evictions;
    }
    set.queue.push_back({address / spec.line, way});
    use(address);
    return victim;
  }

  // By the number of other lines used since this one last was.
  MissClass classify(std::uint64_t address, bool brings = true) {
    const auto place = std::ranges::find(stack_, address / spec.line);
    MissClass why = MissClass::compulsory;
    if (place != stack_.end()) {
      const bool lost = stack_.end() - place > spec.size / spec.line;
      why = lost ? MissClass::capacity : MissClass::conflict;
    }
    if (!brings && why != MissClass::conflict) return why;
    std::erase(stack_, address / spec.line);
    stack_.push_back(address / spec.line);
    return why;
  }

  LevelSpec spec;
  LevelCounts counts;

 private:
  struct Set {
    std::list<Line> queue;  // the next victim of LRU or FIFO first
    std::map<std::pair<std::uint32_t, std::uint32_t>, bool> upper_is_next;
  };

  Set& set_of(std::uint64_t address) {
    return sets_[address / spec.line % (spec.size / spec.ways / spec.line)];
  }
  static void point_away(Set& set, std::uint32_t low, std::uint32_t high, std::uint32_t way) {
    if (high - low == 1) return;
    const std::uint32_t middle = (low + high) / 2;
    set.upper_is_next[{low, high}] = way < middle;
    way < middle ? point_away(set, low, middle, way) : point_away(set, middle, high, way);
  }
  static std::uint32_t follow(Set& set, std::uint32_t low, std::uint32_t high) {
    if (high - low == 1) return low;
    const std::uint32_t middle = (low + high) / 2;
    return set.upper_is_next[{low, high}] ? follow(set, middle, high) : follow(set, low, middle);
  }

  Policy policy_;
  std::map<std::uint64_t, Set> sets_;
  std::vector<std::uint64_t> stack_;
};

class ReferenceCache {
 public:
  explicit ReferenceCache(const CacheSpec& spec) : spec_(spec) {
    for (const LevelSpec& level : spec.levels) levels.emplace_back(level, spec.policy);
  }

  Outcome access(std::uint64_t address, std::uint32_t size, bool write) {
    const bool brings = !write || spec_.write_allocate;
    const Outcome outcome = request(0, address, brings);
    if (ReferenceLevel::Line* const line = levels[0].find(address)) {
      for (std::uint32_t i = 0; i < size; ++i) bytes_used += line->used.insert(address + i).second;
    }
    lines_fetched += outcome.fetched() ? 1 : 0;
    if (write) put(spec_.write_through ? levels.size() : 0, address);
    cycles +=
        outcome.level < levels.size() ? levels[outcome.level].spec.latency : spec_.memory_latency;
    return outcome;
  }

  std::vector<ReferenceLevel> levels;
  std::uint64_t bytes_used = 0;
  std::uint64_t cycles = 0;
  std::uint64_t lines_fetched = 0;
  std::uint64_t memory_writes = 0;

 private:
  // A level asks the one below before it makes room, except that the levels below the first make
  // room on the way down.
  Outcome request(std::size_t depth, std::uint64_t address, bool brings) {
    Outcome outcome{.level = static_cast<std::uint8_t>(depth)};
    if (depth == levels.size()) return outcome;
    ReferenceLevel& level = levels[depth];
    ++level.counts.accesses;
    const MissClass why = level.classify(address, brings || level.find(address) != nullptr);
    if (level.use(address) != nullptr) return outcome;
    ++level.counts.misses;
    ++level.counts.classes[static_cast<std::size_t>(why)];
    if (brings && depth > 0) make_room(depth, address, outcome);
    outcome.level = request(depth + 1, address, brings).level;
    outcome.bypassed = !brings;
    if (brings && depth == 0) make_room(depth, address, outcome);
    outcome.miss_class = why;
    return outcome;
  }

  void make_room(std::size_t depth, std::uint64_t address, Outcome& outcome) {
    const auto victim = levels[depth].fill(address);
    if (!victim) return;
    outcome.evicted = victim->number;
    outcome.wrote_back = victim->dirty;
    if (!victim->dirty) return;
    ++levels[depth].counts.write_backs;
    put(depth + 1, victim->number * levels[depth].spec.line);
  }

  // A change lands in the first level from `depth` on that holds its line, or else in memory.
  void put(std::size_t depth, std::uint64_t address) {
    for (; depth < levels.size(); ++depth) {
      if (auto* copy = levels[depth].find(address)) {
        copy->dirty = true;
        return;
      }
    }
    ++memory_writes;
  }

  CacheSpec spec_;
};

}  // namespace cachewalk
