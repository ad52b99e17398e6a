// Scene robin-hood: one set of keys under five ways of settling collisions.
#include "structures/hashing/robin_hood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "engine/words.hpp"
#include "panes/scene.hpp"
#include "scenes/robin_hood/probe_budget.hpp"
#include "scenes/robin_hood/table_view.hpp"
#include "structures/hashing/chained_table.hpp"
#include "structures/hashing/open_addressing.hpp"

namespace cachewalk {
namespace {

using namespace hash_scene;
using Probe = TracingProbe;
using RobinHoodTable = RobinHood<Key, std::uint32_t, Keys<Probe>, Probe>;
using OpenTable = OpenAddressing<Key, std::uint32_t, Keys<Probe>, Probe>;
using Chains = ChainedTable<Key, std::uint32_t, Keys<Probe>, Probe>;
using AnyTable = std::variant<RobinHoodTable, OpenTable, Chains>;

constexpr std::uint32_t most_keys = 1'000'000;
// Well within the 16 bits of a probe length. A run of keys this long already costs millions of
// steps.
constexpr std::uint64_t most_probes = 16'000;

AnyTable make_table(const Params& params) {
  const BucketCount slots(params.integer("buckets"),
                          {params.number("maxLoad"), params.flag("grow")});
  const Keys<Probe> keys{params.text("hash") == "mixed"};
  const auto probing = params.choice<Probing>("probing");
  if (probing == Probing::robin_hood) return AnyTable(std::in_place_index<0>, slots, keys);
  if (probing == Probing::chained) return AnyTable(std::in_place_index<2>, slots, keys);
  return AnyTable(std::in_place_index<1>, sequence_of(probing), slots, keys);
}

void write_key(Json& json, Key key) {
  is_word(key) ? json.value(word_of(key)) : json.value(static_cast<std::int64_t>(key));
}

class RobinHoodScene final : public Scene {
 public:
  static Description description();

  explicit RobinHoodScene(const Setup& setup)
      : table_(make_table(setup.params)),
        random_(setup.seed),
        look_{.probing = setup.params.choice<Probing>("probing"),
              .mixed = setup.params.text("hash") == "mixed",
              .max_load = setup.params.number("maxLoad")},
        data_(read_words(setup.data, "key", most_keys)) {}

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override { draw_table(canvas, view(), step); }

  void state(Json& json) const override {
    const TableView table = view();
    json.field("size", table.size).field("buckets", table.count());
    json.field("probes", Probe::counted(HashCounter::probes))
        .field("longestProbe", LengthSummary(table.probe_lengths()).longest);
    json.key("slots").array();
    for (const Entry& entry : table.entries) {
      if (entry.occupied()) {
        write_key(json.object().key("key"), entry.key);
        json.field("psl", entry.probe_length).end();
      } else {
        entry.probe_length == Entry::empty ? json.null()
                                           : json.object().field("tombstone", true).end();
      }
    }
    for (const Node* head : table.heads) {
      if (head != nullptr) write_key(json.object().key("key"), head->key);
      head != nullptr ? json.field("psl", 0).end() : json.null();
    }
    json.end();
    if (!table.chained()) return;
    json.key("chains").array();
    for (const Node* node : table.heads) {
      for (json.array(); node != nullptr; node = node->next) write_key(json, node->key);
      json.end();
    }
    json.end();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const LengthSummary lengths(view().probe_lengths());
    return {{"probes", static_cast<double>(Probe::counted(HashCounter::probes))},
            {"longest probe", static_cast<double>(lengths.longest)},
            {"probe length variance", std::round(lengths.variance * 100) / 100}};
  }

  void refine(Element& element) const override {
    const auto* entry = element.as<Entry>();
    if (entry == nullptr) return;
    const TableView table = view();
    const bool old =
        address_of(table.old_entries.data()) + element.index * sizeof(Entry) == element.address;
    if (old) element.name = "old buckets";
    element.vacant = !entry->occupied() || (old && element.index < table.rehashed);
    element.identity = identity_of(entry->key);
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    if (std::string_view(cell.field_name()) != "key") return {};
    return cell.element.vacant ? "unused" : name_of(static_cast<Key>(cell.bits()));
  }

  [[nodiscard]] const char* source() const override {
    return std::array{"native/structures/hashing/robin_hood.hpp",
                      "native/structures/hashing/open_addressing.hpp",
                      "native/structures/hashing/chained_table.hpp"}[table_.index()];
  }

 private:
  [[nodiscard]] std::uint32_t keys_in_data(const Op& /*op*/) const { return data_.size(); }

  void load(std::uint32_t row) {
    with_key<Purpose::insert>(data_[row], {row, static_cast<std::uint32_t>(data_.size())});
  }

  template <Purpose purpose>
  void with_key(std::string_view text, OpProgress op) {
    begin(purpose);
    run_on(make_key(text), op);
  }

  template <Purpose purpose>
  void with_random_key(OpProgress op) {
    begin(purpose);
    run_on(purpose == Purpose::insert ? new_key(op.units) : drawn_key(), op);
  }

  void begin(Purpose purpose) {
    look_.purpose = purpose;
    // The last unit's word was kept until now, for its captions.
    Probe::release(std::exchange(spare_word_, nullptr));
  }

  void run_on(Key key, OpProgress op) {
    const std::uint64_t probes = Probe::counted(HashCounter::probes);
    const std::span<const Entry> before = view().entries;
    std::visit([this, key](auto& table) { apply(table, key); }, table_);
    const std::span<const Entry> after = view().entries;
    const bool rehashed = after.data() != before.data();
    const std::uint64_t taken = Probe::counted(HashCounter::probes) - probes;
    if (!rehashed && !look_.chained() && taken > most_probes) {
      fail(cat("one key took more than 16,000 probes. Try ", look_.mixed ? "" : "hash=mixed, or ",
               "a lower maxLoad"));
    }
    budget_.spend(taken, op, rehashed && after.size() == before.size());
  }

  template <class Table>
  void apply(Table& table, Key key) {
    if (look_.purpose == Purpose::find) {
      table.find(key);
    } else if (look_.purpose == Purpose::erase) {
      const char* const stored = stored_word(key);
      table.erase(key);
      Probe::release(stored);
    } else if (const Insertion result = table.insert(key, inserted_ + 1);
               result == Insertion::added) {
      ++inserted_;
      spare_word_ = nullptr;  // the table has it now
    } else if (result == Insertion::full) {
      fail(cat("there is no room for ", name_of(key), ": all ", grouped(table.size()),
               " buckets are taken and grow is false"));
    }
  }

  Key make_key(std::string_view text) {
    if (const std::optional<std::int64_t> number = as_number(text))
      return static_cast<Key>(*number);
    char* const word = Probe::allocate<char>(text.size() + 1, "word");
    word[text.copy(word, text.size())] = '\0';
    Probe::write(word, text.size() + 1);
    spare_word_ = word;
    return key_of(word);
  }

  // The table's own copy of a word, looked up behind the probe's back.
  [[nodiscard]] const char* stored_word(Key key) const {
    const std::optional<Key> stored = is_word(key) ? view().look_up(key) : std::nullopt;
    return stored ? word_of(*stored) : nullptr;
  }

  Key drawn_key() {
    if (drawn_.empty())
      fail("it picks among the keys of \"insert random\", and there are none yet");
    return drawn_[random_.below(static_cast<std::uint32_t>(drawn_.size()))];
  }

  // It has as few digits as the count allows.
  Key new_key(std::uint32_t count) {
    const TableView table = view();
    std::uint32_t limit = 100;
    while (limit < 4 * std::max(count, table.size)) limit *= 10;
    Key key{random_.below(limit)};
    while (table.look_up(key)) key = Key{random_.below(limit)};
    return drawn_.emplace_back(key);
  }

  [[nodiscard]] TableView view() const {
    TableView table = look_;
    const auto fill = [&table]<class Table>(const Table& real) {
      table.size = real.size();
      if constexpr (std::is_same_v<Table, Chains>) {
        table.heads = real.buckets();
        table.old_heads = real.retiring;
      } else {
        table.entries = real.buckets();
        table.old_entries = real.retiring;
        table.rehashed = real.rehashed;
      }
    };
    std::visit(fill, table_);
    return table;
  }

  AnyTable table_;
  Random random_;
  TableView look_;  // the parts that do not come from the table
  ProbeBudget budget_{look_.mixed};
  std::vector<std::string> data_;
  NoteVector<Key> drawn_;       // by insert random
  std::uint32_t inserted_ = 0;  // a key's value is its place in the order of arrival
  const char* spare_word_ = nullptr;
};

Description RobinHoodScene::description() {
  using Self = RobinHoodScene;
  using enum Purpose;
  const WordReader key{"key"};
  return describe_scene({
      op("insert KEY…", "Adds whole numbers or words. A repeat changes nothing.", "insert 5 21 oak")
          .each(key, &Self::with_key<insert>),
      op("insert random N", "Adds N new numbers, drawn from the seed.", "insert random 6")
          .times(most_keys, &Self::with_random_key<insert>),
      op("find KEY…", "Looks keys up.", "find 49 18").each(key, &Self::with_key<find>),
      op("find random N", "Looks up N of the keys that insert random added.")
          .times(most_keys, &Self::with_random_key<find>),
      op("erase KEY…", "Removes keys.", "erase 33").each(key, &Self::with_key<erase>),
      op("erase random N",
         "Picks one of those keys and removes it, N times. A key may be picked twice.")
          .times(most_keys, &Self::with_random_key<erase>),
      op("load").units(&Self::keys_in_data, &Self::load),
  });
}

}  // namespace

CACHEWALK_SCENE(RobinHoodScene)

}  // namespace cachewalk
