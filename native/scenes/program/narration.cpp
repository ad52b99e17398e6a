#include "scenes/program/narration.hpp"

#include <algorithm>

#include "memory/tracer.hpp"
#include "objects/containers.hpp"
#include "objects/leaves.hpp"
#include "objects/utf8.hpp"
#include "objects/value_text.hpp"
#include "scenes/program/viewpoint.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::uint32_t most_calls_searched = 32;
constexpr std::uint32_t most_nodes_targeted = 2000;
constexpr std::uint32_t longest_value = 120;

// The names of one call, now and as the step began.
class Narrator {
 public:
  Narrator(const Process& process, std::uint32_t depth)
      : process_(process),
        earlier_(process, Viewpoint::Time::before, depth),
        before_{&earlier_, [this, depth](auto name) { return named(earlier_, depth, name); }},
        now_{&process, [this, depth](auto name) { return named(process_, depth, name); },
             &before_} {}

  [[nodiscard]] Operand value_of(const Formula& formula) const { return formula.evaluate(now_); }

  [[nodiscard]] bool knows_all(const Template& text) const {
    return std::ranges::all_of(text.parts, [this](const Template::Part& part) {
      return !part.value || value_of(part.value).kind == Operand::Kind::text ||
             text_of(value_of(part.value), part.notation) != "?";
    });
  }

  [[nodiscard]] std::string tell(const Template& text) const {
    std::string told;
    for (const Template::Part& part : text.parts) {
      told += without_marks(part.words);
      if (!part.value) continue;
      const Operand value = value_of(part.value);
      const bool is_count =
          part.value.text().starts_with('$') && value.kind == Operand::Kind::whole;
      if (is_count && value.whole >= 0 && part.notation == Notation::usual) {
        told += bold(grouped(static_cast<std::uint64_t>(value.whole)));
        continue;
      }
      told += value.kind == Operand::Kind::text ? without_marks(value.text)
                                                : bold(text_of(value, part.notation));
    }
    return told;
  }

 private:
  [[nodiscard]] Operand named(const World& world, std::uint32_t depth,
                              std::string_view name) const {
    const LevelCounts& counts = tracer->state.cache.first().counts;
    if (name == "$misses") return Operand::of(static_cast<std::int64_t>(counts.misses));
    if (name == "$accesses") return Operand::of(static_cast<std::int64_t>(counts.accesses));
    if (name == "$missed") return Operand::of(tracer->state.misses - process_.deeds().misses);
    return Operand::of(variable_named(world, depth, name));
  }

  [[nodiscard]] std::string text_of(const Operand& value, Notation notation) const {
    using Kind = Operand::Kind;
    const Value& object = value.object;
    if (const auto whole = value.integer(); whole && notation != Notation::usual) {
      const auto number = static_cast<std::uint64_t>(*whole);
      std::uint32_t bits = 8;
      while (bits < 64 && number >> bits != 0) bits *= 2;
      if (object.type != nullptr)
        bits = object.bit_width > 0 ? object.bit_width : 8 * object.type->size;
      return in_notation(number, bits, notation, false);
    }
    switch (value.kind) {
      case Kind::whole:
        return cat(value.whole);
      case Kind::natural:
        return cat(static_cast<std::uint64_t>(value.whole));
      case Kind::truth:
        return value.whole != 0 ? "true" : "false";
      case Kind::real:
        return cat(value.real);
      case Kind::object:
        if (const auto text = text_in(process_, object, longest_value)) return escaped(*text);
        return picture::leaf_text(process_, object, longest_value);
      default:
        return "?";
    }
  }

  const Process& process_;
  Viewpoint earlier_;
  Setting before_;
  Setting now_;
};

std::vector<Target> targets_of(const World& world, const Operand& operand) {
  const Value& value = operand.object;
  if (value.type == nullptr || value.address == 0) return {};
  const Target own{value.address,
                   operand.end != 0 ? operand.end - value.address : value.type->size};
  const Container container(world, value);
  if (operand.end != 0 || value.type->kind != TypeKind::record || container.size() == 0)
    return {own};
  // What a container holds comes first, since that is what the picture shows of it.
  std::vector<Target> targets;
  container.each(0, most_nodes_targeted, [&](const Item& item) {
    const Value& each = item.node.type != nullptr ? item.node : item.value;
    const bool is_buffer = container.buffer() == each.address && !container.is_single();
    targets.push_back({each.address, each.type->size * (is_buffer ? container.size() : 1)});
    return !is_buffer;
  });
  targets.push_back(own);
  return targets;
}

// From the innermost call outwards.
void each_depth(const Process& process, const std::function<bool(std::uint32_t)>& visit) {
  const std::uint32_t calls = std::min(process.depth(), most_calls_searched);
  for (std::uint32_t up = 0; up < calls && visit(process.depth() - up);) ++up;
}

}  // namespace

bool applies(const Cue& cue, const Process& process, std::uint32_t depth) {
  return !cue.condition || Narrator(process, depth).value_of(cue.condition).holds();
}

std::string authors_caption(const Process& process, const Step& step) {
  const SourceFile* const file = process.line_at(process.depth()).file;
  std::string caption;
  for (const Cue& cue : process.directions().cues) {
    const bool is_here = cue.file == file && cue.lines.contain(step.event.line);
    if (cue.kind != Cue::Kind::say || !is_here || !applies(cue, process, process.depth())) continue;
    const Narrator narrator(process, process.depth());
    if (process.program().source_map.is_optimised && !narrator.knows_all(cue.text)) return {};
    caption += cat(caption.empty() ? "" : " ", narrator.tell(cue.text));
  }
  return caption;
}

void add_authors_pointing(Pointing& pointing, const Process& process) {
  for (const Cue& cue : process.directions().cues) {
    if (cue.targets.empty()) continue;
    each_depth(process, [&](std::uint32_t depth) {
      const SourceLine line = process.line_at(depth);
      if (line.file != cue.file || !cue.lines.contain(line.number)) return true;
      if (!applies(cue, process, depth)) return false;
      const Narrator narrator(process, depth);
      for (const Formula& path : cue.targets) {
        const std::vector<Target> found = targets_of(process, narrator.value_of(path));
        if (cue.kind == Cue::Kind::focus) {
          pointing.focus.insert(pointing.focus.end(), found.begin(), found.end());
        } else if (!found.empty()) {
          pointing.notes.push_back({found[0], without_marks(narrator.tell(cue.text))});
        }
      }
      return false;
    });
  }
}

std::vector<Target> targets_named(const Process& process, const Formula& path) {
  std::vector<Target> found;
  const auto look = [&](std::uint32_t depth) {
    found = targets_of(process, Narrator(process, depth).value_of(path));
    return found.empty();
  };
  process.depth() == 0 ? (void)look(0) : each_depth(process, look);
  return found;
}

}  // namespace cachewalk::program_scene
