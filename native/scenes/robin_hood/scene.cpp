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

std::string tour(const Params& params) {
  std::string ops =
      "insert 17 2 7 23; insert 33; mark crowded; insert 49; find 33; find 65; erase 17";
  const bool usual = params.text("probing") == "robin-hood" && params.text("hash") == "identity" &&
                     params.integer("buckets") == 16 && params.number("maxLoad") >= 0.5;
  if (!params.flag("grow") && params.integer("buckets") < 6) return "insert 17; find 17; erase 17";
  if (!usual) return ops;
  return ops +
         "; say \"No key was left far from home, so each search read neighbouring slots: one or "
         "two cache lines. Now insert keys of your own.\"";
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
  return {
      .id = "robin-hood",
      .title = "Robin Hood hashing",
      .lesson = "Keys far from home take slots from keys close to home.",
      .group = "Containers",
      .order = 50,
      .source = "native/structures/hashing/robin_hood.hpp",
      .cache = "128,1,64",
      .variants = "probing=robin-hood,linear,quadratic,double,chained",
      .input = "keys",
      .input_help =
          "Up to 1,000,000 whole numbers or words: one a line, or a column of a CSV file.",
      .tour = tour,
      .params =
          {
              Param::choice("probing", "robin-hood|linear|quadratic|double|chained",
                            "What happens when a key's home is taken."),
              Param::integer("buckets", 16, 1, 1 << 22, "Buckets at the start; any number."),
              Param::choice("hash", "identity|mixed",
                            "A number as its own hash, or with its bits mixed."),
              Param::number("maxLoad", 0.9, 0.05, 1,
                            "The table doubles before its keys per bucket pass this."),
              Param::flag("grow", true, "Whether the table may double."),
              Param::text("column", "", "The data's column of keys, by name or by number from 1.")
                  .of_data(),
          },
      .ops =
          {
              op("insert KEY…", "Adds whole numbers or words. A repeat changes nothing.",
                 "insert 5 21 oak")
                  .each(key, &Self::with_key<insert>),
              op("insert random N", "Adds N new numbers, drawn from the seed.", "insert random 6")
                  .times(most_keys, &Self::with_random_key<insert>),
              op("find KEY…", "Looks keys up.", "find 49 18").each(key, &Self::with_key<find>),
              op("find random N", "Looks up N of the keys that insert random added.")
                  .times(most_keys, &Self::with_random_key<find>),
              op("erase KEY…", "Removes keys.", "erase 33").each(key, &Self::with_key<erase>),
              op("erase random N", "Removes N picks among those keys; a pick may repeat.")
                  .times(most_keys, &Self::with_random_key<erase>),
              op("load").units(&Self::keys_in_data, &Self::load),
          },
      .fields =
          {
              {"key", key_role},
              {"value", Role::field1},
              {"probe_length", length_role, "probe length"},
              {"next", link_role, "pointer"},
              {"heads", link_role, "pointer"},
              {"word", Role::field4, "a word's characters"},
          },
      .presets =
          {
              {"wrap", "Wrapping round the end", "buckets=8",
               "insert 6 7 14 15; mark full; erase 6; say \"The array is a ring: keys spilled past "
               "its end into slot 0, and the shift brought them back across it.\""},
              {"early-exit", "Giving up early", "",
               "insert 1 17 2 18 3 4 5 6 7; mark full; find 33; say \"33 is absent. Robin Hood "
               "knew at the first key that was nearer home; linear probing had to reach an empty "
               "slot.\"",
               "probing=robin-hood,linear"},
              {"growth", "Growth and rehash", "buckets=8 maxLoad=0.75",
               "insert 3 11 19 6 14 8; mark full; insert 27; say \"One insert moved every key. "
               "That is why a pointer into a flat table does not outlive an insert.\"",
               "", "256,2,64"},
              {"words", "Words as keys", "buckets=8 hash=mixed",
               "insert oak elm ash fir yew; find fir; find birch; erase elm; say \"A slot holds "
               "only a pointer to its word, so each comparison reads a second place in memory.\""},
              {"tombstones", "Tombstones against shifting", "",
               "insert 1 17 33 49 2; erase 17 33; mark erased; find 49 65; say \"Shifting back "
               "closed the gaps. Tombstones stay, and every later search has to step over them.\"",
               "probing=robin-hood,linear"},
              {"five", "Five ways to probe", "buckets=16 hash=mixed",
               "insert random 14; mark full; find random 14; find 1 2 3 4",
               "probing=robin-hood,linear,quadratic,double,chained"},
              {"variance", "Same mean, shorter tail", "buckets=4096 hash=mixed",
               "insert random 3686; mark full; say \"At a load of 0.9 both have the same mean "
               "probe length. Robin Hood shares it out evenly, so no key is left far from home.\"",
               "probing=robin-hood,linear", "4K,4,64"},
              {"large", "100,000 keys", "buckets=131072 hash=mixed",
               "insert random 100000; mark full; find random 20", "", "32K,8,64"},
          },
      .leeway =
          {
              {"No key was", "line=64..256 seed maxLoad grow column"},
              {"The array is|33 is|Shifting back", "cache seed maxLoad=0.6..1 grow column"},
              {"One insert", "cache seed probing=linear|quadratic|double hash column"},
              {"A slot holds",
               "cache seed probing=linear|quadratic|double buckets hash maxLoad grow column"},
              {"At a load", "cache seed maxLoad=0.9..1 grow column"},
          },
  };
}

}  // namespace

CACHEWALK_SCENE(RobinHoodScene)

}  // namespace cachewalk
