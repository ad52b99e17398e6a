// A scene declares each form of an op once, for the help, for checking and for running:
//
//   op("insert KEY…", "Adds keys.", "insert 5 21").each(key_in, &Table::insert),
//   op("insert random N", "Adds N new keys.").times(most_keys, &Table::insert_random),
//   op("move X Y", "Moves the player.").once(&World::move, real(-9, 9), real(-9, 9)),
//
// The words in lower case that follow the name in the usage, such as "random", tell the forms of
// one op apart. The values after them go through readers. A reader takes the op and an index, and
// may be a const method of the scene. It checks as it reads, so it is called before anything runs
// and again for each unit. It may depend on the params and the data, but not on what has run.
//
// An op without help is not listed. That is for "load", with which a scenario with data begins,
// and for "flush", which a scene with caches of its own adds to.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/ops.hpp"
#include "engine/params.hpp"

namespace cachewalk {

class Subject;

// Readers. `whole` gives a T, and `choice` a word's place in "a|b|c" as a T.
template <class T = std::uint32_t>
auto whole(double low, double high) {
  return [=](const Op& op, std::size_t i) { return static_cast<T>(op.integer(i, low, high)); };
}
inline auto real(double low = -1e12, double high = 1e12) {
  return [=](const Op& op, std::size_t i) { return op.number(i, low, high); };
}
template <class T = std::size_t>
auto choice(const char* words) {
  return [=](const Op& op, std::size_t i) { return static_cast<T>(op.choice(i, words)); };
}

// A reader for a value that may be left out, at the end of an op.
template <class Reader, class Value>
struct Defaulted {
  Reader reader;
  Value fallback;
};
template <class Reader, class Value>
Defaulted<Reader, Value> or_else(Reader reader, Value fallback) {
  return {reader, fallback};
}

// Where a unit stands in its op, for a scene that limits the work of a whole op.
struct OpProgress {
  std::uint32_t done = 0;
  std::uint32_t units = 0;
};

struct OpForm {
  const char* usage = "";  // begins with the op's name: "insert KEY…"
  const char* help = "";
  const char* example = "";  // valid after the tour
  bool walks = false;
  bool has_spare_units = false;
  bool is_open_ended = false;
  // Checks the op and returns how many units it takes.
  std::function<std::uint32_t(const Subject&, const Op&)> plan;
  // Runs one unit, whose last step shows the state at its end.
  std::function<void(Subject&, const Op&, std::uint32_t)> run;
  void (*show)(const Op&, Params&) = nullptr;

  [[nodiscard]] std::string_view name() const;
  // The words that tell this form from the op's others.
  [[nodiscard]] std::vector<std::string_view> keywords() const;
  [[nodiscard]] bool is_listed() const { return *help != '\0'; }

  // One unit, with a value for each reader.
  template <class Scene, class... Values, class... Readers>
  OpForm&& once(void (Scene::*act)(Values...), Readers... readers) && {
    const auto read_all = [readers...](const Scene& scene, const Op& op) {
      op.expect(op.keywords + (0 + ... + is_needed(readers)), op.keywords + sizeof...(readers));
      // Braces read in order. A bare `index++` there would draw a false warning from g++ 12.
      [[maybe_unused]] auto next = [index = op.keywords]() mutable { return index++; };
      return std::tuple<std::decay_t<Values>...>{read(readers, scene, op, next())...};
    };
    return bind<Scene>(
        [read_all](const Scene& scene, const Op& op) { return read_all(scene, op), 1; },
        [read_all, act](Scene& scene, const Op& op, std::uint32_t /*unit*/) {
          std::apply([&](auto... values) { (scene.*act)(may_be_abandoned(values)...); },
                     read_all(scene, op));
        });
  }

  // One unit, with what `parse` makes of the whole op.
  template <class Parse, class Scene, class Value>
  OpForm&& parsed(Parse parse, void (Scene::*act)(Value)) && {
    return bind<Scene>(
        [parse](const Scene& scene, const Op& op) { return (void)read(parse, scene, op), 1; },
        [parse, act](Scene& scene, const Op& op, std::uint32_t /*unit*/) {
          (scene.*act)(may_be_abandoned(read(parse, scene, op)));
        });
  }

  // A unit for each value, of which there is at least one. `act` may take an OpProgress too.
  template <class Reader, class Scene, class Value, class... Extra>
  OpForm&& each(Reader reader, void (Scene::*act)(Value, Extra...)) && {
    return bind<Scene>(
        [reader](const Scene& scene, const Op& op) {
          op.expect(op.keywords + 1, Op::any_number);
          for (std::size_t i = op.keywords; i < op.args.size(); ++i)
            (void)read(reader, scene, op, i);
          return op.args.size() - op.keywords;
        },
        [reader, act](Scene& scene, const Op& op, std::uint32_t unit) {
          (scene.*act)(may_be_abandoned(read(reader, scene, op, op.keywords + unit)),
                       Extra{unit, static_cast<std::uint32_t>(op.args.size() - op.keywords)}...);
        });
  }

  // As many units as the op's one value says. `act` takes nothing, that count, or an OpProgress.
  template <class Scene, class... Extra>
  OpForm&& times(std::uint32_t most, void (Scene::*act)(Extra...)) && {
    return bind<Scene>([most](const Scene& /*scene*/, const Op& op) { return op.count(most); },
                       [=](Scene& scene, [[maybe_unused]] const Op& op, std::uint32_t unit) {
                         if constexpr ((std::is_same_v<Extra, OpProgress> || ...)) {
                           (scene.*act)({unit, op.count(most)});
                         } else {
                           (scene.*act)(static_cast<Extra>(op.count(most))...);
                         }
                       });
  }

  // Any other: `count` checks the op and returns its units. `act` takes the op and the unit, or
  // the unit alone.
  template <class Count, class Scene, class... Arguments>
  OpForm&& units(Count count, void (Scene::*act)(Arguments...)) && {
    return bind<Scene>([count](const Scene& scene, const Op& op) { return read(count, scene, op); },
                       [act](Scene& scene, [[maybe_unused]] const Op& op, std::uint32_t unit) {
                         if constexpr (sizeof...(Arguments) == 2) {
                           (scene.*act)(op, unit);
                         } else {
                           (scene.*act)(unit);
                         }
                       });
  }

  // Variants take different numbers of steps over the same entities (one for each SIMD group, say),
  // so Compare lines them up in proportion.
  OpForm&& walking() && { return walks = true, std::move(*this); }
  // For work whose length cannot be planned, such as a search: it has units to spare, and those
  // without a step take none. The op's last unit still takes one.
  OpForm&& with_spare_units() && { return has_spare_units = true, std::move(*this); }
  // For work that runs until it is done, such as a user's program. Its units are counted again
  // after each, and the count may fall. A unit may end between two steps.
  OpForm&& open_ended() && { return is_open_ended = has_spare_units = true, std::move(*this); }
  // For an op whose value stands in for a param: `set` changes what the controls show meanwhile.
  OpForm&& showing(void (*set)(const Op&, Params&)) && { return show = set, std::move(*this); }

 private:
  template <class Scene, class Plan, class Run>
  OpForm&& bind(Plan count, Run act) {
    plan = [count](const Subject& subject, const Op& op) {
      return static_cast<std::uint32_t>(count(static_cast<const Scene&>(subject), op));
    };
    run = [act](Subject& subject, const Op& op, std::uint32_t unit) {
      act(static_cast<Scene&>(subject), op, unit);
    };
    return std::move(*this);
  }

  template <class Reader, class Scene, class... Index>
  static decltype(auto) read(const Reader& reader, const Scene& scene, const Op& op,
                             Index... index) {
    if constexpr (std::is_invocable_v<Reader, const Op&, Index...>) {
      return std::invoke(reader, op, index...);
    } else {
      return std::invoke(reader, scene, op, index...);
    }
  }
  template <class Reader, class Value, class Scene>
  static Value read(const Defaulted<Reader, Value>& given, const Scene& scene, const Op& op,
                    std::size_t index) {
    return index < op.args.size() ? read(given.reader, scene, op, index) : given.fallback;
  }

  template <class Reader>
  static constexpr bool is_needed(const Reader& reader) {
    return !requires { reader.fallback; };
  }

  template <class Value>
  static const Value& may_be_abandoned(const Value& value) {
    static_assert(std::is_trivially_destructible_v<Value>, "read text as a std::string_view");
    return value;
  }
};

inline OpForm op(const char* usage, const char* help = "", const char* example = "") {
  return {usage, help, example};
}

// The form that `op` is written in, or null if none has its name. Sets its usage and keywords.
const OpForm* find_form(const std::vector<OpForm>& forms, Op& op);

}  // namespace cachewalk
