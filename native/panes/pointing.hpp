// What an author points at in one step: the bytes in focus, and the notes on bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

// The bytes that a path such as `buckets[3].key` names.
using Target = ByteRange;

struct Pointing {
  struct Note {
    Target target;
    std::string text;
    bool continues = false;  // it is a further part of the note before it, and has no label
  };

  std::vector<Target> focus;  // all else is dimmed, unless this is empty
  std::vector<Note> notes;
};

}  // namespace cachewalk
