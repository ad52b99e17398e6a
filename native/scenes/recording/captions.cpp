// A recorded step's caption: its author's words, or else its values and what the cache made of it.
#include <algorithm>
#include <array>

#include "memory/tracer.hpp"
#include "scenes/recording/view.hpp"

namespace cachewalk::recording_scene {
namespace {

std::string authors_words(const Recording& recording, const RecordedStep& step) {
  const auto first = recording.values.begin() + static_cast<std::ptrdiff_t>(step.first_value);
  const std::vector<std::string_view> values(first,
                                             first + static_cast<std::ptrdiff_t>(step.value_count));
  std::string text;
  if (step.caption == nullptr) {
    for (const std::string_view value : values) text += cat(text.empty() ? ": " : ", ", value);
    return cat("Step ", bold(step.event), text, ".");
  }
  for (std::string_view rest = step.caption; !rest.empty();) {
    const std::size_t close = rest.substr(0, 4).find('}');
    const bool braced = rest.front() == '{' && close != std::string_view::npos;
    const std::int64_t index = braced ? parse_integer(rest.substr(1, close - 1)).value_or(-1) : -1;
    const bool known = index >= 0 && index < step.value_count;
    text += known ? bold(values[static_cast<std::size_t>(index)]) : std::string(1, rest.front());
    rest.remove_prefix(known ? close + 1 : 1);
  }
  return text;
}

std::string outcome(const MemoryMap& map, const Step& step) {
  if (step.accesses.empty()) return {};
  const auto missed = [](const Access& access) { return !access.outcome.hit(); };
  const auto miss = std::ranges::find_if(step.accesses, missed);
  if (miss == step.accesses.end()) {
    return step.accesses.size() == 1 ? " Its one access hits." : " Every access hits.";
  }
  const std::array reasons{"",
                           tracer->state.cache.was_flushed()
                               ? ": its line has not been fetched since the cache was emptied"
                               : ": its line has not been fetched yet",
                           ": newer lines have filled the cache since its last use",
                           ": other lines pushed it out of its set"};
  const auto others =
      static_cast<std::uint64_t>(std::count_if(miss + 1, step.accesses.end(), missed));
  const bool more = step.accesses.size() >= Step::most_accesses / 2;
  return cat(miss->write ? " Writing " : " Reading ", place_name(map, *miss), " is a ",
             bold("miss"), reasons[static_cast<std::size_t>(miss->outcome.miss_class)], ".",
             others > 0
                 ? cat(more ? " At least " : " ",
                       counted(others, "other access misses", "other accesses miss"), " too.")
                 : "");
}

}  // namespace

std::string place_name(const MemoryMap& map, const Access& access) {
  const Cell cell = map.locate(access.address);
  return cell.kind == Cell::Kind::unmapped ? hex(access.address)
                                           : MemoryMap::path(cell, access.size);
}

std::string caption_of(const RecordingView& view, const MemoryMap& map, const Step& step) {
  const Recording& recording = view.recording;
  const std::size_t own_steps = recording.steps.size() - (recording.cut_off ? 1 : 0);
  if (view.steps_done == 0) {
    return cat("A recording of a C++ program, in ", bold(counted(own_steps, "step")),
               ". Its addresses and bytes are real, and the cache is simulated.",
               recording.cut_off ? " The file is cut off, so it ends early." : "");
  }
  const RecordedStep& recorded = recording.steps[view.steps_done - 1];
  if (view.steps_done > own_steps) {
    return cat("The recording is ", bold("cut off"), " here, after ", counted(own_steps, "step"),
               ": the program stopped early, or the file is incomplete.");
  }
  if (step.is("end") && recorded.file == none) return "The recording ends." + outcome(map, step);
  return authors_words(recording, recorded) +
         (recorded.caption == nullptr ? outcome(map, step) : "");
}

}  // namespace cachewalk::recording_scene
