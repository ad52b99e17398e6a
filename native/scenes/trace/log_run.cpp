#include "scenes/trace/log_run.hpp"

#include <algorithm>
#include <utility>

#include "scenes/trace/lists.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::uint32_t references_a_unit = 2048;
constexpr std::uint64_t most_lines_touched = 40'000'000;
constexpr std::size_t most_named_in_memory = 200;
constexpr const char* log_name = "trace";

}  // namespace

LogRun::Whole::Whole(Intake& intake, std::uint32_t line_size)
    : log(std::move(intake.log)),
      text(std::move(intake.text)),
      binary(std::move(intake.binary)),
      profile(log.references, line_size) {
  for (std::uint32_t i = 0; binary && i < binary->origins.size() && first_file == nullptr; ++i) {
    const std::uint32_t line = binary->site_of_reference(i).line;
    if (line == 0) continue;
    first_own = i;
    first_file = binary->file_of(line).name.c_str();
  }
}

LogRun::LogRun(const Setup& setup)
    : intake_(setup.has_data ? std::make_unique<Intake>(setup.data, setup.params) : nullptr),
      ignores_sizes_(setup.params.text("counting") == "cachelab"),
      lists_accesses_(setup.params.text("list") == "accesses"),
      follows_calls_(setup.params.flag("calls")) {}

double LogRun::read_on() {
  if (!intake_) return 1;
  if (const double share = intake_->read_on(); share < 1) return share;
  const CacheLevel& level = tracer->state.cache.first();
  std::uint64_t lines = 0;
  for (const Reference& each : intake_->log.references) {
    lines += level.line_of(each.address + each.size - 1) - level.line_of(each.address) + 1;
  }
  if (lines > most_lines_touched && !ignores_sizes_) {
    fail("data: counted once for each line that they touch, accesses are limited to 40,000,000");
  }
  whole_ = std::make_unique<Whole>(*std::exchange(intake_, nullptr), level.spec().line);
  if (binary() != nullptr) ledger_.open(*binary());
  return 1;
}

std::uint32_t LogRun::units() const {
  return static_cast<std::uint32_t>(log().references.size() - 1) / references_a_unit + 1;
}

void LogRun::run(std::uint32_t unit) {
  const std::size_t total = log().references.size();
  const std::size_t end = std::min<std::size_t>((unit + 1) * references_a_unit, total);
  while (done_ < end) {
    const Reference& next = log().references[done_];
    copy_back();
    replay(next.touch(), next.address, ignores_sizes_ ? 1 : next.size, *this, *this);
  }
  whole_->profile.note_run(end);
  if (end < total) return;
  copy_back();
  finish();
}

void LogRun::copy_back() const {
  if (log().copy_backs.empty()) return;
  for (const CopyBack& each : log().copy_backs_before(done_)) {
    tracer->state.cache.copy_back(each.address);
  }
}

void LogRun::finish() const {
  if (binary() != nullptr && standings() == nullptr) {
    whole_->standings = std::make_unique<Standings>(*binary(), ledger_.counts());
  }
  if (whole_->first_file == nullptr) return step(Event("summary", "", 0));
  TracingProbe::step(at_line("summary", standings()->lines.front()));
}

void LogRun::access(std::uint64_t address, std::uint32_t size, bool write) {
  const std::uint32_t index = done_++;
  Reference& reference = whole_->log.references[index];
  ++by_kind_[reference.kind];
  const Tracer::State& state = tracer->state;
  const Binary* const charged = binary();
  const std::uint32_t line = state.cache.line_size();
  const std::uint64_t evictions = state.cache.first().counts.evictions;
  for (std::uint32_t part = 0; size > 0; address += part, size -= part) {
    part = std::min(size, line - (static_cast<std::uint32_t>(address) & (line - 1)));
    const std::uint32_t misses = state.misses;
    const std::uint64_t used = state.cache.bytes_used();
    TracingProbe::access(address, part, write);
    const bool missed = state.misses != misses;
    if (charged != nullptr) {
      ledger_.count(*charged, index, address, missed, state.cache.bytes_used() - used);
    }
    if (!missed) continue;
    whole_->profile.note_miss(index, address);
    reference.missed = true;
  }
  if (state.cache.first().counts.evictions != evictions) reference.evicted = true;
}

// Outside the user's lines, the file stays on show with no line marked.
Event LogRun::at_line(const char* name, std::uint32_t account) const {
  if (account != 0) {
    return {name, binary()->file_of(account).name.c_str(), binary()->accounts[account].line};
  }
  const char* const shown = tracer->state.mark.file;
  return {name, *shown != '\0' ? shown : whole_->first_file, 0};
}

void LogRun::step(Event event) const {
  if (whole_->first_file != nullptr) {
    event = at_line(event.name, binary()->site_of_reference(done_ - 1).line);
  } else if (!whole_->text.empty()) {
    event = Event(event.name, log_name, log().line_numbers[done_ - 1]);
  }
  TracingProbe::step(event);
}

void LogRun::add_state(Json& json) const {
  constexpr std::array formats{"", "lackey", "din", "pin", "plain"};
  json.field("format", formats[static_cast<std::size_t>(log().format)]);
  json.field("skippedLines", log().skipped).field("cutOff", log().cut_off);
  if (log().narrowed_from > 0) {
    json.field("leftOut", log().narrowed_from - log().references.size());
  }
  if (binary() != nullptr) {
    const auto& [base, doubt] = binary()->placement;
    json.key("binary").object().field("name", binary()->symbols.name).field("base", base);
    doubt.empty() ? json.key("warning").null().end() : json.field("warning", doubt).end();
  }
  if (lists_accesses_) json.list("outcomes", latest_outcomes(*this));
}

void LogRun::add_variables(std::vector<Region>& regions) const {
  if (standings() == nullptr) return;
  const std::span<const std::uint32_t> all = standings()->variables;
  for (const std::uint32_t account : all.first(std::min(all.size(), most_named_in_memory))) {
    const Symbols::Global& global = binary()->global_of(account);
    regions.push_back({binary()->placement.base + global.address, global.size,
                       &type_of<std::uint8_t>(), global.name.c_str()});
  }
}

const char* LogRun::source() const {
  if (whole_->first_file != nullptr) return whole_->first_file;
  return whole_->text.empty() ? nullptr : log_name;
}

std::string LogRun::document(std::string_view name) const {
  constexpr std::string_view part = "#list ";
  // The source pane asks for this form first.
  constexpr std::string_view shown = "#bare ";
  if (name == log_name) return whole_->text;
  if (name.starts_with(part)) {
    const std::int64_t number = parse_integer(name.substr(part.size())).value_or(0);
    return list_part(*this, static_cast<std::uint16_t>(number));
  }
  const bool for_pane = name.starts_with(shown);
  if (for_pane) name.remove_prefix(shown.size());
  const Symbols::File* const file = binary() != nullptr ? binary()->file_named(name) : nullptr;
  if (file == nullptr) return {};
  if (!for_pane || !file->text.empty()) return file->text;
  return cat("// The text of ", file->name, " did not come with the binary.");
}

}  // namespace cachewalk::trace_scene
