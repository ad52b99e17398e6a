// What an author points at in one step: the bytes in focus, and the notes on bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cachewalk {

// The bytes that a path such as `buckets[3].key` names.
struct Target {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

struct Pointing {
  struct Note {
    Target target;
    std::string text;
  };

  std::vector<Target> focus;  // all else is dimmed, unless this is empty
  std::vector<Note> notes;
};

}  // namespace cachewalk
