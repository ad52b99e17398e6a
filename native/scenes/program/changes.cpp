#include "scenes/program/changes.hpp"

#include <algorithm>
#include <cstring>

#include "objects/containers.hpp"
#include "objects/part_names.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_changes = 12;
constexpr std::size_t most_frames_written = 8;
constexpr std::size_t most_stretches_read = 100'000;
// More fields or elements than this are spoken of together.
constexpr std::size_t most_parts = 2;

class ChangeFinder {
 public:
  ChangeFinder(const Terms& terms, bool entered, bool left)
      : terms_(terms),
        process_(terms.process),
        journal_(process_.journal()),
        entered_(entered),
        left_(left) {}

  Changes run() {
    for (const std::uint32_t depth : written_frames()) {
      for (const Variable& variable : process_.frame(depth).variables) add(variable, depth);
    }
    const std::vector<Variable> globals = process_.globals();
    for (const Variable& variable : globals) add(variable, 0);
    add_rest(globals);
    found_.has_more = found_.has_more || process_.deeds().is_long;
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_written(const Value& value) const {
    if (value.type == nullptr || value.address == 0 || value.bytes == nullptr) return false;
    if (value.bit_width == 0) return journal_.covers(value.address, value.type->size);
    // Its neighbours are written along with it.
    if (!journal_.covers(value.address, 1)) return false;
    const Value old = terms_.before.of(value);
    return old.bytes == nullptr || bits_of(old) != bits_of(value);
  }

  std::vector<std::uint32_t> written_frames() {
    const auto calls = process_.machine().shown_calls();
    std::vector<std::uint32_t> depths;
    for (const auto [begin, end] :
         journal_.stretches(machine::stack_top - machine::most_stack, machine::most_stack)) {
      for (const std::uint32_t address : {begin, end - 1}) {
        const auto inner = std::ranges::partition_point(
            calls, [&](const machine::ShownCall& call) { return call.top > address; });
        if (inner == calls.begin()) continue;
        const std::uint32_t last = inner == calls.end() ? process_.depth() : inner->depth_outside;
        for (std::uint32_t depth = inner[-1].depth_outside + 1; depth <= last; ++depth) {
          if (std::ranges::count(depths, depth) == 0) depths.push_back(depth);
        }
      }
      if (depths.size() > most_frames_written) {
        found_.has_more = true;
        break;
      }
    }
    return depths;
  }

  void add(const Variable& variable, std::uint32_t depth) {
    if (!is_written(variable.value)) return;
    const Declaration& declaration = process_.program().declarations[variable.declaration];
    const bool is_here = depth != 0 && depth == process_.depth();
    if (is_here && (left_ || (entered_ && declaration.is_parameter))) return;
    // A function whose first line makes a call is entered in the same step as that one.
    if (!is_here && declaration.is_parameter &&
        journal_.was_initialised(variable.value.address, variable.value.type->size)) {
      return;
    }
    const SourceLine line = declaration.line;
    const bool is_library = line.file != nullptr && line.file->is_library;
    const bool is_reserved = declaration.name.starts_with("__");
    if (declaration.name.empty() || (is_reserved && !(is_library && is_here))) {
      found_.has_hidden = true;
      return;
    }
    const SourceLine here = process_.line_at(process_.depth());
    const bool is_declared = (is_here || (depth == 0 && terms_.is_start_up())) &&
                             !declaration.is_parameter && line.file == here.file &&
                             line.number == here.number;
    if (is_reserved || is_reference(*variable.value.type)) {
      return keep({escaped(variable.name), variable.value, 0, is_declared});
    }
    declared_ = is_declared ? variable.value : Value{};
    walk(variable.value, 0);
    declared_ = {};
  }

  // What is neither a variable nor on the stack.
  void add_rest(const std::vector<Variable>& globals) {
    const machine::AddressSpace& memory = process_.machine().memory;
    const auto stretches = journal_.stretches(0, machine::stack_top - machine::most_stack);
    const machine::Allocation* last = nullptr;
    for (const auto [begin, end] :
         stretches.first(std::min(stretches.size(), most_stretches_read))) {
      const machine::Allocation* const block = memory.block_near(begin);
      if (block == nullptr) {
        const auto has_it = [at = begin](const Variable& each) { return holds(each.value, at); };
        found_.has_hidden = found_.has_hidden || std::ranges::none_of(globals, has_it);
      } else if (block->line == 0) {
        found_.has_hidden = true;
      } else if (block != last && !block->is_freed && !process_.deeds().made(block->serial)) {
        add(process_.block_of(*block), begin);
      }
      last = block;
    }
    found_.has_more = found_.has_more || stretches.size() > most_stretches_read;
  }

  void add(const Block& block, std::uint32_t first_written) {
    const Type* type = block.type;
    const std::string_view part = type != nullptr ? part_name(*type) : "";
    const Value object{type, block.address, block.bytes};
    if (part == "nodes" && is_written(item_of(object).value)) return walk(item_of(object).value, 0);
    const bool is_control = type != nullptr && library_kind(*type) == LibraryKind::control;
    if (const Value shared = is_control ? member(object, "value") : Value{}; shared.type) {
      if (is_written(shared)) walk(shared, 0);
      if (first_written < shared.address) add_bytes(first_written, first_written + 1);
      return;
    }
    // A container that is relinked or rehashed has a write in each of its nodes.
    if (is_told(block)) return;
    if (type == nullptr || !part.empty() || block.size % type->size != 0) {
      for (const auto [begin, end] : journal_.stretches(first_written, block.size)) {
        if (begin < block.address + block.size) add_bytes(begin, end);
        if (terms_.is_spent()) break;
      }
      return;
    }
    block.size == type->size ? walk(object, 0) : walk_row(object, block.size / type->size, 0);
  }

  [[nodiscard]] bool is_told(const Block& block) const {
    return std::ranges::any_of(found_.named, [&](const Change& change) {
      const Container container(process_, change.value);
      return container.node_type() != nullptr &&
             (container.node_type() == block.type || container.buffer() == block.address);
    });
  }

  // Where the block's type does not say what they are, a pointer may.
  void add_bytes(std::uint64_t begin, std::uint64_t end) {
    while (begin < end) {
      const std::optional<ValuePath> path = terms_.path(terms_.after, begin, 1);
      if (!path) return add_nameless(begin);
      keep({path->text, path->value});
      if (*path->part != '\0') return;
      begin = std::max(begin + 1, path->value.address + path->value.type->size);
    }
  }

  void walk(const Value& value, int depth) {
    const Type& type = *value.type;
    const Container container(process_, value);
    const bool is_declared = value.address == declared_.address && &type == declared_.type;
    if (depth > deepest_type || text_in(process_, value, 1)) return name(value);
    if (container.kind() == LibraryKind::array && container.size() > 0) {
      return walk_row(container.items(1)[0].value, container.size(), depth, value);
    }
    const LibraryKind kind = library_kind(type);
    const bool has_fields = kind == LibraryKind::none || kind == LibraryKind::pair;
    if (container || !has_fields || type.kind != TypeKind::record) return name(value);
    const std::vector<Field> fields = flat_fields(type);
    std::vector<Value> parts;
    for (const Field& field : fields) {
      if (is_written(member(value, field))) parts.push_back(member(value, field));
    }
    const bool is_whole = is_declared || type.form == Type::Form::overlapping ||
                          (parts.size() == fields.size() && parts.size() > 1 && !is_linked(type));
    const bool is_plain = !PointerHolders().has(&type);
    if (is_whole && (is_plain || is_declared || parts.size() > most_parts)) return name(value);
    for (const Value& each : parts) walk(each, depth + 1);
  }

  // Objects side by side, which may be all of `array`.
  void walk_row(const Value& first, std::uint64_t count, int depth, const Value& array = {}) {
    const std::uint32_t size = first.type->size;
    std::vector<Value> parts;
    std::uint64_t written = 0;
    std::uint64_t next = 0;
    for (const auto [begin, end] : journal_.stretches(first.address, count * size)) {
      const std::uint64_t from =
          std::max(next, (std::max<std::uint64_t>(begin, first.address) - first.address) / size);
      next = std::min(count, (end - first.address + size - 1) / size);
      for (std::uint64_t index = from; index < next && parts.size() < most_parts; ++index) {
        parts.push_back(value_at(process_, first.type, first.address + index * size));
      }
      written += next - from;
    }
    if (written == count && count > 1 && array.type != nullptr) return name(array);
    if (written == 2 && are_swapped(terms_, parts[0], parts[1])) {
      for (const Value& each : parts) name(each);
    } else if (written <= most_parts) {
      for (const Value& each : parts) walk(each, depth + 1);
    } else if (!is_in_container(parts[0].address)) {
      const std::string whole = terms_.array_of(parts[0]);
      whole.empty() ? name(parts[0], true) : keep({whole, parts[0], written});
    }
  }

  // One that is spoken of already.
  [[nodiscard]] bool is_in_container(std::uint64_t address) const {
    return std::ranges::any_of(found_.named, [&](const Change& change) {
      const Container container(process_, change.value);
      return change.elements == 0 && !container.is_single() && container.index_at(address);
    });
  }

  void name(const Value& value, bool is_one_of_many = false) {
    if (is_in_container(value.address)) return;
    const std::uint32_t size = value.bit_width > 0 ? 1 : value.type->size;
    std::optional<ValuePath> path = terms_.path(terms_.after, value.address, size);
    if (!path) return add_nameless(value.address);
    const bool is_inside = *path->part != '\0';
    found_.has_more = found_.has_more || (is_one_of_many && !is_inside);
    if (value.bit_width > 0 && !is_inside) return name_bits(*path, value);
    const bool is_declared = declared_.type != nullptr &&
                             path->value.address == declared_.address &&
                             path->value.type->size == declared_.type->size;
    keep({path->text, path->value, 0, is_declared});
  }

  void add_nameless(std::uint64_t address) {
    found_.has_more = true;
    if (!found_.nameless) found_.nameless = process_.block_at(address);
  }

  // A path ends at the struct whose bit-fields share a byte.
  void name_bits(const ValuePath& path, const Value& bits) {
    for (const Field& field : flat_fields(*path.value.type)) {
      const Value each = member(path.value, field);
      if (each.address != bits.address || each.bit_offset != bits.bit_offset) continue;
      const bool is_starred = path.text.starts_with('*') && !path.text.starts_with("**");
      return keep({(is_starred ? path.text.substr(1) + "->" : path.text + ".") + field.name, bits});
    }
    keep({path.text, path.value});
  }

  void keep(Change change) {
    const Value& value = change.value;
    std::vector<Change>& named = found_.named;
    const auto is_same = [&](const Change& other) { return other.name == change.name; };
    if (std::ranges::any_of(named, is_same)) return;
    if (named.size() == most_changes) {
      found_.has_more = true;
      return;
    }
    // A container's own bytes may come after its elements, as when it lies in another block.
    if (const Container container(process_, value);
        change.elements == 0 && !container.is_single()) {
      std::erase_if(named, [&](const Change& other) {
        return container.index_at(other.value.address).has_value();
      });
    }
    change.turn = journal_.turn_of(value.address, value.type->size);
    named.insert(std::ranges::upper_bound(named, change.turn, {}, &Change::turn), change);
  }

  const Terms& terms_;
  const Process& process_;
  const Journal& journal_;
  bool entered_;
  bool left_;
  Value declared_;  // the variable being walked, if it is new
  Changes found_;
};

}  // namespace

Changes find_changes(const Terms& terms, bool entered, bool left) {
  return ChangeFinder(terms, entered, left).run();
}

bool are_swapped(const Terms& terms, const Value& one, const Value& other) {
  if (one.type != other.type || one.bit_width > 0 || one.bytes == nullptr) return false;
  const auto is_equal = [&](const Value& now, const Value& then) {
    return now.bytes != nullptr && then.bytes != nullptr &&
           std::memcmp(now.bytes, then.bytes, one.type->size) == 0;
  };
  return !is_equal(one, other) && is_equal(one, terms.before.of(other)) &&
         is_equal(other, terms.before.of(one));
}

}  // namespace cachewalk::program_scene
