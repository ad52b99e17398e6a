#include "panes/reports.hpp"

#include <algorithm>

#include "engine/cache_spec.hpp"
#include "engine/table.hpp"
#include "memory/breath.hpp"
#include "panes/panes.hpp"
#include "panes/targets.hpp"

namespace cachewalk {
namespace {

std::string cache_json(const Cache& cache) {
  Json json;
  json.object().key("levels").array();
  for (const CacheLevel& level : cache.levels()) {
    const LevelCounts& counts = level.counts;
    json.object().field("accesses", counts.accesses).field("hits", counts.hits());
    json.field("misses", counts.misses).field("evictions", counts.evictions);
    json.field("compulsory", counts.of(MissClass::compulsory));
    json.field("capacity", counts.of(MissClass::capacity));
    json.field("conflict", counts.of(MissClass::conflict));
    json.field("writeBacks", counts.write_backs).end();
  }
  json.end().field("bytesFetched", cache.bytes_fetched()).field("bytesUsed", cache.bytes_used());
  json.field("lineSize", cache.line_size()).field("prefetches", cache.prefetches());
  json.field("memoryWrites", cache.memory_writes());
  return json.field("cycles", cache.cycles()).end().text();
}

// Until a step has marked a line, the place is line 0 of the scene's main file.
void write_source(Json& json, const Run& run) {
  std::string_view file = run.mark().file;
  if (file.empty()) {
    const char* const own = scene_of(run).source();
    file = own != nullptr ? own : run.description().source;
  }
  // Compilers differ in how much of the path they keep.
  if (const std::size_t root = file.rfind("/native/"); root != std::string_view::npos) {
    file.remove_prefix(root + 1);
  }
  json.key("source").object().field("file", file);
  json.field("line", run.mark().line).end();
}

std::string activity(const Run& run, std::uint64_t address, std::uint64_t size) {
  bool read = false;
  bool written = false;
  bool missed = false;
  for (const Access& access : run.step().accesses) {
    if (access.address >= address + size || address >= access.address + access.size) continue;
    (access.write ? written : read) = true;
    missed |= !access.outcome.hit();
  }
  if (!read && !written) return {};
  return cat(read ? "read" : "", read && written ? " and " : "", written ? "written" : "",
             " at this step, a ", missed ? "miss" : "hit");
}

void write_sets(std::string& table, const Run& run, std::uint64_t focus) {
  const CacheLevel& level = run.cache().first();
  const LevelSpec& spec = level.spec();
  const std::uint32_t count = std::min(spec.sets(), most_ways / spec.ways);
  const std::uint32_t home = level.set_of(level.line_of(focus));
  const std::uint32_t first = std::min(home - home % count, spec.sets() - count);
  write_row(table, {"cache", cat(level_summary(spec), ", ", policy_name(run.cache_spec().policy)),
                    spec.ways, spec.line, first});
  for (std::uint32_t set = first; set < first + count; ++set) {
    for (const Way& way : level.set(set)) {
      write_row(table,
                {"way", way.valid() ? hex(way.line * spec.line) : "", way.bytes_used(), way.dirty});
    }
  }
}

void write_bytes(std::string& table, const MemoryMap& map, std::uint64_t begin,
                 std::uint32_t size) {
  for (std::uint32_t done = 0; done < size;) {
    const std::uint64_t at = begin + done;
    const Cell cell = map.locate(at);
    const auto part = static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(cell.end() - at, 1, std::min(size - done, 8U)));
    std::string bytes;
    for (std::uint64_t byte = at - cell.address; bytes.size() < std::size_t{part} * 3; ++byte) {
      bytes += cell.bytes == nullptr ? "?? " : bare_hex(cell.bytes[byte], 2) + " ";
    }
    write_row(table, {"cell", hex(at), part, static_cast<int>(map.role_of(cell).role), bytes,
                      MemoryMap::path(cell), map.value(cell)});
    done += part;
  }
}

void write_counters(std::string& table, const Run& run) {
  const Cache& cache = run.cache();
  const auto counter = [&table](const std::string& name, const std::string& value) {
    write_row(table, {"counter", name, value});
  };
  for (const Metric& metric : scene_of(run).metrics()) counter(metric.name, cat(metric.value));
  int depth = 0;
  for (const CacheLevel& level : cache.levels()) {
    const std::string name = cat("L", ++depth, " ");
    counter(name + "hits", grouped(level.counts.hits()));
    counter(name + "misses", grouped(level.counts.misses));
    counter(name + "evictions", grouped(level.counts.evictions));
    counter(name + "write-backs", grouped(level.counts.write_backs));
  }
  counter("bytes fetched", grouped(cache.bytes_fetched()));
  counter("bytes used", grouped(cache.bytes_used()));
  counter("writes to RAM", grouped(cache.memory_writes()));
  counter("model cycles", grouped(cache.cycles()));
  counter("keyframes", cat(run.keyframes().count(), ", ", byte_size(run.keyframes().bytes())));
}

}  // namespace

std::string outline_json(const Run& run) {
  Json json;
  json.array();
  for (const PlannedOp& planned : run.plan().ops()) {
    json.object().field("number", planned.number).field("name", planned.op.name);
    json.field("text", planned.op.text).field("firstUnit", planned.first_unit);
    json.field("units", planned.units)
        .field("walks", planned.form != nullptr && planned.form->walks);
    if (planned.op.is("mark")) json.field("mark", planned.op.word(0));
    if (planned.op.points()) {
      json.key("strayTargets").object();
      for (const auto& [unit, path, message] : run.stray_targets()) {
        if (unit == planned.first_unit) json.field(path, message);
      }
      json.end();
    }
    if (run.examples().owns(planned.op)) json.field("ofExample", true);
    json.end();
  }
  return json.end().text();
}

std::string chapters_json(const Run& run) {
  Json json;
  json.array();
  for (const auto& [name, start, end] : run.subject().chapters()) {
    json.object().field("name", name).field("start", start).field("end", end).end();
  }
  return json.end().text();
}

std::string moment_json(const Run& run) {
  Json json;
  json.object().field("step", run.position()).field("event", run.step().event.name);
  json.field("depth", tracer->state.depth);
  json.field("caption", run.caption()).key("cache").raw(cache_json(run.cache()));
  write_source(json, run);
  json.key("metrics").object();
  for (const Metric& metric : scene_of(run).metrics()) json.field(metric.name, metric.value);
  json.end().key("params").object();
  const Params params = run.params();
  for (const Param& param : run.description().params) {
    json.field(param.name, params.text(param.name));
  }
  json.end();
  if (const auto chief = scene_of(run).chief_access(run.step())) {
    json.key("access")
        .object()
        .field("address", cat(chief->address))
        .field("size", chief->size)
        .field("set", run.cache().first().set_of(run.cache().first().line_of(chief->address)))
        .end();
  }
  if (const Listing listing = scene_of(run).listing(); !listing.text.empty()) {
    json.key("listing").object().field("title", listing.title).field("text", listing.text).end();
  }
  json.key("pointing").array();
  for (const Op* const op : run.pointing()) json.value(op->text);
  json.end().key("notes").array();
  for (const Pointing::Note& note : pointing_of(run).notes) {
    if (!note.continues) json.value(note.text);
  }
  return json.end().field("keyframeBytes", run.keyframes().bytes()).end().text();
}

std::string state_json(const Run& run) {
  Json json;
  scene_of(run).state(json.object());
  return json.end().take();
}

// A state can have tens of megabytes, so it is hashed in pieces and wrapped where it lies.
std::string hashed_state_json(const Run& run) {
  constexpr std::size_t piece = 1 << 20;
  std::string state = state_json(run);
  std::uint64_t hash = hash_text("");
  for (std::size_t at = 0; at < state.size(); at += piece) {
    hash = hash_more(hash, std::string_view(state).substr(at, piece));
    take_breath(false);
  }
  hash = hash_more(hash, cache_json(run.cache()));
  state.insert(0, cat(R"({"hash":")", bare_hex(hash, 16), R"(","state":)")).push_back('}');
  return state;
}

std::string place_json(const Run& run, std::uint64_t address, std::uint64_t size) {
  const MemoryMap map(scene_of(run), run.description());
  const CacheLevel& level = run.cache().first();
  const Way* const way = level.find(level.line_of(address));
  const bool is_line = size == level.spec().line && address % size == 0;
  const Cell cell = map.locate(address);
  const bool one_cell = address + size <= cell.end();
  Json json;
  json.object().field("isLine", is_line).field("cached", way != nullptr);
  if (is_line && !one_cell) {
    std::string text = cat("line of set ", level.set_of(level.line_of(address)));
    if (way != nullptr) {
      text += cat(", ", way->bytes_used(), " of ", size, " B used", way->dirty ? ", changed" : "",
                  way->prefetched ? ", prefetched" : "");
    }
    json.field("path", text).field("value", "");
  } else {
    json.field("path", MemoryMap::path(cell, size));
    json.field("value", one_cell ? map.value(cell) : "");
  }
  return json.field("activity", activity(run, address, size)).end().text();
}

std::string inspection_table(const Run& run, const View& view) {
  const MemoryMap map(scene_of(run), run.description());
  const std::uint64_t focus = focus_address(run, map, Canvas(view));
  const std::uint32_t window = std::max(run.cache().line_size(), 64U);
  std::string table;
  write_row(table, {"focus", hex(focus)});
  write_sets(table, run, focus);
  write_bytes(table, map, focus - focus % window, window);
  write_counters(table, run);
  const Params params = run.params();
  for (const Param& param : run.description().params) {
    std::string choices;
    for (const std::string_view choice : param.choices) choices += cat(choice, "|");
    write_row(table, {"param", param.name, static_cast<int>(param.kind), params.text(param.name),
                      exact(param.low), exact(param.high), choices, param.is_live, param.help});
  }
  return table;
}

}  // namespace cachewalk
