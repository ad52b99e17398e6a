#include <bit>

#include "scenes/casts/casts_view.hpp"

namespace cachewalk::casts_scene {
namespace {

std::string call_caption(const CastsView& view, const Step& step, const Question& asked) {
  const std::string method = bold(view.method(asked.subject, asked.slot));
  const std::string type = view.name(asked.subject);
  if (step.is("vptr")) {
    return cat("Which ", method_names[asked.slot],
               " to run depends on the object's class. So the call loads the object's hidden ",
               bold("vptr"), ", which leads to ", type, "'s table of functions.");
  }
  if (step.is("slot")) {
    const bool inherited = asked.subject->own[asked.slot] == nullptr;
    return cat("Slot ", asked.slot, " of that table holds ", method,
               inherited ? cat(", which ", type, " inherits") : "",
               ". This second load had to wait for the first.");
  }
  if (step.is("direct")) {
    return cat("The compiler knows that the class is ", type, ", so the call names ", method,
               " itself. Nothing is loaded to find it.");
  }
  if (!step.is("run")) return {};
  return cat(
      method, " runs, and updates the object. ",
      asked.technique == Technique::virtual_call
          ? "Two of the loads only served to find it, and the compiler cannot inline such a call."
          : "That was the only load, and the compiler could have inlined the call.");
}

std::string walk_caption(const CastsView& view, const Step& step, const Question& asked) {
  const std::string wanted = view.name(asked.wanted);
  const std::string here = bold(view.name(step.value<const Class*>(0)));
  if (step.is("found")) {
    const std::uint32_t climbed = asked.subject->depth - asked.wanted->depth;
    if (climbed == 0)
      return cat(here, " is the class that was wanted, so the cast succeeds at once.");
    return cat(
        here,
        " is the class that was wanted, so the cast succeeds. It took one load for the object's "
        "class, and ",
        climbed, " more to climb.");
  }
  if (const auto* parent = step.value<const Class*>(1)) {
    return cat(here, " is not ", wanted, ", so the cast loads its parent, ", view.name(parent),
               ".");
  }
  return cat(here,
             " has no parent, so the cast fails. To say no, a walk has to visit every ancestor: ",
             counted(asked.subject->depth + 1, "class", "classes"), " here.");
}

std::string cast_caption(const CastsView& view, const Step& step, const Question& asked) {
  const std::string type = view.name(asked.subject);
  const std::string wanted = view.name(asked.wanted);
  const bool holds = step.value<bool>(0);
  if (step.is("climb") || step.is("found")) return walk_caption(view, step, asked);
  if (step.is("class")) {
    return cat("Can this object be used as ", bold(wanted),
               "? The cast first loads its class, which is ", bold(type), ".");
  }
  if (step.is("exact")) {
    if (holds) return cat("Its class is ", bold(wanted), " itself, so one comparison says yes.");
    if (!derives_from(asked.subject, asked.wanted))
      return cat(bold(type), " is not ", wanted, ", so one comparison says no.");
    return cat(bold(type), " is not ", wanted, " itself, so an exact cast says no, although ", type,
               " derives from it.");
  }
  if (step.is("no-flag")) {
    return cat(bold(wanted),
               " has no flag, and there are only 64 to give out. So this cast falls back on "
               "walking up the parents.");
  }
  if (step.is("flag")) {
    return cat(type, " has a flag set for itself and for each ancestor. The flag for ", wanted,
               " is bit ", std::countr_zero(asked.wanted->flag), ". It is ",
               holds ? "1, so the cast " : "0, so the cast ", bold(holds ? "succeeds" : "fails"),
               ", whatever the depth.");
  }
  const std::uint32_t depth = asked.wanted->depth;
  if (step.is("depth")) {
    if (!holds)
      return cat(bold(wanted), " lies at depth ", depth, ", below ", type, " at ",
                 asked.subject->depth, ". It cannot be an ancestor, so the cast fails.");
    return cat(bold(wanted), " lies at depth ", depth, ". If it is among ", type,
               "'s ancestors, it can only be entry ", depth, " of their array.");
  }
  if (!step.is("chain")) return {};
  return cat("Entry ", depth, " is ", bold(view.name(asked.subject->chain[depth])),
             holds ? ": yes" : cat(", not ", wanted, ": no"),
             ". One entry settles it, however deep the classes go.");
}

}  // namespace

std::string caption_of(const CastsView& view, const Step& step) {
  if (step.is("start")) {
    return "Each class extends the one to its left. Code that holds only a pointer has to look in "
           "memory to learn what an object really is.";
  }
  if (step.is("remove")) {
    return cat(bold(view.names[step.value<std::uint32_t>(0)]),
               " is gone, with its tables and its object.");
  }
  if (step.is("link")) {
    const auto* type = step.value<const Class*>(0);
    if (type->parent == nullptr)
      return cat(bold(view.name(type)),
                 " is a root: its chain holds only itself, and every method is its own.");
    return cat(bold(view.name(type)), " is at depth ", type->depth,
               ". Its vtable, flags and chain are copied from ", view.name(type->parent),
               "'s, with its own added.");
  }
  const Question* const asked = view.question();
  if (asked == nullptr) return {};
  return asked->is_call() ? call_caption(view, step, *asked) : cast_caption(view, step, *asked);
}

}  // namespace cachewalk::casts_scene
