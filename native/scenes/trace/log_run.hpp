// A user's trace on its way through the cache. It is a member of the scene, and so in the arena;
// what it points to is set for good, or filled during the first run alone.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/subject.hpp"
#include "panes/memory_map.hpp"
#include "scenes/trace/intake.hpp"
#include "scenes/trace/profile.hpp"
#include "scenes/trace/standings.hpp"

namespace cachewalk::trace_scene {

class LogRun {
 public:
  explicit LogRun(const Setup& setup);

  double read_on();
  [[nodiscard]] std::uint32_t units() const;
  void run(std::uint32_t unit);

  // It is the simulator and the probe of `replay`.
  void access(std::uint64_t address, std::uint32_t size, bool write);
  void step(Event event) const;

  [[nodiscard]] bool is_open() const { return whole_ != nullptr; }
  [[nodiscard]] const Log& log() const { return whole_->log; }
  [[nodiscard]] const Profile& profile() const { return whole_->profile; }
  // Null without a binary, and the standings also until the whole trace has run.
  [[nodiscard]] const Binary* binary() const { return whole_->binary.get(); }
  [[nodiscard]] const Standings* standings() const { return whole_->standings.get(); }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] std::uint32_t first_own() const { return whole_->first_own; }
  [[nodiscard]] std::uint32_t done() const { return done_; }
  [[nodiscard]] std::uint32_t done_of(std::size_t kind) const { return by_kind_[kind]; }
  [[nodiscard]] bool ignores_sizes() const { return ignores_sizes_; }
  [[nodiscard]] bool lists_accesses() const { return lists_accesses_; }
  [[nodiscard]] bool follows_calls() const { return follows_calls_; }

  void add_state(Json& json) const;
  void add_variables(std::vector<Region>& regions) const;
  [[nodiscard]] const char* source() const;
  [[nodiscard]] std::string document(std::string_view name) const;

 private:
  struct Whole {
    Whole(Intake& intake, std::uint32_t line_size);

    Log log;
    std::string text;
    std::unique_ptr<Binary> binary;
    Profile profile;
    std::unique_ptr<Standings> standings;
    std::uint32_t first_own = 0;       // the first reference from a line of the user's own,
    const char* first_file = nullptr;  // and its file
  };

  void copy_back() const;
  void finish() const;
  [[nodiscard]] Event at_line(const char* name, std::uint32_t account) const;

  std::unique_ptr<Intake> intake_;
  std::unique_ptr<Whole> whole_;
  bool ignores_sizes_;
  bool lists_accesses_;
  bool follows_calls_;

  std::uint32_t done_ = 0;
  std::array<std::uint32_t, 3> by_kind_{};
  Ledger ledger_;
};

}  // namespace cachewalk::trace_scene
