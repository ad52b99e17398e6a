#include "scenes/trace/standings.hpp"

#include <algorithm>
#include <tuple>

#include "engine/json.hpp"
#include "memory/tracer.hpp"

namespace cachewalk::trace_scene {
namespace {

// Accounts of one kind that have accesses: most misses first, then most accesses.
std::vector<std::uint32_t> ranked(const Binary& binary, std::span<const Counts> counts,
                                  Account::Kind kind) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t account = 1; account < counts.size(); ++account) {
    if (binary.accounts[account].kind == kind && counts[account].accesses > 0) {
      order.push_back(account);
    }
  }
  const auto ahead = [&](std::uint32_t a, std::uint32_t b) {
    return std::tuple(counts[a].misses, counts[a].accesses, b) >
           std::tuple(counts[b].misses, counts[b].accesses, a);
  };
  std::ranges::sort(order, ahead);
  return order;
}

}  // namespace

std::string profile_json(const Binary& binary, std::span<const Counts> counts) {
  Json json;
  const auto end_with_counts = [&](std::uint32_t account) {
    json.field("accesses", counts[account].accesses).field("misses", counts[account].misses).end();
  };
  json.object().key("lines").array();
  for (const std::uint32_t account : ranked(binary, counts, Account::Kind::line)) {
    json.object().field("file", binary.file_of(account).name);
    json.field("line", binary.accounts[account].line);
    end_with_counts(account);
  }
  json.end().key("functions").array();
  for (const std::uint32_t account : ranked(binary, counts, Account::Kind::function)) {
    json.object().field("name", binary.name_of(account));
    end_with_counts(account);
  }
  json.end().key("objects").array();
  for (const std::uint32_t account : ranked(binary, counts, Account::Kind::variable)) {
    json.object().field("name", binary.name_of(account));
    json.field("type", binary.global_of(account).type);
    json.field("bytesFetched",
               std::uint64_t{counts[account].fetches} * tracer->state.cache.line_size());
    json.field("bytesUsed", counts[account].bytes_used)
        .key("parts")
        .raw("[]")
        .key("fields")
        .raw("[]");
    end_with_counts(account);
  }
  return json.end().end().text();
}

Standings::Standings(const Binary& binary, std::span<const Counts> counts)
    : totals(counts.begin(), counts.end()),
      lines(ranked(binary, counts, Account::Kind::line)),
      functions(ranked(binary, counts, Account::Kind::function)),
      variables(ranked(binary, counts, Account::Kind::variable)) {
  for (const std::uint32_t line : lines) misses_in_lines += totals[line].misses;
}

}  // namespace cachewalk::trace_scene
