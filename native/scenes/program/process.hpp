// A program as it runs: the machine, with its lines made into steps and its memory into a World.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "engine/subject.hpp"
#include "machine/machine.hpp"
#include "objects/world.hpp"
#include "scenes/program/directions.hpp"
#include "scenes/program/journal.hpp"
#include "scenes/program/ledger.hpp"
#include "scenes/program/program.hpp"

namespace cachewalk::program_scene {

// What the current step has done, besides its writes.
struct Deeds {
  // Blocks, of which the first few are kept.
  struct Blocks {
    std::uint32_t count = 0;
    std::uint64_t bytes = 0;
    std::array<machine::Allocation, 4> first{};

    void add(const machine::Allocation& block);
    [[nodiscard]] std::span<const machine::Allocation> kept() const {
      return std::span(first).first(std::min<std::size_t>(count, first.size()));
    }
  };

  // Whether it allocated the block with that serial.
  [[nodiscard]] bool made(std::uint32_t serial) const {
    return allocated.count > 0 && serial >= allocated.first[0].serial;
  }

  Blocks allocated;
  Blocks freed;
  bool is_long = false;  // it spans several units, and the journal has only the last
  // These are as they stood when it began.
  std::uint32_t depth = 0;
  std::uint64_t accesses = 0;
  std::uint32_t misses = 0;
  std::uint32_t output = 0;
  std::uint32_t errors = 0;
  std::uint32_t input_read = 0;
  std::uint32_t files_tried = 0;
};

// Blocks from one line that nothing led to at the exit.
struct Leak {
  std::uint32_t line = 0;  // in Program::lines
  std::uint32_t blocks = 0;
  std::uint64_t bytes = 0;
};

// The marks that a run has passed. It lies outside the arena, and a replay adds nothing to it.
class MarkLog {
 public:
  // `turn` counts the marks that came before this one.
  void add(std::uint32_t turn, const std::string& name, std::uint32_t step);
  // Of a name and a step. Far into a long run, only a name's first is kept.
  [[nodiscard]] const std::string& rows() const { return rows_; }

 private:
  std::uint32_t turns_ = 0;
  std::map<std::string, std::uint32_t> counts_;
  std::string rows_;
};

class Process final : public World, machine::Observer {
 public:
  // All of these have to last.
  Process(const Program& program, const Directions& directions,
          const machine::Surroundings& surroundings, Journal& journal, MarkLog& marks);

  // Runs for a while. Its events are "call" (a function's first line), "line", "return" (its
  // last) and "skip", and at the end one of "exit", "fault" and "limit". Returns whether that has
  // come.
  bool run_on(std::uint64_t most_instructions);
  // Every call but the last runs at least so many instructions.
  static constexpr std::uint32_t least_at_a_time = 50'000;

  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] const Directions& directions() const { return *directions_; }
  // The lines that the latest "skip" has passed over.
  [[nodiscard]] Lines passed_lines() const { return passed_->lines; }
  [[nodiscard]] bool shows_footprints() const { return shows_footprints_; }
  [[nodiscard]] const machine::Machine& machine() const { return machine_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const Deeds& deeds() const { return deeds_; }
  [[nodiscard]] const Journal& journal() const;
  [[nodiscard]] std::uint64_t accesses() const { return accesses_; }
  // Since the program last asked for the counts to be reset.
  [[nodiscard]] std::uint64_t counted_accesses() const { return accesses_ - uncounted_accesses_; }
  [[nodiscard]] std::uint64_t counted_instructions() const {
    return machine_.executed() - uncounted_instructions_;
  }
  [[nodiscard]] std::span<const Leak> leaks() const { return leaks_; }  // most bytes first
  [[nodiscard]] std::span<const std::uint64_t> leaked() const {
    return leaked_;
  }  // the first 1,000
  [[nodiscard]] std::vector<Chapter> chapters() const;
  // The function of the call at that depth.
  [[nodiscard]] const Scope& function_at(std::uint32_t depth) const;
  [[nodiscard]] SourceLine line_at(std::uint32_t depth) const;
  // The variable that an account's memory belongs to, or else words such as "line 12's blocks".
  [[nodiscard]] std::string name_of(const Account& account) const;
  [[nodiscard]] Block block_of(const machine::Allocation& allocation) const;

  [[nodiscard]] std::uint32_t depth() const override { return machine_.depth(); }
  [[nodiscard]] Frame frame(std::uint32_t depth) const override;
  [[nodiscard]] std::vector<Variable> globals() const override;
  [[nodiscard]] std::optional<Block> block_at(std::uint64_t address) const override;
  // These two leave out what the library allocated before `main`.
  [[nodiscard]] std::uint32_t live_blocks() const override { return own_blocks_; }
  void each_block(const std::function<bool(const Block&)>& visit) const override;
  [[nodiscard]] const std::uint8_t* bytes_at(std::uint64_t address,
                                             std::uint64_t size) const override {
    return machine_.memory.peek(address, size);
  }
  [[nodiscard]] bool was_written(std::uint64_t address, std::uint64_t size) const override;
  [[nodiscard]] Wear wear_at(std::uint64_t address) const override;

 private:
  // A call, which may be inlined in the machine's.
  struct Activation {
    const machine::ShownCall* call;
    std::uint32_t scope;  // the innermost block that it is in
    SourceLine line;
  };
  // Steps inside the calls that `main` makes.
  struct Excursion {
    const Scope* function;  // null for those beyond the most that are kept
    std::uint32_t start;
    std::uint32_t end;
  };

  // A stretch that is being passed over.
  struct Passing {
    const Cue* cue = nullptr;
    std::size_t calls = 0;   // that were shown when it began
    std::uint32_t site = 0;  // its first
    bool is_from_entry = false;
  };

  bool line_ended(Ending ending, std::uint32_t next) override;
  void line_began(std::uint32_t before, std::uint32_t site) override;
  void touched(std::span<const machine::Touch> touches) override;
  void stepped(const machine::QuietSteps& steps) override;
  void will_write(std::uint32_t address, std::uint32_t size) override;
  void allocated(machine::Allocation& block) override;
  void freed(const machine::Allocation& block) override;

  void take_step(const char* event, SourceLine line);
  void begin_deeds(std::uint32_t depth);
  [[nodiscard]] machine::QuietDepths quiet_depths() const;
  [[nodiscard]] bool is_cued(const Cue* cue, std::uint32_t site) const;
  [[nodiscard]] bool is_said(std::uint32_t site) const;
  // In a stretch that is passed over, only the last line takes a step.
  bool pass_line(Ending ending, std::uint32_t next);
  void end_directed_line(std::uint32_t site, std::uint32_t step);
  void act(const Cue& cue, std::uint32_t step);
  void note_excursion(Ending ending);
  void add_varying_arrays();
  void find_leaks();
  [[nodiscard]] Activation activation(std::uint32_t depth) const;
  [[nodiscard]] Variable variable_of(std::uint32_t declaration,
                                     const machine::ShownCall* call) const;

  const Program* program_;
  const Directions* directions_;
  Journal* journal_;
  MarkLog* marks_;
  machine::Machine machine_;
  Ledger ledger_;
  Deeds deeds_;
  std::uint64_t accesses_ = 0;
  std::uint64_t uncounted_accesses_ = 0;
  std::uint64_t uncounted_instructions_ = 0;
  std::uint32_t own_blocks_ = 0;
  NoteVector<Excursion> excursions_;
  bool is_on_excursion_ = false;
  Passing passing_;
  const Cue* passed_ = nullptr;
  std::uint32_t marks_passed_ = 0;
  bool shows_footprints_ = false;
  NoteVector<Leak> leaks_;
  NoteVector<std::uint64_t> leaked_;
};

}  // namespace cachewalk::program_scene
