// What a step of a program did, in words.
#include <algorithm>

#include "engine/text.hpp"
#include "objects/part_names.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"
#include "scenes/program/changes.hpp"
#include "scenes/program/narration.hpp"
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_listed = 3;
constexpr std::size_t most_arguments = 4;

std::string times(std::uint64_t count) {
  return count == 1 ? "once" : count == 2 ? "twice" : cat(grouped(count), " times");
}

std::string quoted_text(std::string_view text) {
  return cat("\"", escaped(text.substr(0, 200), 40, '"'), "\"");
}

class StepTeller {
 public:
  StepTeller(const Process& process, const Step& step)
      : process_(process),
        machine_(process.machine()),
        deeds_(process.deeds()),
        step_(step),
        terms_(process),
        line_(terms_.line(process.line_at(process.depth()))),
        is_optimised_(process.program().source_map.is_optimised),
        // A function that is optimised may be inside another by its first line or its last.
        callee_(machine_.shown_calls().back().depth_outside + 1) {}

  std::string tell() {
    const bool is_return = step_.is("return");
    const std::vector<std::string> arguments = arguments_if_entered();
    changes_ = find_changes(terms_, is_entered_, is_return && !has_last_word());
    std::string cause;
    std::vector<std::string> did = predicates_of(terms_, changes_, cause);
    add_traffic(did);
    const std::string deeds = listed(did);

    std::string text;
    if (terms_.is_start_up()) {
      text = cat("Before main, ", cause, line_, " ", did.empty() ? "sets up a global" : deeds, ".");
    } else if (is_entered_) {
      text = cat(terms_.function(callee_), " is called", arguments.empty() ? "" : " with ",
                 listed(arguments), is_return ? cat(", and returns", result()) : "", ".");
      if (did.empty()) return misses() == 0 ? text : text + cache_sentence(true);
      // The caller's line has no step until the call is over, so this may be its doing.
      text += cat(" ", cause, cause.empty() ? "This step " : "this step ", deeds, ".");
    } else if (is_return) {
      text = cat(terms_.function(callee_), " returns", result(), ".");
      const std::string values = did.empty() ? tested_values() : "";
      if (!values.empty()) text = cat("With ", values, " on ", line_, ", ", text);
      if (did.empty()) return text + cache_sentence(true);
      text = cat(opening(cause, line_), " ", deeds, ", and ", text);
    } else if (!did.empty()) {
      text = cat(opening(cause, line_), " ", deeds, ".");
    } else {
      return idle_line();
    }
    if (deeds_.files_tried != machine_.traffic.files_tried) {
      return text + " A program here has no files, so use standard input.";
    }
    return text + cache_sentence(is_return && !is_entered_ && !terms_.is_start_up());
  }

  [[nodiscard]] std::string tell_skip() const {
    const std::uint32_t last = process_.passed_lines().last;
    const std::uint32_t first = std::min(step_.event.line, last);
    return cat(
        first == last ? cat("Line ", last, " runs") : cat("Lines ", first, " to ", last, " run"),
        " in one step.", cache_sentence(true));
  }

 private:
  [[nodiscard]] bool is_back() const { return deeds_.depth > process_.depth() && !is_optimised_; }

  [[nodiscard]] std::string opening(const std::string& cause, const std::string& subject) const {
    if (!cause.empty()) return cause + subject;
    return is_back() ? cat("Back in ", terms_.function(process_.depth()), ", ", subject)
                     : with_capital(subject);
  }

  // A function on one line has only the step in which it returns.
  std::vector<std::string> arguments_if_entered() {
    // One whose first line makes a call has its first step after that.
    if (deeds_.depth > callee_ && !is_optimised_) return {};
    is_entered_ = (step_.is("call") && deeds_.depth <= callee_) ||
                  (step_.is("return") && deeds_.depth < callee_);
    // Optimised code may have changed them by the end of its first line.
    if (is_optimised_ || step_.is("line")) return {};
    const Viewpoint caller(process_, Viewpoint::Time::after, callee_ - 1);
    std::vector<std::string> arguments;
    for (const Variable& variable : process_.frame(callee_).variables) {
      const Value& value = variable.value;
      if (!process_.program().declarations[variable.declaration].is_parameter) continue;
      const bool is_given = process_.journal().was_initialised(value.address, value.type->size);
      is_entered_ = is_entered_ || is_given;
      // The caller builds a struct that is passed by value.
      const bool is_intact = is_given || (value.type->kind == TypeKind::record && step_.is("call"));
      const std::string name = variable.name;
      if (!is_intact || value.bytes == nullptr || name.empty() || name == "this") continue;
      if (terms_.value(value) == "{}") continue;
      // What it refers to may have changed since.
      const Value object = referent(process_, value);
      if (is_reference(*value.type) && process_.was_written(object.address, object.type->size) &&
          !step_.is("call")) {
        continue;
      }
      if (arguments.size() == most_arguments) {
        arguments.back() = "more";
        break;
      }
      arguments.push_back(terms_.binding(caller, name, value));
    }
    return arguments;
  }

  // The optimiser drops results that nothing uses, and a struct is returned through memory.
  [[nodiscard]] std::string result() const {
    const Type* const type = process_.function_at(callee_).result;
    if (type == nullptr || is_optimised_ || type->size > 8 || type->kind > TypeKind::text)
      return {};
    const Value value{type, 0, reinterpret_cast<const std::uint8_t*>(&machine_.result())};
    if (is_pointer(*type) && bits_of(value) != 0 && !text_in(process_, value, 1)) {
      const std::string target = terms_.target(terms_.after, value, "");
      if (target == "*this") return {};
      if (!target.empty()) return cat(is_reference(*type) ? " " : " a pointer to ", target);
    }
    return cat(" ", bold(terms_.value(value)));
  }

  void add_traffic(std::vector<std::string>& did) const {
    const machine::Traffic& traffic = machine_.traffic;
    if (traffic.files_tried != deeds_.files_tried) did = {"tries to open a file"};
    if (traffic.input_read > deeds_.input_read) did.insert(did.begin(), "reads standard input");
    const std::string_view output = std::string_view(traffic.output).substr(deeds_.output);
    if (!output.empty()) did.push_back(cat("prints ", quoted_text(output)));
    if (traffic.errors.size() > deeds_.errors) {
      const std::string_view errors = std::string_view(traffic.errors).substr(deeds_.errors);
      did.push_back(cat("prints ", quoted_text(errors), " to standard error"));
    }
  }

  // The line whose code comes next; none if the function is about to return.
  [[nodiscard]] SourceLine next_line() const {
    const machine::SourceMap& map = process_.program().source_map;
    const std::uint32_t address = machine_.shown_calls().back().address;
    const auto row = std::ranges::partition_point(
        map.rows, [&](const auto& each) { return each.address <= address; });
    if (row == map.rows.begin() || row[-1].site >= map.sites.size()) return {};
    return process_.program().lines[map.sites[row[-1].site].line];
  }

  [[nodiscard]] std::string_view code() const {
    const SourceLine line = process_.line_at(process_.depth());
    return line.file != nullptr ? trimmed(line.file->line(line.number)) : std::string_view{};
  }

  [[nodiscard]] bool begins_with(std::initializer_list<std::string_view> keywords) const {
    std::string_view rest = code();
    for (const std::string_view word : {"}", "else"}) {
      if (rest.starts_with(word)) rest = trimmed(rest.substr(word.size()));
    }
    return std::ranges::count(keywords, rest.substr(0, rest.find_first_of("( ;"))) > 0;
  }

  [[nodiscard]] bool is_condition() const { return begins_with({"if", "while", "for", "switch"}); }

  // A function ends after a plain statement, so no destructor has spoilt its variables.
  [[nodiscard]] bool has_last_word() const {
    return !is_entered_ && !is_optimised_ && code().find("return") == std::string_view::npos &&
           code().find('}') == std::string_view::npos;
  }

  // What a condition had to go by. A range-for has only its hidden iterator.
  [[nodiscard]] std::string tested_values() const {
    if (!is_condition() || is_optimised_ || is_back()) return {};
    return changes_.has_hidden ? "" : terms_.values_on_line();
  }

  [[nodiscard]] std::string idle_line() const {
    const SourceLine here = process_.line_at(process_.depth());
    const SourceLine next = next_line();
    const bool moves =
        next.file != nullptr && (next.number != here.number || next.file != here.file);
    const std::string onward = moves ? cat("goes on to ", terms_.line(next)) : "goes round again";
    if (const std::string values = tested_values(); !values.empty()) {
      return cat("With ", values, ", ", line_, " ", onward, ".", cache_sentence(false));
    }
    const std::vector<std::string> read = places(false);
    const char* const unseen = process_.accesses() == deeds_.accesses
                                   ? "works only in registers"
                                   : "changes no variable in memory";
    const bool jumps = is_condition() || begins_with({"return", "break", "continue", "goto"});
    const std::string rest = jumps && moves        ? onward
                             : is_back()           ? "finishes"
                             : is_optimised_       ? unseen
                             : changes_.has_hidden ? "changes none of the variables"
                                                   : "changes nothing";
    const std::string reads = read.empty() ? "" : cat("reads ", listed(read), " and ");
    return cat(opening("", line_), " ", reads, rest, ".", cache_sentence(false));
  }

  // By name, the step's few misses or its few reads; empty if there are more, or one has no name.
  [[nodiscard]] std::vector<std::string> places(bool missed) const {
    const std::uint64_t count = missed ? misses() : process_.accesses() - deeds_.accesses;
    if (count > most_listed) return {};
    std::vector<std::string> names;
    std::uint64_t seen = 0;
    for (const Access& access : step_.accesses) {
      if (missed ? access.outcome.hit() : access.write) continue;
      const std::string name = place_of(access);
      if (name.empty() || ++seen > count) return {};
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return seen == count ? names : std::vector<std::string>{};
  }

  [[nodiscard]] std::string place_of(const Access& access) const {
    const std::optional<Block> block = process_.block_at(access.address);
    if (block && deeds_.made(block->serial)) {
      if (block->is_freed) return "a temporary block";
      const Type* const type = terms_.typed(*block).type;
      const std::string_view part = type != nullptr ? part_name(*type) : "";
      if (part == "buckets") return "the new buckets";
      const bool is_node =
          part == "nodes" || (type != nullptr && type->size == block->size && is_linked(*type));
      return is_node ? "the new node" : "the new block";
    }
    // A read is of what the names meant before the line changed them.
    const Viewpoint& view = access.write ? terms_.after : terms_.before;
    const std::optional<ValuePath> path = terms_.path(view, access.address, access.size);
    if (!path) return {};
    const std::string_view part = path->part;
    if (part.empty() || holds(path->value, access.address)) return path->text;
    return part == "spare room" ? path->text : cat(possessive(path->text), " ", part);
  }

  [[nodiscard]] std::string place_of(const Account& account) const {
    const Declaration& owner = process_.program().declarations[account.owner];
    const std::string name = escaped(owner.name, 40);
    if (!account.is_heap) return account.owner != 0 ? name : "constants or library data";
    const bool has_links = account.type != nullptr && is_linked(*account.type);
    if (account.owner == 0 || has_links) {
      return cat(has_links ? "nodes" : "blocks", " from ", terms_.line(account.line));
    }
    const std::string_view part =
        account.type != nullptr ? part_name(*account.type, owner.type) : "";
    return part.empty() || part == "elements" ? name : cat(possessive(name), " ", part);
  }

  [[nodiscard]] std::uint32_t misses() const { return tracer->state.misses - deeds_.misses; }

  // Most first.
  [[nodiscard]] std::string misses_by_owner() const {
    std::vector<std::pair<std::string, std::uint32_t>> shares;
    for (const Account& account : process_.ledger().accounts()) {
      if (account.missed_at != tracer->state.steps || account.step_misses == 0) continue;
      const std::string place = place_of(account);
      auto share = std::ranges::find_if(shares, [&](auto& each) { return each.first == place; });
      if (share == shares.end()) share = shares.insert(share, {place, 0});
      share->second += account.step_misses;
      for (; share != shares.begin() && share[-1].second < share->second; --share) {
        std::swap(share[-1], *share);
      }
    }
    if (shares.empty()) return {};
    if (shares[0].second == misses())
      return cat(misses() > 2 ? ", all in " : ", in ", shares[0].first);
    if (shares.size() > most_listed) shares.resize(most_listed - 1);
    std::vector<std::string> parts;
    std::uint32_t left = misses();
    for (const auto& [place, count] : shares) {
      parts.push_back(cat(grouped(count), " in ", place));
      left -= count;
    }
    if (left > 0) parts.push_back(cat(grouped(left), " elsewhere"));
    return cat(": ", listed(parts));
  }

  // With a space before it, unless it is empty.
  [[nodiscard]] std::string cache_sentence(bool is_of_step) const {
    const std::uint64_t accesses = process_.accesses() - deeds_.accesses;
    if (accesses == 0 || tracer->muted) return {};
    if (misses() == 0) {
      if (accesses == 1) return is_of_step ? " The one access hits." : " Its one access hits.";
      return accesses == 2 ? " Both accesses hit."
                           : cat(" All ", grouped(accesses), " accesses hit.");
    }
    const std::vector<std::string> names = places(true);
    const bool is_each_named = names.size() == misses();
    return cat(is_of_step ? " This step" : " It", " misses ", bold(times(misses())),
               is_each_named ? cat(", in ", listed(names)) : misses_by_owner(), ".");
  }

  const Process& process_;
  const machine::Machine& machine_;
  const Deeds& deeds_;
  const Step& step_;
  Terms terms_;
  std::string line_;
  bool is_optimised_;
  std::uint32_t callee_;  // the depth of the function that is called, or returns
  bool is_entered_ = false;
  Changes changes_;
};

}  // namespace

std::string caption_of(const Process& process, const Step& step, std::uint32_t limit) {
  if (step.is_any({"line", "call", "return", "skip"})) {
    std::string own = authors_caption(process, step);
    if (!own.empty()) return own;
    StepTeller teller(process, step);
    return step.is("skip") ? teller.tell_skip() : teller.tell();
  }
  if (step.is_any({"exit", "fault", "limit"})) return ending_of(process, limit);
  if (!step.is("start")) return {};
  if (process.directions().skips_unsaid) return "The program is about to start.";
  return "The program is about to start. Step forward to run it a line at a time, and see what "
         "each line changes and where it misses the cache.";
}

}  // namespace cachewalk::program_scene
