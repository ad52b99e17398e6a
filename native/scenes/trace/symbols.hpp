// What the traced binary's debug information says: the line of each instruction, the calls that
// were inlined there, and where the globals lie. Addresses are as linked.
//
// It is the table of `#cachewalk symbols`, to which web/trace/prepare.ts adds a row
// `own FILE NAME [TEXT]` for each of the user's own files, and then the row `log`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/table.hpp"

namespace cachewalk::trace_scene {

// Files, functions and frames are numbered from 1, and 0 is none.
struct Symbols {
  struct Segment {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool is_code = false;
  };
  struct File {
    std::string name;  // empty unless it is the user's own
    std::string text;
  };
  struct Place {
    std::uint32_t frame = 0;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };
  struct Frame {
    std::uint32_t function = 0;
    Place call;  // in no frame, unless the function was inlined
  };
  // It holds until the next.
  struct Code {
    std::uint64_t address = 0;
    Place place;

    [[nodiscard]] bool is_gap() const { return place.frame == 0 && place.file == 0; }
  };
  struct Global {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string name;
    std::string type;
  };

  // Reads some more rows. False once it has met `log`.
  bool read_on(TableReader& row);

  [[nodiscard]] const Segment* segment_at(std::uint64_t address) const;
  // The number of rows of `code` that begin at or before the address.
  [[nodiscard]] std::size_t rows_up_to(std::uint64_t address) const;
  [[nodiscard]] const Global* global_at(std::uint64_t address) const;

  std::string name;
  bool movable = false;
  std::uint64_t entry = 0;
  std::uint64_t begin = ~std::uint64_t{0};  // these two enclose the segments
  std::uint64_t end = 0;
  std::vector<Segment> segments;
  std::vector<File> files = std::vector<File>(1);
  std::vector<std::string> functions = std::vector<std::string>(1);
  std::vector<Frame> frames = std::vector<Frame>(1);
  std::vector<Code> code;
  std::vector<Global> globals;
};

}  // namespace cachewalk::trace_scene
