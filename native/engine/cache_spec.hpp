// Reads a scenario's `cache`: levels as size,ways,line[,cycles] or s=5,E=1,b=5 between slashes, or
// a preset's name; then options, each after a "+" or a space. docs/cache.md is the reference.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "memory/cache.hpp"

namespace cachewalk {

struct CachePreset {
  const char* name;
  const char* title;
  const char* spec;
};

std::span<const CachePreset> cache_presets();
CacheSpec parse_cache_spec(std::string_view text);
// "512 B, 2 ways, 64 B lines"
std::string level_summary(const LevelSpec& level);
const char* policy_name(Policy policy);

}  // namespace cachewalk
