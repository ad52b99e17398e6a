#include "engine/examples.hpp"

#include <algorithm>
#include <utility>

#include "engine/cache_spec.hpp"

namespace cachewalk {
namespace {

// One sentence's Leeway, read.
class Freedom {
 public:
  Freedom(const Description& description, std::string_view sentence) {
    for (const Leeway& leeway : description.leeway) {
      for (const std::string_view opening : split(leeway.openings, '|')) {
        if (sentence.starts_with(opening)) words_ = split(leeway.settings, ' ');
      }
    }
  }

  [[nodiscard]] bool allows(std::string_view name, std::string_view value = {}) const {
    bool anything = false;
    for (const std::string_view word : words_) {
      const std::vector<std::string_view> parts = split(word, '=');
      if (parts.front() == name) return parts.size() == 1 || is_among(value, parts.back());
      anything |= word == "anything";
    }
    return anything;
  }

 private:
  static bool is_among(std::string_view value, std::string_view values) {
    const std::size_t dots = values.find("..");
    if (dots == std::string_view::npos) return std::ranges::count(split(values, '|'), value) > 0;
    const std::optional<double> number = parse_number(value);
    return number >= parse_number(values.substr(0, dots)) &&
           number <= parse_number(values.substr(dots + 2));
  }

  std::vector<std::string_view> words_;
};

// What decides a cache's hits and misses.
std::string geometry(const CacheSpec& spec) {
  std::string text =
      cat(policy_name(spec.policy), spec.prefetch ? "+" : "", spec.write_allocate ? "" : "-");
  for (const LevelSpec& level : spec.levels) text += level_summary(level);
  return text;
}

bool is_prepared(std::string_view data) { return data.starts_with("#cachewalk "); }
bool is_comment(const Op& op) { return op.is("mark") || op.is("say") || op.points(); }

// One run, held against the example that a sentence comes from.
class Likeness {
 public:
  Likeness(const Description& description, const Circumstances& run,
           const Examples::Sentence& sentence)
      : description_(description),
        run_(run),
        sentence_(sentence),
        preset_(sentence.preset != nullptr ? *sentence.preset : Preset{}),
        compared_(split(preset_.compare, '=').front()),
        freedom_(description, sentence.text) {}

  [[nodiscard]] bool holds(std::span<const PlannedOp> ops) const {
    return (run_.seed == 1 || freedom_.allows("seed")) && same_cache() && same_data() &&
           same_comparison() && agree(run_.params, sentence_.params) &&
           (freedom_.allows("ops") ? agree(*ops.back().params, sentence_.params) : same_ops(ops));
  }

 private:
  [[nodiscard]] bool agree(const Params& ours, const Params& theirs) const {
    return std::ranges::all_of(description_.params, [&](const Param& param) {
      const std::string& value = ours.text(param.name);
      return value == theirs.text(param.name) || param.name == compared_ ||
             freedom_.allows(param.name, value);
    });
  }

  [[nodiscard]] bool same_cache() const {
    if (compared_ == "cache" || freedom_.allows("cache")) return true;
    if (freedom_.allows("line", cat(run_.cache.levels.front().line))) return true;
    const char* const own = *preset_.cache != '\0' ? preset_.cache : description_.cache;
    return geometry(run_.cache) == geometry(parse_cache_spec(own));
  }

  [[nodiscard]] bool same_data() const {
    if (freedom_.allows("data")) return true;
    std::string own = preset_.data;
    const bool sampled = sentence_.preset == nullptr || description_.needs_data;
    if (own.empty() && sampled && description_.sample != nullptr) {
      own = description_.sample(run_.params);
    }
    if (!run_.data || own.empty()) return !run_.data && own.empty();
    // Beside an example's sentence, Embed stores no data in prepared form but the example's own.
    return *run_.data == own || (is_prepared(*run_.data) && !is_prepared(own));
  }

  // A sentence about variants needs all of them on screen, and no others.
  [[nodiscard]] bool same_comparison() const {
    if (compared_.empty() || freedom_.allows("compare")) return true;
    if (run_.compare.empty() || run_.compare.front() != compared_) return false;
    const std::string_view list = std::string_view(preset_.compare).substr(compared_.size() + 1);
    const std::vector<std::string_view> ours(run_.compare.begin() + 1, run_.compare.end());
    const std::vector<std::string> theirs =
        checked(split(list, list.find('|') == std::string_view::npos ? ',' : '|'));
    return std::ranges::is_permutation(checked(ours), theirs);
  }

  // Values of the compared setting, each in its one spelling.
  [[nodiscard]] std::vector<std::string> checked(
      const std::vector<std::string_view>& values) const {
    std::vector<std::string> spelt;
    Params params = run_.params;
    for (const std::string_view value : values) {
      spelt.push_back(compared_ == "cache" ? geometry(parse_cache_spec(value))
                                           : params.text(params.set(compared_, value).name));
    }
    return spelt;
  }

  // The same ops lead up to the sentence, each under the same params.
  [[nodiscard]] bool same_ops(std::span<const PlannedOp> ours) const {
    const bool tour = sentence_.preset == nullptr;
    const std::vector<Op> theirs = parse_ops(tour ? description_.tour(run_.params) : preset_.ops);
    const auto end = std::ranges::find_if(
        theirs, [this](const Op& op) { return op.is("say") && joined(op.args) == sentence_.text; });
    if (end == theirs.end()) return false;
    auto next = theirs.begin();
    Params expected = sentence_.params;
    Params before = expected;
    const auto pass_to_action = [&] {
      before = expected;
      for (; next != end && (is_comment(*next) || next->is("set")); ++next) {
        if (next->is("set")) expected = after_set(*next, expected);
      }
    };
    pass_to_action();
    for (const PlannedOp& planned : ours) {
      if (planned.number == 0 || is_comment(planned.op)) continue;
      const bool agrees = agree(*planned.params, expected);
      if (planned.op.is("set")) {
        if (!agrees && !agree(*planned.params, before)) return false;
        continue;
      }
      if (!agrees || next == end || !planned.op.is(next->name) || planned.op.args != next->args) {
        return false;
      }
      ++next;
      pass_to_action();
    }
    return next == end && agree(*ours.back().params, expected);
  }

  const Description& description_;
  const Circumstances& run_;
  const Examples::Sentence& sentence_;
  Preset preset_;
  std::string_view compared_;  // by the example
  Freedom freedom_;
};

}  // namespace

Examples::Examples(const Description& description, Circumstances circumstances)
    : description_(&description), circumstances_(std::move(circumstances)) {
  const Params defaults(description.params);
  for (const Preset& preset : description.presets) {
    Params params = defaults;
    for (const std::string_view setting : split(preset.params, ' ')) {
      const std::vector<std::string_view> parts = split(setting, '=');
      if (parts.size() == 2) params.set(parts.front(), parts.back());
    }
    collect(preset.ops, params, &preset);
  }
  if (description.tour != nullptr) collect_tours(defaults);
  for (const Leeway& leeway : description.leeway) {
    for (const std::string_view opening : split(leeway.openings, '|')) {
      const auto opens = [opening](const Sentence& each) { return each.text.starts_with(opening); };
      if (std::ranges::none_of(sentences_, opens)) fail(cat("no say begins ", quoted(opening)));
    }
  }
}

// Under another choice, a tour may have other things to say.
void Examples::collect_tours(const Params& defaults) {
  collect(description_->tour(defaults), defaults, nullptr);
  for (const Param& param : description_->params) {
    const bool flag = param.kind == Param::Kind::flag;
    for (const std::string_view value : flag ? split("false|true", '|') : param.choices) {
      Params params = defaults;
      params.set(param.name, value);
      collect(description_->tour(params), params, nullptr);
    }
  }
}

void Examples::collect(const std::string& ops, const Params& params, const Preset* preset) {
  for (const Op& op : parse_ops(ops)) {
    if (op.is("say") && !owns(op)) sentences_.push_back({joined(op.args), params, preset});
  }
}

const Examples::Sentence* Examples::find(const Op& op) const {
  if (!op.is("say")) return nullptr;
  const auto found = std::ranges::find(sentences_, joined(op.args), &Sentence::text);
  return found == sentences_.end() ? nullptr : &*found;
}

bool Examples::allow(std::span<const PlannedOp> ops) const {
  const Sentence* const sentence = find(ops.back().op);
  return sentence == nullptr || Likeness(*description_, circumstances_, *sentence).holds(ops);
}

}  // namespace cachewalk
