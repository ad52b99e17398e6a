// Scene allocators: a heap, a stack, an arena and a pool, and the owners of blocks on top of them.
#include <algorithm>
#include <bit>

#include "scenes/allocators/segments.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

using namespace allocator_scene;

constexpr std::uint32_t most_random = 10'000;
constexpr std::uint32_t largest_request = 1'000'000;
constexpr std::uint32_t usual_size = 24;

const Params& checked(const Params& params) {
  if (params.integer("size") % 8 != 0) fail("size must be a multiple of 8");
  if (params.integer("slot") % 4 != 0) fail("slot must be a multiple of 4");
  return params;
}

std::string_view name_in(const Op& op, std::size_t index) {
  const std::string& name = op.word(index);
  if (name.empty() || name.size() > longest_name || name.find('\0') != std::string::npos) {
    fail("a name takes 1 to 24 bytes, none of them zero");
  }
  return name;
}

std::uint32_t size_in(const Op& op, std::size_t index) {
  return static_cast<std::uint32_t>(op.integer(index, 1, largest_request));
}

std::uint32_t alignment_in(const Op& op, std::size_t index) {
  return 1U << op.choice(index, "1|2|4|8|16|32|64");
}

// Only the types that allocate take a size.
std::uint32_t owned_size_in(const Op& op, std::size_t index) {
  if (static_cast<Content>(op.choice(0, type_words)) < Content::raw) op.expect(2);
  return size_in(op, index);
}

class AllocatorsScene final : public Scene {
 public:
  static Description description();

  explicit AllocatorsScene(const Setup& setup)
      : machine_(checked(setup.params)), random_(setup.seed) {
    set(setup.params);
  }

  void set(const Params& params) override { machine_.run_destructors = params.flag("destructors"); }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(machine_, step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    draw_machine(canvas, machine_, step);
  }

  void state(Json& json) const override {
    for (const Home home : machine_.homes()) {
      write_memory(json.key(home_names[static_cast<std::size_t>(home)]), home);
    }
    json.field("scopes", machine_.outer_scopes.size()).field("leakedBytes", leaked_bytes(machine_));
    json.field("failures", Runtime::counted(AllocatorCounter::failures));
    json.field("doubleFrees", Runtime::counted(AllocatorCounter::double_frees));
    json.field("badUses", Runtime::counted(AllocatorCounter::bad_uses));
    for (const auto* list : {&machine_.built, &machine_.destroyed}) {
      json.key(list == &machine_.built ? "built" : "destroyed").array();
      for (const Name& name : *list) json.value(name.data());
      json.end();
    }
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const Usage usage = usage_of(machine_, machine_.kind);
    const auto tally = [](AllocatorCounter counter) {
      return static_cast<double>(Runtime::counted(counter));
    };
    return {{"free bytes", static_cast<double>(usage.free)},
            {"largest piece", static_cast<double>(usage.largest)},
            {"overhead", static_cast<double>(usage.overhead)},
            {"failed requests", tally(AllocatorCounter::failures)},
            {"leaked bytes", static_cast<double>(leaked_bytes(machine_))},
            {"other faults",
             tally(AllocatorCounter::double_frees) + tally(AllocatorCounter::bad_uses)}};
  }

  void add_regions(std::vector<Region>& regions) const override {
    add_machine_regions(machine_, regions);
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view field = cell.field_name();
    if (field == "next_free" && cell.bits() == BlockHeader::in_use) return "used";
    return field == "bytes" || field == "value" ? cell.element.name : "";
  }

  [[nodiscard]] const char* source() const override {
    if (machine_.kind == Home::heap) return "native/structures/allocators/free_list_heap.hpp";
    return machine_.kind == Home::pool ? "native/structures/allocators/pool_allocator.hpp"
                                       : "native/structures/allocators/bump_allocator.hpp";
  }

 private:
  using Word = std::string_view;

  // Without an alignment, that which a type of this size could have, up to 8.
  void allocate(Word name, std::uint32_t size, std::uint32_t alignment) {
    const std::uint32_t natural = 1U << std::min(3, std::countr_zero(size));
    machine_.activate().allocate(name, size, alignment != 0 ? alignment : natural);
  }
  void free(Word name) { machine_.activate().free(name); }
  void reset() {
    drawn_.clear();
    machine_.activate().reset();
  }
  void place(Word name, std::uint32_t size) { machine_.activate().place(name, size); }
  void use(Word name) { machine_.activate().use(name); }
  void enter() { machine_.activate().enter(); }
  void leave() { machine_.activate().leave(); }
  void declare(Content type, Word name, std::uint32_t size) {
    machine_.activate().declare(type, name, size);
  }
  void copy(Word from, Word to) { machine_.activate().transfer(from, to, false); }
  void move(Word from, Word to) { machine_.activate().transfer(from, to, true); }
  void delete_through(Word name) { machine_.activate().delete_through(name); }

  // The same requests under every kind: up to 32 bytes, or a sixty-fourth of a large memory.
  void allocate_random() {
    const std::uint32_t size = 1 + random_.below(std::max(32U, machine_.heap.memory().size / 64));
    const std::uint32_t alignment = 1U << random_.below(5);
    const Name name = name_from(cat("b", drawn_.emplace_back(++made_up_)));
    allocate(name.data(), size, alignment);
  }

  void free_random() {
    if (drawn_.empty()) fail("it picks among the blocks of \"alloc random\", and none is left");
    std::swap(drawn_[random_.below(static_cast<std::uint32_t>(drawn_.size()))], drawn_.back());
    const Name name = name_from(cat("b", drawn_.back()));
    drawn_.pop_back();
    if (machine_.named(name.data()) != nullptr) free(name.data());
  }

  void write_memory(Json& json, Home home) const {
    const Address begin = machine_.memory(home).begin;
    const std::vector<Segment> segments = segments_of(machine_, home);
    json.object().key("blocks").array();
    for (const Segment& segment : segments) {
      const Record* const record = segment.record;
      if (record == nullptr) continue;
      constexpr std::array statuses{"live", "live", "dead", "leaked"};
      json.object().field("name", record->name.data()).field("offset", record->address - begin);
      json.field("size", record->size).field("alignment", record->alignment);
      json.field("status", record->dangling ? "dangling"
                                            : statuses[static_cast<std::size_t>(record->status)]);
      if (record->content == Content::control) {
        json.field("owners", machine_.heap.memory().at<ControlBlock>(record->address).owners);
      }
      json.end();
    }
    json.end().key("free").array();
    for (const Segment& segment : segments) {
      if (segment.kind != Segment::Kind::free) continue;
      json.object().field("offset", segment.address - begin).field("size", segment.size).end();
    }
    json.end().end();
  }

  Machine machine_;
  Random random_;
  NoteVector<std::uint32_t> drawn_;  // by alloc random, and not yet picked by free random
  std::uint32_t made_up_ = 0;
};

Description AllocatorsScene::description() {
  using Self = AllocatorsScene;
  return describe_scene({
      op("alloc NAME SIZE [ALIGNMENT]", "Asks the allocator for a block.", "alloc g 12")
          .once(&Self::allocate, name_in, size_in, or_else(alignment_in, 0U)),
      op("alloc random N", "Asks for N blocks, named b1, b2 and so on.", "alloc random 3")
          .times(most_random, &Self::allocate_random),
      op("free NAME…", "Frees blocks. Freeing one twice is a fault.", "free a e")
          .each(name_in, &Self::free),
      op("free random N", "Frees N of the blocks that alloc random asked for.")
          .times(most_random, &Self::free_random),
      op("reset", "Frees every block, as at the end of a frame.", "reset").once(&Self::reset),
      op("place NAME [SIZE]", "Builds a vector in the allocator, with its buffer on the heap.",
         "place v 8")
          .once(&Self::place, name_in, or_else(size_in, usual_size)),
      op("use NAME…", "Reads a block, or what a variable points at.", "use a")
          .each(name_in, &Self::use),
      op("enter", "Opens a scope.", "enter").once(&Self::enter),
      op("leave", "Destroys the scope's variables, and closes it.").once(&Self::leave),
      op("local TYPE NAME [SIZE]",
         "Declares a char, int or double; or a raw, buffer, vector, unique, shared or player, "
         "which allocates SIZE bytes (24 if not given).",
         "local unique u 8")
          .once(&Self::declare, choice<Content>(type_words), name_in,
                or_else(owned_size_in, usual_size)),
      op("copy FROM TO", "Copies a variable into a new one, or assigns it to another.")
          .once(&Self::copy, name_in, name_in),
      op("move FROM TO", "Does the same with std::move.").once(&Self::move, name_in, name_in),
      op("delete NAME…", "Frees what a raw pointer points at.")
          .each(name_in, &Self::delete_through),
  });
}

}  // namespace

CACHEWALK_SCENE(AllocatorsScene)

}  // namespace cachewalk
