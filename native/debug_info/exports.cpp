// The C boundary of the module; web/program/debug-info.ts is the other side. An instance reads one
// binary.
#include <emscripten/emscripten.h>

#include <string>
#include <utility>
#include <vector>

#include "debug_info/program_rows.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

using namespace cachewalk;
using namespace cachewalk::debug_info;

namespace {

std::string input;
std::string reply;

void read_program(std::size_t size, bool with_library) {
  std::vector<std::string> own;
  for (const std::string_view path : split(std::string_view(input).substr(size), '\0')) {
    if (!path.empty()) own.emplace_back(path);
  }
  SourceFiles files(std::move(own), with_library);
  const Dwarf dwarf(wasm_sections({reinterpret_cast<const std::uint8_t*>(input.data()), size}));
  const std::string rows = program_rows(dwarf, files);
  for (const std::string& path : files.paths()) reply.append(path).push_back('\0');
  reply += rows;
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE char* cw_input(std::size_t size) {
  input.resize(size);
  return input.data();
}

// The input is a module of `size` bytes, and then the paths of the user's files. The reply is the
// paths of the listed files and then the rows, or on failure the cause. Each path ends in a zero.
EMSCRIPTEN_KEEPALIVE bool cw_read_program(std::size_t size, bool with_library) {
  // The instance is thrown away whole, so libdwarf need not keep track of what it allocates.
  dwarf_set_de_alloc_flag(0);
  const auto failure = attempt([&] { read_program(size, with_library); });
  if (failure) reply = failure->message;
  return !failure;
}

EMSCRIPTEN_KEEPALIVE const char* cw_reply() { return reply.data(); }
EMSCRIPTEN_KEEPALIVE std::size_t cw_reply_size() { return reply.size(); }
}
