#include "engine/cache_spec.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/params.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk {
namespace {

constexpr std::array presets{
    CachePreset{"tiny", "512 B, 2 ways", "512,2,64"},
    CachePreset{"small", "4 KiB, 4 ways", "4K,4,64"},
    CachePreset{"l1", "32 KiB, 8 ways: a common first level", "32K,8,64"},
    // docs/cache.md says where these figures come from.
    CachePreset{"skylake", "Intel Core i7-6700 (Skylake)",
                "32K,8,64,4/256K,4,64,12/8M,16,64,42+memory=246"},
    CachePreset{"zen2", "AMD Ryzen 7 3800X (Zen 2)", "32K,8,64/512K,8,64/16M,16,64"},
    CachePreset{"m1", "Apple M1, a performance core", "128K,8,64,3/12M,12,128,18+memory=309"},
    CachePreset{"xenon", "Xbox 360 (Xenon): 128-byte lines", "32K,4,128/1M,8,128"},
};
constexpr std::array<std::uint32_t, 3> default_latencies{4, 14, 50};
constexpr double largest_level = 0x1p28;
constexpr std::uint32_t most_lines = 1 << 22;

std::uint32_t whole(const char* what, std::string_view text, double low, double high) {
  return static_cast<std::uint32_t>(number_within(what, trimmed(text), low, high, true));
}

std::uint32_t parse_size(std::string_view text) {
  text = trimmed(text);
  const std::size_t end = std::min(text.find_first_of("kmb"), text.size());
  const std::string_view unit = text.substr(end);
  const bool kilo = unit == "k" || unit == "kb" || unit == "kib";
  const bool mega = unit == "m" || unit == "mb" || unit == "mib";
  const std::optional<double> number = parse_number(trimmed(text.substr(0, end)));
  if (!number || (!kilo && !mega && !unit.empty() && unit != "b")) {
    fail(cat(quoted(text), " is not a size. Write it as 512, 32K or 2M"));
  }
  const double scale = kilo ? 0x1p10 : 1;
  return whole("the size in bytes", exact(*number * (mega ? 0x1p20 : scale)), 2, largest_level);
}

// "s=5,e=1,b=5", as the CS:APP cache lab has it, written as size,ways,line.
std::string from_bits(const std::vector<std::string_view>& parts) {
  std::array<std::string_view, 3> values;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string_view part = parts.size() == 3 ? trimmed(parts[i]) : "";
    if (!part.starts_with(std::array{"s=", "e=", "b="}[i])) fail("write s, E and b as s=5,E=1,b=5");
    values[i] = part.substr(2);
  }
  const std::uint64_t sets = 1U << whole("s", values[0], 0, 22);
  const std::uint32_t ways = whole("E", values[1], 1, most_ways);
  const std::uint32_t line = 1U << whole("b", values[2], 1, 8);
  return cat(sets * ways * line, ",", ways, ",", line);
}

// For three numbers that are no size,ways,line, and may have been meant as s,E,b.
std::string bits_advice(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 3) return {};
  const std::string meant =
      cat("s=", trimmed(parts[0]), ",E=", trimmed(parts[1]), ",b=", trimmed(parts[2]));
  if (attempt([&] { from_bits(split(lower_case(meant), ',')); })) return {};
  return cat(". For the cache lab's s, E and b, write ", meant);
}

LevelSpec parse_level(std::string_view text, std::size_t depth) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (text.find('=') != text.npos) return parse_level(from_bits(parts), depth);
  if (parts.size() != 3 && parts.size() != 4) fail("a level is size,ways,line, as in 32K,8,64");
  LevelSpec level{parse_size(parts[0]), whole("the number of ways", parts[1], 1, most_ways),
                  whole("the line size", parts[2], 2, largest_line), default_latencies[depth]};
  if (parts.size() == 4) level.latency = whole("the latency", parts[3], 1, 10'000);
  if (!std::has_single_bit(level.line)) {
    fail(cat("the line size must be a power of two, such as ", std::bit_ceil(level.line), ", not ",
             level.line));
  }
  if (const std::uint32_t set = level.ways * level.line; level.size % set != 0) {
    fail(cat("the size must be a multiple of ways × line (", set, "), such as ",
             (level.size / set + 1) * set, ", not ", level.size));
  }
  if (level.size / level.line > most_lines) fail("a level is limited to 4,194,304 lines");
  return level;
}

void apply_option(CacheSpec& spec, std::string_view option) {
  const std::vector<std::string_view> known{
      "lru",          "fifo",       "plru",          "random",         "prefetch",
      "unclassed",    "write-back", "write-through", "write-allocate", "no-write-allocate",
      "memory=CYCLES"};
  const auto index = std::ranges::find(known, option) - known.begin();
  if (index < 4) {
    spec.policy = static_cast<Policy>(index);
  } else if (option == "prefetch") {
    spec.prefetch = true;
  } else if (option == "unclassed") {
    spec.classify = false;
  } else if (option == "write-back" || option == "write-through") {
    spec.write_through = option == "write-through";
  } else if (option == "write-allocate" || option == "no-write-allocate") {
    spec.write_allocate = option == "write-allocate";
  } else if (option.starts_with("memory=")) {
    spec.memory_latency = whole("memory's latency", option.substr(7), 1, 10'000);
  } else {
    fail_unknown("option", option, known);
  }
}

// A link turns "+" into a space, so a space before a letter starts an option too.
std::string normalised(std::string_view text) {
  std::string out = lower_case(trimmed(text));
  for (std::size_t i = 1; i + 1 < out.size(); ++i) {
    if (out[i] == ' ' && out[i - 1] != ',' && out[i + 1] >= 'a' &&
        out.find(',', i) == std::string::npos)
      out[i] = '+';
  }
  return out;
}

CacheSpec parse(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '+');
  const std::string_view head = trimmed(parts.front());
  CacheSpec spec;
  if (head.empty() || (head.front() > '9' && head.substr(1, 1) != "=")) {
    std::vector<std::string_view> names;
    for (const CachePreset& preset : presets) {
      if (head == preset.name) spec = parse(normalised(preset.spec));
      names.emplace_back(preset.name);
    }
    if (spec.levels.empty()) fail_unknown("preset", head, names);
  } else {
    for (const std::string_view level : split(head, '/')) {
      if (spec.levels.size() == 3) fail("the model has at most three levels");
      const LevelSpec next = parse_level(level, spec.levels.size());
      if (!spec.levels.empty() && next.line < spec.levels.back().line) {
        fail("a level's lines cannot be smaller than those of the level before it");
      }
      spec.levels.push_back(next);
    }
  }
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (!trimmed(parts[i]).empty()) apply_option(spec, trimmed(parts[i]));
  }
  return spec;
}

}  // namespace

std::span<const CachePreset> cache_presets() { return presets; }

CacheSpec parse_cache_spec(std::string_view text) {
  CacheSpec spec;
  const auto failure = attempt([&] { spec = parse(normalised(text)); });
  if (failure) fail(cat("cache ", quoted(text), ": ", failure->message, bits_advice(text)));
  return spec;
}

std::string level_summary(const LevelSpec& level) {
  return cat(byte_size(level.size), ", ", counted(level.ways, "way"), ", ", level.line, " B lines");
}

const char* policy_name(Policy policy) {
  return std::array{"LRU", "FIFO", "pseudo-LRU", "random"}[static_cast<std::size_t>(policy)];
}

}  // namespace cachewalk
