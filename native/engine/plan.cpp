#include "engine/plan.hpp"

#include <algorithm>
#include <utility>

#include "engine/characters.hpp"
#include "memory/breath.hpp"

namespace cachewalk {
namespace {

[[noreturn]] void fail_unknown_op(const Op& op, const Description& description) {
  std::vector<std::string_view> names;
  for (const auto* forms : {&description.ops, &common_ops()}) {
    for (const OpForm& form : *forms) {
      if (!form.is_listed()) continue;
      if (op.is(form.name())) fail(cat("write it as: ", form.usage));
      if (std::ranges::count(names, form.name()) == 0) names.push_back(form.name());
    }
  }
  fail_unknown("op", op.name, names);
}

// Finds the op's form, checks it, and returns its units.
std::uint32_t plan_own(PlannedOp& planned, const Description& description, const Subject& subject) {
  planned.form = find_form(description.ops, planned.op);
  if (planned.number > 0 && (planned.form == nullptr || !planned.form->is_listed())) {
    fail_unknown_op(planned.op, description);
  }
  // A scene whose constructor has done all with its data declares no "load".
  return planned.form == nullptr ? 0 : planned.form->plan(subject, planned.op);
}

void check_mark(const Op& op) {
  op.expect(1);
  const std::string& name = op.word(0);
  if (name.empty() || name == "start" || name == "end" || parse_number(name) ||
      name.find(':') != std::string::npos) {
    fail("a mark's name cannot be a number, \"start\" or \"end\", or hold a colon");
  }
}

// `noted` has the targets of the notes that hold.
void check_note(const Op& op, std::vector<std::string>& noted) {
  constexpr std::size_t most_notes = 12;
  constexpr std::size_t longest_note = 300;
  op.expect(2, Op::any_number);
  const std::string text = note_text(op);
  if (trimmed(text).empty()) fail("a note needs some text");
  if (character_count(text) > longest_note) fail("a note is limited to 300 characters");
  if (std::ranges::count(noted, op.word(0)) == 0) noted.push_back(op.word(0));
  if (noted.size() > most_notes) fail("at most 12 notes are shown at once; unfocus removes them");
}

std::uint32_t plan_common(PlannedOp& planned, std::vector<std::string>& noted) {
  Op& op = planned.op;
  if (op.is("mark")) {
    check_mark(op);
    return 0;
  }
  if (op.is("set")) {
    planned.params = std::make_shared<const Params>(after_set(op, *planned.params));
  } else if (op.is("say")) {
    op.expect(1, Op::any_number);
  } else if (op.is("focus")) {
    settle_commas(op, [](const Op& /*any*/) { return true; });
    op.expect(1, Op::any_number);
  } else if (op.is("note")) {
    check_note(op, noted);
  } else {
    op.expect(0);
    if (op.is("unfocus")) noted.clear();
  }
  return 1;
}

}  // namespace

std::string note_text(const Op& op) {
  return without_marks(joined(std::vector(op.args.begin() + 1, op.args.end())));
}

Params after_set(const Op& op, const Params& before) {
  op.expect(1, Op::any_number);
  Params params = before;
  for (const std::string_view setting : op.args) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) fail(cat("write it as: ", op.usage));
    const Param& param = params.set(setting.substr(0, equals), setting.substr(equals + 1));
    if (!param.is_live) fail(cat(param.name, " cannot change during a run; give it as a param"));
    if (params.is_compared(param.name)) params.set(param.name, before.text(param.name));
  }
  return params;
}

void fail_in(const PlannedOp& planned, Failure failure) {
  const std::string place =
      planned.number == 0 ? "data" : cat("op ", planned.number, ", ", quoted(planned.op.text));
  failure.message = cat(place, ": ", failure.message);
  fail(std::move(failure));
}

Plan::Plan(const Description& description, const Subject& subject,
           std::shared_ptr<const Params> params, bool has_data, std::string_view text) {
  std::vector<Op> parsed = parse_ops(text);
  if (has_data) parsed.insert(parsed.begin(), Op{.name = "load", .text = "load data"});
  ops_.reserve(parsed.size());
  const auto accepts = [&](const Op& op) {
    PlannedOp trial{op, 1};
    return !attempt([&] { plan_own(trial, description, subject); });
  };
  std::vector<std::string> noted;
  const auto failure = attempt([&] {
    for (Op& op : parsed) {
      breathe_and_go_on(16);
      const auto number = static_cast<std::uint32_t>(ops_.size() + (has_data ? 0 : 1));
      PlannedOp& planned = ops_.emplace_back(PlannedOp{std::move(op), number, units_});
      planned.params = params;
      const auto common = std::ranges::find(common_ops(), planned.op.name, &OpForm::name);
      planned.common = common != common_ops().end();
      if (planned.common) {
        planned.form = find_form(description.ops, planned.op);
        planned.op.usage = common->usage;
        planned.units = plan_common(planned, noted);
        if (planned.op.points()) pointing_.push_back(static_cast<std::uint32_t>(ops_.size() - 1));
      } else {
        settle_commas(planned.op, accepts);
        planned.units = plan_own(planned, description, subject);
      }
      if (planned.units > most_units - units_) {
        fail("a run is limited to 10,000,000 keys, ticks and other units of work");
      }
      units_ += planned.units;
      params = planned.params;
    }
  });
  if (failure) fail_in(ops_.back(), *failure);
}

const PlannedOp& Plan::op_of(std::uint32_t unit) const {
  return *(std::ranges::upper_bound(ops_, unit, {}, &PlannedOp::first_unit) - 1);
}

void Plan::count_again(std::uint32_t unit, const Subject& subject) {
  auto planned = std::ranges::upper_bound(ops_, unit, {}, &PlannedOp::first_unit) - 1;
  const std::uint32_t fewer = planned->units - planned->form->plan(subject, planned->op);
  planned->units -= fewer;
  units_ -= fewer;
  while (++planned != ops_.end()) planned->first_unit -= fewer;
}

std::uint32_t Plan::units_shared_with(const Plan& other) const {
  std::uint32_t shared = 0;
  for (std::size_t i = 0; i < std::min(ops_.size(), other.ops_.size()); ++i) {
    const PlannedOp& ours = ops_[i];
    const PlannedOp& theirs = other.ops_[i];
    // Playing on lengthens a tick, whose units are all alike.
    const bool ticks = ours.op.is("tick") && theirs.op.is("tick");
    if (!ticks && ours.op.text != theirs.op.text) break;
    shared += std::min(ours.units, theirs.units);
    if (ours.units != theirs.units) break;
  }
  return shared;
}

}  // namespace cachewalk
