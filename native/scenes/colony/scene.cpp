// Scene colony: blocks, a skip field and a free list, beside a vector whose pointer goes bad.
#include <memory>

#include "engine/words.hpp"
#include "panes/scene.hpp"
#include "scenes/colony/directory.hpp"

namespace cachewalk {
namespace {

using namespace colony_scene;

constexpr std::uint32_t most_elements = 1'000'000;
// Each erase searches or shifts the whole of the pinned vector.
constexpr std::uint64_t most_vector_work = 5'000'000'000;

BlockLimits limits_of(const Params& params) {
  const std::uint32_t least = params.integer("minBlock");
  const std::uint32_t most = params.integer("maxBlock");
  if (least > most) fail(cat("minBlock is ", least, ", so maxBlock cannot be as low as ", most));
  return {static_cast<SlotIndex>(least), static_cast<SlotIndex>(most)};
}

bool goes_back(const Op& op) {
  op.expect(0, 1);
  return !op.args.empty() && op.choice(0, "back") == 0;
}

class ColonyScene final : public Scene {
 public:
  static Description description();

  explicit ColonyScene(const Setup& setup)
      : field_(setup.params.choice<SkipField>("skipField")),
        colony_(limits_of(setup.params), field_),
        random_(setup.seed) {
    for (const std::string& word : read_words(setup.data, "value", most_elements)) {
      breathe(8);
      data_.push_back(value_of(word));
    }
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    if (!step.is("done")) return caption_of(view(), step);
    if (missing_) return cat("There is no ", bold(view().name(subject_)), ", so nothing changes.");
    return cat("The colony stays as it is, with ", counted(colony_.size(), "element"),
               pin_ ? "." : " and no pinned pointer.");
  }

  void draw(Canvas& canvas, const Step& step) const override { draw_colony(canvas, view(), step); }

  void state(Json& json) const override {
    json.field("size", colony_.size()).key("order").array();
    directory_.each_place([&](Place place) { write(json, value_at(place)); });
    json.end().key("blocks").array();
    for (const Block* block = colony_.first_block(); block != nullptr; block = block->next) {
      json.object().field("number", block->number).field("capacity", block->capacity);
      json.list("skip", std::span(block->skip, block->capacity)).key("freeRuns").array();
      for (SlotIndex run = block->free_run; run != no_slot; run = block->slots[run].links.next) {
        json.value(run);
      }
      json.end().end();
    }
    json.end().key("reserved").array();
    for (const Block* block = colony_.first_reserved(); block != nullptr; block = block->next) {
      json.value(block->capacity);
    }
    json.end().key("visited").array();
    for (const Value value : visited_) write(json, value);
    json.end().field("skipReads", skip_reads()).key("pin");
    if (!pin_) {
      json.null();
      return;
    }
    constexpr std::array fates{"valid", "shifted", "dangling"};
    write(json.object().key("value"), value_at(pin_->place));
    json.field("vector", fates[static_cast<std::size_t>(pin_->vector.fate())]).end();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"skip reads", static_cast<double>(skip_reads())},
            {"elements", static_cast<double>(colony_.size())}};
  }

  void refine(Element& element) const override {
    if (element.as<Value>() != nullptr && pin_) {
      element.vacant = element.index >= pin_->vector.items.size();
    }
    if (element.as<Slot>() == nullptr) return;
    const Block* const block = directory_.owner(element.address - element.index * sizeof(Slot));
    if (block == nullptr) return;
    const SlotUse use = view().use(*block, static_cast<std::uint32_t>(element.index));
    if (use == SlotUse::links) element.type = &type_of<RunLinks>();
    element.vacant = use == SlotUse::erased || use == SlotUse::unused;
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view field = cell.field_name();
    if (field == "value" || field == "vector") {
      return cell.element.vacant ? "unused" : view().name(static_cast<Value>(cell.bits()));
    }
    const bool link = field.starts_with("links") || field == "free_run";
    return link && cell.bits() == no_slot ? "–" : "";
  }

  void draw_cache(Canvas& canvas, const Run& run) const override {
    draw_cache_pane(canvas, run, pin_ ? "the colony, not the vector" : "");
  }

 private:
  [[nodiscard]] static std::uint64_t skip_reads() {
    return TracingProbe::counted(TracedColony::Counter::skip_reads);
  }

  [[nodiscard]] ColonyView view() const {
    const bool jumps = field_ == SkipField::jump_counting;
    const std::uint64_t reads = skip_reads() - reads_before_;
    return {colony_, *words_, pin_, jumps, backwards_, subject_, visited_.size(), reads};
  }

  void write(Json& json, Value value) const {
    value < lowest_number ? json.value(view().name(value)) : json.value(value);
  }

  // Only a number in its usual spelling is one: "007" stays a word, apart from 7.
  Value value_of(std::string_view text) {
    const std::optional<std::int64_t> number = parse_integer(text);
    if (number && *number >= lowest_number && cat(*number) == text) return *number;
    const Value id = lowest_number - 1 - static_cast<Value>(hash_text(text) >> 2);
    if (words_->try_emplace(id, text).first->second != text) {
      fail(cat(quoted(text), " has the same hash as another word. Change one of them"));
    }
    return id;
  }

  [[nodiscard]] std::size_t data_size(const Op& /*op*/) const { return data_.size(); }
  void load(std::uint32_t row) { insert(data_[row]); }
  void insert_word(std::string_view word) { insert(value_of(word)); }

  // With as few digits as the count allows.
  void insert_random(std::uint32_t count) {
    std::uint32_t limit = 100;
    while (limit < std::max(count, colony_.size())) limit *= 10;
    insert(random_.below(limit));
  }

  void erase_word(std::string_view word) {
    subject_ = value_of(word);
    const std::optional<Place> place = directory_.find(subject_);
    erase(place);
    missing_ = !place;
  }
  void erase_random() {
    erase(colony_.size() > 0 ? std::optional(directory_.pick(random_)) : std::nullopt);
  }
  void erase_at(std::uint32_t block, std::uint32_t slot) { erase(directory_.at(block, slot)); }

  // The vector goes first in these two, so that the colony has the unit's last step.
  void insert(Value value) {
    if (colony_.size() == most_elements) fail("a colony is limited to 1,000,000 elements");
    subject_ = value;
    if (pin_) pin_->vector.push_back(value);
    directory_.inserted(colony_.insert(value));
  }

  void erase(std::optional<Place> place) {
    missing_ = false;
    if (!place) return;
    subject_ = value_at(*place);
    if (pin_ && &value_at(*place) == &value_at(pin_->place)) pin_.reset();
    if (pin_) {
      auto& vector = pin_->vector;
      vector_work_ += vector.items.size();
      if (vector_work_ > most_vector_work) {
        fail(
            "erasing from the pinned vector is limited to 5,000,000,000 elements searched or "
            "shifted in a run. Write unpin first, to erase from the colony alone");
      }
      std::uint32_t index = 0;
      while (vector.items[index] != subject_ || index == vector.meant) ++index;
      ArenaProbe::worked(vector.items.size() / 64);
      vector.erase(index);
    }
    directory_.erasing(*place);
    colony_.erase(*place);
  }

  void iterate(bool backwards) {
    backwards_ = backwards;
    reads_before_ = skip_reads();
    visited_.clear();
    const auto visit = [this](Value value) { visited_.push_back(value); };
    backwards ? colony_.for_each_back(visit) : colony_.for_each(visit);
  }

  void pin(std::string_view word) {
    const std::optional<Place> pinned = directory_.find(value_of(word));
    if (!pinned) fail(cat("there is no ", quoted(word), " in the colony to pin"));
    pin_.reset();
    pin_ = Pin{*pinned};
    std::uint32_t index = 0;
    directory_.each_place([&](Place place) {
      if (&value_at(place) == &value_at(*pinned)) index = pin_->vector.items.size();
      pin_->vector.push_back(value_at(place));
    });
    ArenaProbe::worked(colony_.size());
    pin_->vector.pin(index);
  }

  void unpin() {
    missing_ = false;
    pin_.reset();
  }

  SkipField field_;
  TracedColony colony_;
  Directory directory_{colony_};
  Random random_;
  std::vector<Value> data_;
  // Outside the arena, as a word has the same id at every step and is never forgotten.
  std::unique_ptr<Words> words_ = std::make_unique<Words>();
  std::optional<Pin> pin_;
  Value subject_ = 0;
  bool missing_ = false;  // the subject was asked for, and is not there
  bool backwards_ = false;
  NoteVector<Value> visited_;  // by the latest iteration
  std::uint64_t reads_before_ = 0;
  std::uint64_t vector_work_ = 0;
};

Description ColonyScene::description() {
  using Self = ColonyScene;
  constexpr WordReader value{"value"};
  return describe_scene({
      op("load").units(&Self::data_size, &Self::load),
      op("insert VALUE…", "Adds whole numbers or words, in holes if there are any.",
         "insert 30 31 orc")
          .each(value, &Self::insert_word),
      op("insert random N", "Adds N numbers, drawn from the seed.", "insert random 12")
          .times(most_elements, &Self::insert_random),
      op("erase VALUE…", "Removes the first element with each value.", "erase 11 15")
          .each(value, &Self::erase_word),
      op("erase random N", "Removes N elements, drawn from the seed.", "erase random 3")
          .times(most_elements, &Self::erase_random),
      op("erase-at BLOCK SLOT", "Removes the element in a slot.", "erase-at 1 0")
          .once(&Self::erase_at, whole(0, 1e9), whole(0, no_slot - 1)),
      op("iterate", "Visits every element, first to last.", "iterate")
          .parsed(goes_back, &Self::iterate),
      op("iterate back", "Visits every element, last to first.", "iterate back")
          .parsed(goes_back, &Self::iterate),
      op("pin VALUE",
         "Takes a pointer to an element, and one into a vector that gets the same ops.", "pin 17")
          .once(&Self::pin, value),
      op("unpin", "Drops the pointers and the vector.", "unpin").once(&Self::unpin),
  });
}

}  // namespace

CACHEWALK_SCENE(ColonyScene)

}  // namespace cachewalk
