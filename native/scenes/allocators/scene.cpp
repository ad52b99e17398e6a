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

const std::string& name_in(const Op& op, std::size_t index) {
  const std::string& name = op.word(index);
  if (name.empty() || name.size() > longest_name || name.find('\0') != std::string::npos) {
    fail("a name takes 1 to 24 bytes, none of them zero");
  }
  return name;
}

std::uint32_t size_in(const Op& op, std::size_t index) {
  if (index >= op.args.size()) return usual_size;
  return static_cast<std::uint32_t>(op.integer(index, 1, largest_request));
}

// Unless one is given, that which a type of this size could have, up to 8.
std::uint32_t alignment_in(const Op& op, std::uint32_t size) {
  if (op.args.size() < 3) return 1U << std::min(3, std::countr_zero(size));
  return 1U << op.choice(2, "1|2|4|8|16|32|64");
}

class AllocatorsScene final : public Scene {
 public:
  static Description description() { return describe_scene(); }

  explicit AllocatorsScene(const Setup& setup)
      : machine_(checked(setup.params)), random_(setup.seed) {
    set(setup.params);
  }

  void set(const Params& params) override { machine_.run_destructors = params.flag("destructors"); }

  [[nodiscard]] std::uint32_t plan(const Op& op) const override {
    if (op.is("alloc") || op.is("free")) {
      if (const auto count = op.random_count(most_random)) return *count;
    }
    if (op.is("reset") || op.is("enter") || op.is("leave")) {
      op.expect(0);
    } else if (op.is("alloc")) {
      op.expect(2, 3);
      name_in(op, 0);
      alignment_in(op, size_in(op, 1));
    } else if (op.is("place") || op.is("local")) {
      const std::size_t name = op.is("local") ? 1 : 0;
      op.expect(name + 1, name + 2);
      if (op.is("local") && type_in(op) < Content::raw) op.expect(2);
      name_in(op, name);
      size_in(op, name + 1);
    } else {
      const bool pair = op.is("copy") || op.is("move");
      pair ? op.expect(2) : op.expect(1, Op::any_number);
      for (std::size_t i = 0; i < op.args.size(); ++i) name_in(op, i);
      return pair ? 1 : static_cast<std::uint32_t>(op.args.size());
    }
    return 1;
  }

  void run(const Op& op, std::uint32_t unit) override {
    machine_.begin_unit();
    if (op.is("alloc")) {
      if (op.random_count(most_random)) return allocate_random();
      machine_.allocate(op.word(0), size_in(op, 1), alignment_in(op, size_in(op, 1)));
    } else if (op.is("free")) {
      op.random_count(most_random) ? free_random() : machine_.free(op.word(unit));
    } else if (op.is("reset")) {
      drawn_.clear();
      machine_.reset();
    } else if (op.is("place")) {
      machine_.place(op.word(0), size_in(op, 1));
    } else if (op.is("local")) {
      machine_.declare(type_in(op), op.word(1), size_in(op, 2));
    } else if (op.is("copy") || op.is("move")) {
      machine_.transfer(op.word(0), op.word(1), op.is("move"));
    } else if (op.is("use") || op.is("delete")) {
      op.is("use") ? machine_.use(op.word(unit)) : machine_.delete_through(op.word(unit));
    } else {
      op.is("enter") ? machine_.enter() : machine_.leave();
    }
  }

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
  static Content type_in(const Op& op) { return static_cast<Content>(op.choice(0, type_words)); }

  // The same requests under every kind: up to 32 bytes, or a sixty-fourth of a large memory.
  void allocate_random() {
    const std::uint32_t size = 1 + random_.below(std::max(32U, machine_.heap.memory().size / 64));
    const std::uint32_t alignment = 1U << random_.below(5);
    const Name name = name_from(cat("b", drawn_.emplace_back(++made_up_)));
    machine_.allocate(name.data(), size, alignment);
  }

  void free_random() {
    if (drawn_.empty()) fail("it picks among the blocks of \"alloc random\", and none is left");
    std::swap(drawn_[random_.below(static_cast<std::uint32_t>(drawn_.size()))], drawn_.back());
    const Name name = name_from(cat("b", drawn_.back()));
    drawn_.pop_back();
    if (machine_.named(name.data()) != nullptr) machine_.free(name.data());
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

}  // namespace

CACHEWALK_SCENE(AllocatorsScene)

}  // namespace cachewalk
