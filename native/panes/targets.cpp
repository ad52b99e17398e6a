#include "panes/targets.hpp"

#include <algorithm>
#include <optional>

#include "engine/hex_digits.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

// A scene may name each element. In a longer block, the first and the last speak for all.
constexpr std::uint64_t most_named_elements = 512;
constexpr std::size_t most_suggestions = 24;

bool take(std::string_view& text, std::string_view start) {
  const bool there = text.starts_with(start);
  if (there) text.remove_prefix(start.size());
  return there;
}

// Takes a whole name off the front of `rest`.
bool take_name(std::string_view& rest, std::string_view name) {
  std::string_view after = rest;
  if (name.empty() || !take(after, name)) return false;
  if (!after.empty() && after.find_first_of("[.@") != 0) return false;
  rest = after;
  return true;
}

struct Indices {
  std::uint64_t first = 0;
  std::uint64_t last = ~std::uint64_t{0};
};

// Takes "[3]", "[2..5]", "[2..]" or "[..5]" off the front of `rest`.
std::optional<Indices> take_indices(std::string_view& rest) {
  const std::size_t close = rest.find(']');
  if (!rest.starts_with('[') || close == std::string_view::npos || close == 1) return std::nullopt;
  const std::string_view inside = rest.substr(1, close - 1);
  const std::size_t dots = inside.find("..");
  const auto read = [](std::string_view text, std::uint64_t& index) {
    const std::int64_t number = parse_integer(text).value_or(-1);
    if (number >= 0) index = static_cast<std::uint64_t>(number);
    return number >= 0 || text.empty();
  };
  Indices indices;
  const std::string_view last = dots == std::string_view::npos ? inside : inside.substr(dots + 2);
  if (!read(inside.substr(0, dots), indices.first) || !read(last, indices.last)) return {};
  rest.remove_prefix(close + 1);
  return indices;
}

// Follows one path through regions, and remembers what could have stood where it went wrong.
class PathSearch {
 public:
  // Without a map, elements are as they were allocated.
  PathSearch(const MemoryMap* map, std::string_view path) : map_(map), path_(path) {}

  void search_all() {
    std::string_view rest = path_;
    Target bytes;
    if (!rest.starts_with("0x") || !take_hex(rest, bytes.address)) {
      for (const Region& region : map_->regions()) search(region);
    } else if (rest.empty()) {
      const Cell cell = map_->locate(bytes.address);
      const bool is_field = cell.kind == Cell::Kind::field;
      add(is_field ? cell.address : bytes.address, is_field ? cell.size : 1);
    } else if (std::uint64_t last = 0; take(rest, "..") && take_hex(rest, last) && rest.empty()) {
      if (last >= bytes.address && last + 1 != 0) add(bytes.address, last - bytes.address + 1);
    }
  }

  void search(const Region& region) {
    if (region.type == nullptr || region.type->size == 0 || region.size == 0) return;
    const std::uint64_t last = (region.size - 1) / region.type->size;
    if (last >= most_named_elements &&
        std::string_view(element(region, 0).name) == element(region, last).name) {
      return select(region, 0, last);
    }
    for (std::uint64_t i = 0; i <= last; ++i) select(region, i, i);
  }

  [[noreturn]] void fail_with_suggestions() const {
    const std::vector<std::string_view> paths(suggestions_.begin(), suggestions_.end());
    fail_unknown("target", path_, paths);
  }

  std::vector<Target> found;

 private:
  [[nodiscard]] Element element(const Region& region, std::uint64_t index) const {
    if (map_ != nullptr) return map_->element_of(region, index);
    return {.address = region.address + index * region.type->size,
            .name = region.name,
            .alone = region.size <= region.type->size,
            .type = region.type};
  }

  void add(std::uint64_t address, std::uint64_t size) {
    if (!found.empty() && found.back().end() == address) {
      found.back().size += size;
    } else if (size > 0) {
      found.push_back({address, size});
    }
  }

  // `part` could have stood in the path where `rest` begins. Only the furthest such place counts.
  void suggest(std::string_view rest, std::string_view part) {
    const std::size_t read = path_.size() - rest.size();
    if (read < furthest_ || !found.empty() || part.empty()) return;
    if (read > furthest_) suggestions_.clear();
    furthest_ = read;
    if (suggestions_.size() == most_suggestions) return;
    std::string path = cat(path_.substr(0, read), part);
    if (std::ranges::count(suggestions_, path) == 0) suggestions_.push_back(std::move(path));
  }

  // The elements from `first` to `last` have one name.
  void select(const Region& region, std::uint64_t first, std::uint64_t last) {
    const Element named = element(region, first);
    std::string_view rest = path_;
    if (!take_name(rest, named.name)) return suggest(rest, named.name);
    if (std::string_view after = rest; take(after, "@")) {
      std::uint64_t start = 0;
      if (!take_hex(after, start) || start != region.address) {
        return suggest(rest, "@" + hex(region.address));
      }
      rest = after;
    }
    const std::uint32_t each = region.type->size;
    if (named.alone) {
      // An array that has only one element yet is written without its index.
      if (named.type->kind != TypeKind::array && rest.starts_with('[')) {
        std::string_view after = rest;
        if (take_indices(after).value_or(Indices{1}).first == 0) rest = after;
      }
      return descend(*named.type, {named.address, std::min<std::uint64_t>(each, region.size)},
                     rest);
    }
    const std::string_view before = rest;
    const Indices wanted = rest.empty() ? Indices{} : take_indices(rest).value_or(Indices{1, 0});
    first = std::max(first, wanted.first);
    last = std::min(last, wanted.last);
    if (first > last) return suggest(before, cat("[0..", (region.size - 1) / each, "]"));
    if (rest.empty()) return add(region.address + first * each, (last - first + 1) * each);
    for (std::uint64_t i = first; i <= last; ++i) {
      const Element one = element(region, i);
      descend(*one.type, {one.address, each}, rest);
    }
  }

  void descend(const Type& type, Target bytes, std::string_view rest) {
    if (rest.empty()) return add(bytes.address, bytes.size);
    if (type.kind == TypeKind::array && type.element->size > 0 && type.size > 0) {
      const std::uint32_t each = type.element->size;
      const std::uint64_t last = type.size / each - 1;
      std::string_view after = rest;
      const Indices wanted = take_indices(after).value_or(Indices{1, 0});
      if (wanted.first > std::min(last, wanted.last)) suggest(rest, cat("[0..", last, "]"));
      for (std::uint64_t i = wanted.first; i <= std::min(last, wanted.last); ++i) {
        descend(*type.element, {bytes.address + i * each, each}, after);
      }
    }
    for (const Field& field : type.fields) {
      std::string_view after = rest;
      // A field without a name, such as a base class, is part of the one around it.
      if (*field.name == '\0' || (take(after, ".") && take_name(after, field.name))) {
        descend(*field.type, {bytes.address + field.offset, field.size()}, after);
      } else if (found.empty()) {
        suggest(rest, cat(".", field.name));
      }
    }
  }

  const MemoryMap* map_;
  std::string_view path_;
  std::size_t furthest_ = 0;
  std::vector<std::string> suggestions_;
};

}  // namespace

std::vector<Target> resolve_target(const Scene& scene, const MemoryMap& map,
                                   std::string_view path) {
  if (std::vector<Target> own = scene.targets_of(path); !own.empty()) return own;
  PathSearch search(&map, path);
  search.search_all();
  return std::move(search.found);
}

bool is_target_in(const Region& region, std::string_view path) {
  PathSearch search(nullptr, path);
  search.search(region);
  return !search.found.empty();
}

void Scene::check_target(std::string_view path, const Description& description) const {
  if (!targets_of(path).empty()) return;
  const MemoryMap map(*this, description);
  PathSearch search(&map, path);
  search.search_all();
  if (search.found.empty() && !may_have(path)) search.fail_with_suggestions();
}

std::string target_path(const Run& run, Target bytes) {
  const MemoryMap map(scene_of(run), run.description());
  const auto is_exact = [&](const std::string& path) {
    const std::vector<Target> found = resolve_target(scene_of(run), map, path);
    return found.size() == 1 && found[0].address == bytes.address && found[0].size == bytes.size;
  };
  const Cell cell = map.locate(bytes.address);
  if (const Element& element = cell.element; element.type != nullptr) {
    const std::string_view name = element.name;
    const std::uint64_t each = element.allocated->size;
    const std::string block = "@" + hex(element.address - element.index * each);
    const std::string range =
        cat(name, "[", element.index, "..", element.index + (bytes.size - 1) / each, "]");
    for (std::string path : {MemoryMap::path(cell, bytes.size), range}) {
      if (is_exact(path) || is_exact(path.insert(name.size(), block))) return path;
    }
  }
  return cat(hex(bytes.address), "..", hex(bytes.end() - 1));
}

Pointing pointing_of(const Run& run) {
  const Scene& scene = scene_of(run);
  Pointing pointing;
  if (const std::vector<const Op*> held = run.pointing(); !held.empty()) {
    const MemoryMap map(scene, run.description());
    for (auto each = held.rbegin(); each != held.rend(); ++each) {
      const Op& op = **each;
      const bool is_note = op.is("note");
      bool continues = false;
      for (const std::string& path : std::span(op.args).first(is_note ? 1 : op.args.size())) {
        for (const Target target : resolve_target(scene, map, path)) {
          if (is_note) {
            pointing.notes.push_back({target, continues ? "" : note_text(op), continues});
          } else {
            pointing.focus.push_back(target);
          }
          continues = true;
        }
      }
    }
  }
  scene.add_pointing(pointing, run.step());
  return pointing;
}

std::vector<Target> merged(std::vector<Target> targets) {
  // A heap sort, since std::sort would add several kilobytes to every module.
  std::ranges::make_heap(targets, {}, &Target::address);
  std::ranges::sort_heap(targets, {}, &Target::address);
  std::vector<Target> apart;
  for (const Target target : targets) {
    if (apart.empty() || apart.back().end() < target.address) {
      apart.push_back(target);
    } else {
      apart.back().size = std::max(apart.back().end(), target.end()) - apart.back().address;
    }
  }
  return apart;
}

}  // namespace cachewalk
