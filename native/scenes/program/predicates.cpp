// The part of changes.hpp that puts changes into words.
#include <algorithm>

#include "engine/text.hpp"
#include "objects/containers.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"
#include "scenes/program/changes.hpp"

namespace cachewalk::program_scene {
namespace {

// More changes than this are only named.
constexpr std::size_t most_told = 3;
constexpr std::size_t most_named = 4;

bool is_smart_pointer(const Container& container) {
  return container.is_single() && member(container.value(), "pointer").type != nullptr;
}

class ChangeTeller {
 public:
  ChangeTeller(const Terms& terms, std::string& cause)
      : terms_(terms), process_(terms.process), deeds_(process_.deeds()), cause_(cause) {}

  std::vector<std::string> tell(const Changes& changes) {
    std::vector<Change> named = changes.named;
    std::erase_if(named, [this](const Change& change) { return is_destroyed(change); });
    // A new owner says how many there are.
    std::erase_if(named, [&](const Change& counted) {
      const std::uint64_t control = control_of(counted, false);
      return control != 0 && std::ranges::any_of(changes.named, [&](const Change& owner) {
               return control_of(owner, true) == control;
             });
    });
    const bool owns_blocks = std::ranges::any_of(named, [this](const Change& change) {
      const Container container(process_, change.value);
      const bool is_record = change.value.type->kind == TypeKind::record && !container;
      return (container && !container.is_single() && container.kind() != LibraryKind::array) ||
             (is_record && change.is_declared);
    });
    if (!owns_blocks) tell_allocations();
    tell_swap(named);
    is_alone_ = named.size() == 1 && said_.empty() && !changes.has_more;
    if (named.size() <= most_told) {
      for (const Change& change : named) say(predicate(change));
      if (changes.nameless) {
        said_.push_back(cat("writes into ", terms_.block(*changes.nameless)));
      } else if (changes.has_more) {
        said_.emplace_back(said_.empty() ? "changes too much to list" : "changes more");
      }
    } else {
      std::vector<std::string> names;
      for (const Change& change : named) names.push_back(change.name);
      if (names.size() > most_named || changes.has_more) {
        names.resize(most_named - 1);
        names.emplace_back("more");
      }
      said_.push_back(cat("changes ", listed(names)));
    }
    if (!owns_blocks) tell_frees();
    return std::move(said_);
  }

 private:
  // "sets low to 0" and "sets high to 9" share their verb.
  void say(const std::string& predicate) {
    const std::string verb = predicate.substr(0, predicate.find(' ') + 1);
    const bool repeats =
        verb == verb_ && (verb == "sets " || verb == "points " || verb == "binds ");
    said_.push_back(predicate.substr(repeats ? verb.size() : 0));
    verb_ = verb;
  }

  // The control block of a shared_ptr, if the pointer itself was written or was not; or else 0.
  [[nodiscard]] std::uint64_t control_of(const Change& change, bool written) const {
    const Container shared(process_, change.value);
    if (!is_smart_pointer(shared)) return 0;
    const bool is_written = process_.was_written(change.value.address, change.value.type->size);
    return is_written == written ? shared.counts().value_or(SharedCounts{}).control : 0;
  }

  // What a destructor leaves in a container means nothing. The blocks that it freed are told.
  [[nodiscard]] bool is_destroyed(const Change& change) const {
    const Container container(process_, change.value);
    if (!container || container.is_single() || change.elements > 0) return false;
    if (deeds_.freed.count == 0) return false;
    const std::optional<Block> buffer = process_.block_at(container.buffer());
    return !container.is_sound() || (buffer && buffer->is_freed);
  }

  // Those of the step's first new blocks that are still there.
  [[nodiscard]] std::vector<Block> new_blocks() const {
    std::vector<Block> blocks;
    for (const machine::Allocation& each : deeds_.allocated.kept()) {
      const std::optional<Block> block = process_.block_at(each.address);
      if (block && block->serial == each.serial && !block->is_freed) blocks.push_back(*block);
    }
    return blocks;
  }

  static std::string amount(const Deeds::Blocks& blocks) {
    return cat(counted(blocks.count, "block"), " (", counted(blocks.bytes, "byte"), ")");
  }

  [[nodiscard]] bool are_temporary() const {
    const auto is_new = [this](const auto& block) { return deeds_.made(block.serial); };
    return deeds_.allocated.count == deeds_.freed.count &&
           deeds_.allocated.bytes == deeds_.freed.bytes &&
           std::ranges::all_of(deeds_.freed.kept(), is_new);
  }

  void tell_allocations() {
    if (deeds_.allocated.count == 0 || are_temporary()) return;
    const std::vector<Block> blocks = new_blocks();
    if (deeds_.allocated.count == 1 && blocks.size() == 1) newest_ = blocks[0];
    said_.push_back(cat("allocates ", newest_ ? terms_.block(*newest_) : amount(deeds_.allocated)));
  }

  void tell_frees() {
    if (deeds_.freed.count == 0) return;
    if (are_temporary()) {
      if (said_.empty()) said_.push_back(cat("allocates and frees ", amount(deeds_.freed)));
      return;
    }
    std::string what = amount(deeds_.freed);
    if (deeds_.freed.count == 1) {
      const machine::Allocation& freed = deeds_.freed.first[0];
      const Block block = terms_.typed(process_.block_of(freed));
      const std::optional<Block> now = process_.block_at(freed.address);
      const bool is_intact = now && now->is_freed && now->serial == freed.serial &&
                             block.type != nullptr && block.type->size == block.size;
      what = is_intact ? terms_.node({block.type, block.address, block.bytes}) : "";
      if (what.empty()) what = terms_.block(block);
    }
    said_.push_back(cat("frees ", what));
  }

  void tell_swap(std::vector<Change>& named) {
    for (auto one = named.begin(); one != named.end(); ++one) {
      const auto other = std::find_if(one + 1, named.end(), [&](const Change& each) {
        return one->elements + each.elements == 0 && are_swapped(terms_, one->value, each.value);
      });
      if (other == named.end()) continue;
      said_.push_back(cat("swaps ", one->name, " and ", other->name));
      named.erase(other);
      named.erase(one);
      return;
    }
  }

  std::string predicate(const Change& change) {
    const auto& [name, value, elements, is_declared, turn] = change;
    if (elements > 0) {
      const char* const noun = value.type->kind == TypeKind::array ? "row" : "element";
      return cat("writes ", counted(elements, noun), " of ", name);
    }
    if (is_pointer(*value.type)) return pointing(name, value);
    const Container container(process_, value);
    if (is_smart_pointer(container)) {
      const Value pointer = member(container.value(), "pointer");
      const std::optional<SharedCounts> counts = container.counts();
      const std::string owners = counts ? counted(counts->owners, "owner") : "";
      if (control_of(change, false) != 0) return cat("leaves *", name, " with ", owners);
      const bool is_shared = counts && counts->owners > 1;
      return cat(pointing(name, pointer), is_shared ? ", which has " + owners : "");
    }
    const bool is_sequence =
        container && !container.is_single() && container.is_sound() && !text_in(process_, value, 1);
    if (is_sequence) return container_change(change, container);
    if (library_kind(*value.type) == LibraryKind::iterator) {
      return cat("points ", name, " at ", terms_.place_of(value, name));
    }
    const std::string text = terms_.value(value);
    const bool is_shown = value.type->kind != TypeKind::record || container || is_whole_text(text);
    if (is_shown && text != "?" && text != "{}") return cat("sets ", name, " to ", bold(text));
    return is_declared ? cat("makes ", name, ", ", one_of(*value.type)) : cat("changes ", name);
  }

  std::string pointing(const std::string& name, const Value& pointer) {
    const std::uint64_t address = bits_of(pointer);
    if (newest_ && address - newest_->address < newest_->size && !is_reference(*pointer.type)) {
      return cat("points ", name, address == newest_->address ? " at " : " into ",
                 said_.size() == 1 ? "it" : "the new block");
    }
    const std::string target = address == 0 ? "" : terms_.target(terms_.after, pointer, name);
    if (is_reference(*pointer.type)) {
      return cat("binds ", name, " to ", target.empty() ? terms_.value(pointer) : target);
    }
    return target.empty() ? cat("sets ", name, " to ", bold(terms_.value(pointer)))
                          : cat("points ", name, " at ", target);
  }

  std::string container_change(const Change& change, const Container& now) {
    const std::string& name = change.name;
    const std::uint64_t size = now.size();
    const std::string text = value_text(process_, change.value);
    const bool is_array = now.kind() == LibraryKind::array;
    if (change.is_declared && !is_array) {
      return size == 0 ? cat("makes ", name, ", an empty ", type_text(*change.value.type))
                       : cat("makes ", name, ", with ", counted(size, "element"));
    }
    const Container old(terms_.before, terms_.before.of(change.value));
    if (!is_array && old.is_sound() && old.kind() != LibraryKind::forward_list) {
      if (std::string told = step_from(name, old, now); !told.empty()) return told;
    }
    if (is_whole_text(text)) return cat("sets ", name, " to ", bold(text));
    if (is_array) return cat("fills ", name);
    return cat("changes ", name, ", which now has ", counted(size, "element"));
  }

  // Empty unless the container has changed in one of the usual ways.
  std::string step_from(const std::string& name, const Container& old, const Container& now) {
    const std::uint64_t size = now.size();
    const std::string left = cat(", which now has ", counted(size, "element"));
    const bool is_vector = now.kind() == LibraryKind::vector;
    if (size == 0 && old.size() > 0) return cat("empties ", name);
    if (is_vector && old.buffer() != now.buffer()) return move_from(name, old, now);
    const bool is_rehashed = now.bucket_count() != old.bucket_count();
    if (size == old.size() && is_rehashed) {
      return cat("gives ", name, " ", counted(now.bucket_count(), "bucket"));
    }
    // A swap or a splice can change the size by one too, but makes and frees no node.
    const bool has_nodes = now.node_type() != nullptr;
    if (size + 1 == old.size() && (!has_nodes || deeds_.freed.count > 0)) {
      return cat("removes an element from ", name, ", which now has ", grouped(size));
    }
    if (size != old.size() + 1) return {};
    if (is_vector && !now.is_heap() &&
        !process_.was_written(now.buffer(), old.size() * now.element_type()->size)) {
      return cat("appends ", element_text(now.items(1, old.size())[0].value), " to ", name, left);
    }
    if (!has_nodes) return cat("adds an element to ", name, ", which now has ", grouped(size));
    for (const Block& block : new_blocks()) {
      if (block.size != now.node_type()->size || block.address == now.buffer()) continue;
      const Item item = item_of(now.node_at(block.address));
      const std::string what = item.key.type != nullptr
                                   ? cat("the key ", bold(terms_.value(item.key)))
                                   : element_text(item.value);
      if (!is_rehashed || old.bucket_count() == 0)
        return cat("inserts ", what, " into ", name, left);
      return cat("inserts ", what, " into ", name, ", which grows from ",
                 grouped(old.bucket_count()), " buckets to ", bold(grouped(now.bucket_count())));
    }
    return {};
  }

  [[nodiscard]] std::string element_text(const Value& element) const {
    const std::string text = terms_.value(element);
    return is_whole_text(text) && !is_pointer(*element.type) ? bold(text) : "an element";
  }

  // Of a vector that has another block.
  std::string move_from(const std::string& name, const Container& old, const Container& now) {
    const std::optional<Block> block = process_.block_at(now.buffer());
    if (!block || !deeds_.made(block->serial)) return {};
    const std::string room = cat("a block with room for ", bold(grouped(now.capacity())));
    if (old.size() == 0 && now.size() <= 1) {
      if (now.size() == 0) return cat("gives ", name, " ", room);
      return cat("puts ", element_text(now.items(1)[0].value), " into ", name, ", in ", room);
    }
    const std::string moved = old.size() == 1 ? "one element" : counted(old.size(), "element");
    if (now.size() < old.size() || now.size() > old.size() + 1 || !has_kept(old, now)) return {};
    if (now.size() == old.size()) return cat("moves ", possessive(name), " ", moved, " to ", room);
    if (!is_alone_) return cat("adds an element to ", name, ", which moves to ", room);
    cause_ = cat(name, " was full, so ");
    return cat("moves its ", moved, " to ", room, ", and adds one more");
  }

  // Whether the first or the last of the old elements is among the first or last two of the new.
  [[nodiscard]] bool has_kept(const Container& old, const Container& now) const {
    if (now.is_heap()) return true;
    for (const std::uint64_t index : {std::uint64_t{0}, old.size() - 1}) {
      const Value kept = terms_.before.of(old.items(1, index)[0].value);
      for (const Item& item : now.items(2, index)) {
        if (value_text(terms_.before, kept) == value_text(process_, item.value)) return true;
      }
    }
    return false;
  }

  const Terms& terms_;
  const Process& process_;
  const Deeds& deeds_;
  std::string& cause_;
  std::vector<std::string> said_;
  std::string verb_;             // of the last change
  std::optional<Block> newest_;  // if its allocation has been told
  bool is_alone_ = false;
};

}  // namespace

std::vector<std::string> predicates_of(const Terms& terms, const Changes& changes,
                                       std::string& cause) {
  return ChangeTeller(terms, cause).tell(changes);
}

}  // namespace cachewalk::program_scene
