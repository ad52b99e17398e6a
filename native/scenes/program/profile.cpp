// The snapshot's `profile`: the ledger's counts by line, and by variable with its parts and fields.
#include <algorithm>

#include "objects/part_names.hpp"
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

struct Entry {
  std::string name;
  std::uint32_t key = 0;  // tells entries of one name apart
  Counts counts;
  const char* type = "";
  std::vector<Entry> parts;
  std::vector<Entry> fields;
};

Entry& add_to(std::vector<Entry>& entries, const std::string& name, const Counts& counts,
              std::uint32_t key = 0) {
  auto found = std::ranges::find_if(
      entries, [&](const Entry& entry) { return entry.key == key && entry.name == name; });
  if (found == entries.end()) found = entries.insert(found, {name, key});
  found->counts += counts;
  return *found;
}

// Most misses first, then most accesses, and else as they came.
std::vector<const Entry*> ranked(const std::vector<Entry>& entries) {
  std::vector<const Entry*> order;
  for (const Entry& entry : entries) {
    const auto place = std::ranges::partition_point(order, [&](const Entry* other) {
      return std::pair(other->counts.misses, other->counts.accesses) >=
             std::pair(entry.counts.misses, entry.counts.accesses);
    });
    order.insert(place, &entry);
  }
  return order;
}

void write_counts(Json& json, const Entry& entry) {
  json.field("accesses", entry.counts.accesses).field("misses", entry.counts.misses);
}

void write_entry(Json& json, const Entry& entry) {
  write_counts(json.object().field("name", entry.name), entry);
  json.field("bytesFetched", entry.counts.fetches * tracer->state.cache.line_size());
  json.field("bytesUsed", entry.counts.bytes_used);
}

void write_entries(Json& json, const char* name, const std::vector<Entry>& entries) {
  json.key(name).array();
  for (const Entry* const entry : ranked(entries)) {
    write_entry(json, *entry);
    json.end();
  }
  json.end();
}

std::string part_of(const Account& account, const Type* owner) {
  if (!account.is_heap) return "itself";
  if (account.type == nullptr) return "bytes";
  const std::string name = part_name(*account.type, owner);
  return name.empty() ? account.type->name : name;
}

std::vector<Entry> objects_of(const Process& process) {
  const Ledger& ledger = process.ledger();
  std::vector<Entry> objects;
  for (const Account& account : ledger.accounts()) {
    const Counts total = ledger.total_of(account);
    if (total.accesses == 0) continue;
    const Type* const owner = process.program().declarations[account.owner].type;
    Entry& object = add_to(objects, process.name_of(account), total, account.owner);
    if (const Type* const type = owner != nullptr ? owner : account.type) object.type = type->name;
    add_to(object.parts, part_of(account, owner), total);
    if (account.fields == nullptr) continue;
    const Counts* counts = &ledger.counts()[account.first_field];
    for (const std::string& name : account.fields->names()) {
      if (counts->accesses > 0) add_to(object.fields, name, *counts);
      ++counts;
    }
    const Counts& whole = ledger.counts()[account.whole];
    const char* const held = account.type->innermost().name;
    if (whole.accesses > 0) add_to(object.fields, cat(held, " as a whole"), whole);
  }
  return objects;
}

}  // namespace

std::string profile_json(const Process& process) {
  std::vector<Entry> lines;
  for (std::uint32_t line = 1; line < process.program().lines.size(); ++line) {
    const Counts& counts = process.ledger().lines()[line];
    if (counts.accesses > 0) lines.push_back({"", line, counts});
  }
  Json json;
  json.object().key("lines").array();
  for (const Entry* const entry : ranked(lines)) {
    const auto [file, number] = process.program().lines[entry->key];
    write_counts(json.object().field("file", file->name).field("line", number), *entry);
    json.end();
  }
  json.end().key("objects").array();
  const std::vector<Entry> objects = objects_of(process);
  for (const Entry* const object : ranked(objects)) {
    write_entry(json, *object);
    json.field("type", object->type);
    write_entries(json, "parts", object->parts);
    write_entries(json, "fields", object->fields);
    json.end();
  }
  return json.end().end().text();
}

}  // namespace cachewalk::program_scene
