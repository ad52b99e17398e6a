// The C boundary of the module; web/binary/reader-module.ts is the other side. An instance makes
// one table. Each call that returns a bool leaves the cause of its failure as the reply.
#include <emscripten/emscripten.h>

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "debug_info/class_table.hpp"
#include "debug_info/host.hpp"
#include "debug_info/program_rows.hpp"
#include "debug_info/symbol_table.hpp"
#include "engine/table.hpp"
#include "memory/failure.hpp"
#include "memory/growth.hpp"

using namespace cachewalk;
using namespace cachewalk::debug_info;

namespace {

constexpr std::size_t batch_entries = 100'000;

std::span<std::uint8_t> input;
std::string reply;
ClassTable classes;
std::string machine_row;

bool answer(const std::function<void()>& body) {
  const auto failure = attempt(body);
  if (failure) reply = failure->message;
  return !failure;
}

void read_program(std::size_t size, bool with_library) {
  std::vector<std::string> own;
  const std::string_view paths(reinterpret_cast<const char*>(&input[size]), input.size() - size);
  for (const std::string_view path : split(paths, '\0')) {
    if (!path.empty()) own.emplace_back(path);
  }
  SourceFiles files(std::move(own), with_library);
  Dwarf dwarf(wasm_sections(input.first(size)));
  dwarf.next_batch(SIZE_MAX);
  const std::string rows = program_rows(dwarf, files);
  for (const std::string& path : files.paths()) reply.append(path).push_back('\0');
  reply += rows;
}

// Those objects of the input that have debug information. The reader's side knows a refusal for
// the lack of it by its first word.
std::deque<Sections> described_objects() {
  std::deque<Sections> all = sections_of(input);
  const std::string remedy = all.empty() ? "" : all.front().remedy;
  std::erase_if(all, [](const Sections& each) { return each.named(".debug_info").empty(); });
  if (all.empty()) fail(cat("none ", remedy));
  return all;
}

bool is_skeleton(const Unit& unit) {
  return unit.root->has(DW_AT_dwo_name) || unit.root->has(DW_AT_GNU_dwo_name);
}

template <class Table>
void add_to(Table& table, std::deque<Sections> objects, Dwarf::Detail detail) {
  const auto count = static_cast<double>(objects.size());
  for (double done = 0; !objects.empty(); objects.pop_front(), ++done) {
    for (Dwarf dwarf(std::move(objects.front()), detail); dwarf.next_batch(batch_entries);) {
      if (std::ranges::all_of(dwarf.units(), is_skeleton)) {
        fail("none -gsplit-dwarf has left it in .dwo files. Build without that option.");
      }
      table.add(dwarf);
      host_progress((done + dwarf.share_read()) / count);
    }
  }
}

void add_classes() {
  std::deque<Sections> objects = described_objects();
  for (const Sections& each : objects) {
    const std::string row = cat("machine\t", each.machine, "\t", each.address_size, "\n");
    if (!machine_row.empty() && row != machine_row) {
      fail(cat("it is for ", each.machine, ", and what came before it for ",
               split(machine_row, '\t')[1]));
    }
    machine_row = row;
  }
  add_to(classes, std::move(objects), Dwarf::Detail::types);
}

void read_symbols() {
  std::deque<Sections> objects = described_objects();
  const Sections& binary = objects.front();
  if (binary.form == Sections::Form::object) {
    fail("a trace needs the linked ELF executable that made it");
  }
  write_row(reply, {binary.form == Sections::Form::fixed ? "fixed" : "movable", binary.entry});
  for (const auto& [from, to, is_code] : binary.segments) {
    write_row(reply, {"segment", from, to, is_code ? "code" : "data"});
  }
  SymbolTable symbols;
  add_to(symbols, std::move(objects), Dwarf::Detail::everything);
  reply += symbols.rows();
}

}  // namespace

extern "C" {

// Room for the next file, in place of the last. Null if there is none.
EMSCRIPTEN_KEEPALIVE void* cw_input(std::size_t size) {
  grow_in_steps_of(16 << 20);
  std::free(input.data());
  input = {static_cast<std::uint8_t*>(std::malloc(size)), size};
  return input.data();
}

// The input is a module of `size` bytes, and then the paths of the user's files. The reply is the
// paths of the listed files and then the rows. Each path ends in a zero.
EMSCRIPTEN_KEEPALIVE bool cw_read_program(std::size_t size, bool with_library) {
  return answer([&] { read_program(size, with_library); });
}

// Call it for each file, and then ask for the rows of them all.
EMSCRIPTEN_KEEPALIVE bool cw_add_classes() { return answer(add_classes); }
EMSCRIPTEN_KEEPALIVE bool cw_class_rows() {
  return answer([] { reply = machine_row + classes.rows(); });
}

// The reply begins with the last cells of the row `binary`.
EMSCRIPTEN_KEEPALIVE bool cw_read_symbols() { return answer(read_symbols); }

EMSCRIPTEN_KEEPALIVE const char* cw_reply() { return reply.data(); }
EMSCRIPTEN_KEEPALIVE std::size_t cw_reply_size() { return reply.size(); }
}
