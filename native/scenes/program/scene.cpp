// Scene program: a user's own C or C++, compiled to WebAssembly and run a line at a time.
#include "panes/scene.hpp"

#include <algorithm>
#include <memory>

#include "objects/library.hpp"
#include "objects/picture.hpp"
#include "objects/value.hpp"
#include "scenes/program/narration.hpp"
#include "scenes/program/view.hpp"

namespace cachewalk {
namespace {

using namespace program_scene;

// So many calls at each end of the stack have their variables in the memory pane.
constexpr std::uint32_t mapped_frames = 32;
constexpr std::uint64_t million = 1'000'000;

// Beyond this many accesses, nearly every cell would be outlined.
constexpr std::size_t most_marked_in_a_skip = 64;

// As a shell would: at spaces, except within quotes or after a backslash.
std::vector<std::string> split_arguments(std::string_view text) {
  std::vector<std::string> words{"program"};
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool is_space = quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n');
    if (!is_space && !in_word) words.emplace_back();
    in_word = !is_space;
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else if (letter == '\\' && quote != '\'' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (in_word) {
      words.back() += letter;
    }
  }
  if (quote != 0) fail("args: a quote is never closed");
  return words;
}

// What seeking leaves alone.
struct Lasting {
  explicit Lasting(const Setup& setup)
      : program(setup.data),
        directions(program),
        surroundings{split_arguments(setup.params.text("args")), setup.params.text("stdin"),
                     setup.seed, tracer->state.cache.line_size()},
        limit(setup.params.integer("limit")) {}
  Lasting(const Lasting&) = delete;
  Lasting& operator=(const Lasting&) = delete;
  ~Lasting() { FieldMap::forget_all(); }

  Program program;
  Directions directions;
  machine::Surroundings surroundings;
  Journal journal;
  MarkLog marks;
  std::uint32_t limit;         // millions of instructions
  std::uint32_t units = 0;     // known once the run has ended
  std::uint64_t furthest = 0;  // the most instructions that have ever run
};

class ProgramScene final : public Scene {
 public:
  static Description description() {
    return describe_scene(
        {op("load").units(&ProgramScene::units, &ProgramScene::play).open_ended()});
  }

  explicit ProgramScene(const Setup& setup)
      : lasting_(std::make_unique<Lasting>(setup)),
        process_(lasting_->program, lasting_->directions, lasting_->surroundings, lasting_->journal,
                 lasting_->marks),
        internals_(setup.params.text("show") == "internals") {}

  std::string cut_short() override {
    if (lasting_->units > 0) return {};
    const auto reached = static_cast<std::uint32_t>(lasting_->furthest / million);
    lasting_->limit = std::min(lasting_->limit, reached + 1);
    return cat("limit=", lasting_->limit);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(process_, step, lasting_->limit);
  }
  void state(Json& json) const override { write_state(json, process_); }
  [[nodiscard]] std::string profile() const override { return profile_json(process_); }
  [[nodiscard]] std::vector<Chapter> chapters() const override { return process_.chapters(); }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"accesses", static_cast<double>(process_.counted_accesses())},
            {"instructions", static_cast<double>(process_.counted_instructions())},
            {"heap blocks", static_cast<double>(process_.live_blocks())}};
  }

  void draw(Canvas& canvas, const Step& step) const override {
    const machine::Fault& fault = process_.machine().fault();
    draw_world(canvas, canvas.area(), process_,
               {.accesses = step.accesses,
                .cache = &tracer->state.cache,
                .internals = internals_,
                .fault_address = fault.address,
                .fault_size = fault.size,
                .fault_block = fault.block,
                .leaked = process_.leaked(),
                .is_returning = step.is("return"),
                .pointed = canvas.pointed(),
                .drawings = &lasting_->directions.drawings,
                .shows_footprints = process_.shows_footprints(),
                .shows_marks = !step.is("skip") || step.accesses.size() <= most_marked_in_a_skip});
  }

  [[nodiscard]] std::vector<Target> targets_of(std::string_view path) const override {
    return targets_named(process_, formula_of(path));
  }
  [[nodiscard]] bool may_have(std::string_view path) const override {
    const Formula formula = formula_of(path);
    return formula && lasting_->directions.knows(formula);
  }
  void add_pointing(Pointing& pointing, const Step& /*step*/) const override {
    add_authors_pointing(pointing, process_);
  }

  // The block of a fault, or else the program's own data before the library's.
  [[nodiscard]] std::optional<Access> chief_access(const Step& step) const override {
    const machine::Fault& fault = process_.machine().fault();
    if (const std::optional<Block> block = process_.block_at(fault.block)) {
      const std::uint64_t last = block->address + std::max(block->size, 1U) - 1;
      return Access{std::clamp<std::uint64_t>(fault.address, block->address, last), 1};
    }
    const std::vector<Variable> globals = process_.globals();
    const auto own =
        std::find_if(step.accesses.rbegin(), step.accesses.rend(), [&](const Access& access) {
          if (const std::optional<Block> block = process_.block_at(access.address))
            return block->line != 0;
          const auto holds_it = [&](const Variable& each) {
            return holds(each.value, access.address);
          };
          return machine::AddressSpace::is_on_stack(static_cast<std::uint32_t>(access.address)) ||
                 std::ranges::any_of(globals, holds_it);
        });
    return own != step.accesses.rend() ? *own : Scene::chief_access(step);
  }

  void refine(Element& element) const override {
    element.type = &active_type({element.type, element.address, element.bytes});
  }

  void refine_block(Region& region) const override {
    const machine::Allocation* const allocation =
        process_.machine().memory.block_near(static_cast<std::uint32_t>(region.address));
    if (allocation == nullptr) {
      region.name = "library data";
      return;
    }
    const Block block = process_.block_of(*allocation);
    if (block.type != nullptr || block.is_freed)
      region.type = block.is_freed ? nullptr : block.type;
    region.name = *block.name != '\0'     ? block.name
                  : block.type != nullptr ? block.type->name
                                          : "block";
  }

  void add_regions(std::vector<Region>& regions) const override {
    const auto add = [&](const std::vector<Variable>& variables) {
      for (const Variable& variable : variables) {
        const Value& value = variable.value;
        if (value.address == 0 || value.bytes == nullptr) continue;
        regions.push_back(
            {value.address, value.type->size, value.type, variable.name, value.bytes});
      }
    };
    add(process_.globals());
    for (std::uint32_t depth = 1; depth <= process_.depth(); ++depth) {
      if (depth > mapped_frames) depth = std::max(depth, process_.depth() - mapped_frames + 1);
      add(process_.frame(depth).variables);
    }
  }

  [[nodiscard]] const char* source() const override { return main_file(); }
  [[nodiscard]] const char* main_file() const override {
    return lasting_->program.main_file().name.c_str();
  }
  // Besides the sources, "#output" and "#errors" are what the program has written so far,
  // and "#callers" has a row of file and line for each of the nearest calls that are waiting.
  // "#marks" is MarkLog::rows, and "#bare FILE" a file that has directions, without them.
  [[nodiscard]] std::string document(std::string_view name) const override {
    const machine::Traffic& traffic = process_.machine().traffic;
    if (name == "#output") return {traffic.output.data(), traffic.output.size()};
    if (name == "#errors") return {traffic.errors.data(), traffic.errors.size()};
    if (name == "#callers") return callers();
    if (name == "#marks") return lasting_->marks.rows();
    if (name.starts_with("#bare ")) {
      const auto& texts = lasting_->directions.bare_texts;
      const auto bare = texts.find(name.substr(6));
      return bare == texts.end() ? "" : bare->second;
    }
    const auto& files = lasting_->program.files;
    const auto file = std::ranges::find(files, name, &SourceFile::name);
    return file == files.end() ? "" : file->text;
  }

 private:
  // Empty if the path is none that C++ could write.
  [[nodiscard]] Formula formula_of(std::string_view path) const {
    Formula formula;
    attempt([&] { formula = lasting_->directions.formula(path); });
    return formula;
  }

  [[nodiscard]] std::string callers() const {
    std::string rows;
    for (std::uint32_t up = 1; up < std::min(process_.depth(), mapped_frames); ++up) {
      const SourceLine line = process_.line_at(process_.depth() - up);
      if (line.file != nullptr) rows += cat(line.file->name, "\t", line.number, "\n");
    }
    return rows;
  }

  [[nodiscard]] std::uint32_t units(const Op& /*op*/) const {
    const std::uint64_t most = lasting_->limit * million / Process::least_at_a_time + 1;
    return lasting_->units > 0 ? lasting_->units : static_cast<std::uint32_t>(most);
  }

  void play(std::uint32_t unit) {
    if (process_.run_on(lasting_->limit * million)) lasting_->units = unit + 1;
    lasting_->furthest = std::max(lasting_->furthest, process_.machine().executed());
  }

  std::unique_ptr<Lasting> lasting_;
  Process process_;
  bool internals_;
};

}  // namespace

CACHEWALK_SCENE(ProgramScene)

}  // namespace cachewalk
