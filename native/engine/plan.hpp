// Turns the text of a scenario's ops into checked ops, each with its place among the run's units.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/subject.hpp"

namespace cachewalk {

struct PlannedOp {
  Op op;
  std::uint32_t number = 0;  // from 1; the data's "load" is 0
  std::uint32_t first_unit = 0;
  std::uint32_t units = 0;
  bool common = false;                   // run by the engine
  const OpForm* form = nullptr;          // the scene's, if it has one
  std::shared_ptr<const Params> params;  // in force once it has run

  [[nodiscard]] bool is_open_ended() const { return form != nullptr && form->is_open_ended; }
};

class Plan {
 public:
  static constexpr std::uint32_t most_units = 10'000'000;

  Plan() = default;
  Plan(const Description& description, const Subject& subject, std::shared_ptr<const Params> params,
       bool has_data, std::string_view text);

  [[nodiscard]] const std::vector<PlannedOp>& ops() const { return ops_; }
  [[nodiscard]] std::uint32_t units() const { return units_; }
  [[nodiscard]] const PlannedOp& op_of(std::uint32_t unit) const;
  // How many units at the start the two plans run alike.
  [[nodiscard]] std::uint32_t units_shared_with(const Plan& other) const;
  // The places among `ops` of those that point.
  [[nodiscard]] const std::vector<std::uint32_t>& pointing() const { return pointing_; }
  // For an open-ended op, which `unit` belongs to.
  void count_again(std::uint32_t unit, const Subject& subject);

 private:
  std::vector<PlannedOp> ops_;
  std::vector<std::uint32_t> pointing_;
  std::uint32_t units_ = 0;
};

// What the op `note` says.
std::string note_text(const Op& op);

// The params in force after the op `set`.
Params after_set(const Op& op, const Params& before);

// Fails again, naming the op.
[[noreturn]] void fail_in(const PlannedOp& planned, Failure failure);

}  // namespace cachewalk
