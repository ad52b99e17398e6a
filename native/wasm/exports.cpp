// The C boundary of a scene's module; web/engine/instance.ts is the other side.
//
// Text goes in through numbered slots and comes out through one reply. A call that can fail returns
// a negative status and leaves its message as the reply.
#include <emscripten/emscripten.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <cstddef>
#include <optional>
#include <string>

#include "engine/op_text.hpp"
#include "engine/run.hpp"
#include "memory/breath.hpp"
#include "panes/panes.hpp"
#include "panes/reports.hpp"
#include "panes/targets.hpp"

using namespace cachewalk;

// web/engine/pausing.ts. The second returns whether the work has been cancelled meanwhile.
extern "C" EM_IMPORT(cw_is_overdue) bool cw_is_overdue();
extern "C" EM_IMPORT(cw_pause) bool cw_pause();

namespace {

enum Slot : std::uint8_t {
  params_slot,
  cache_slot,
  data_slot,
  argument_slot,
  compare_slot,
  layout_slot,
  addition_slot,
  ops_slot
};
enum Status : std::int8_t { failed = -1, arena_full = -2, given_up = -3 };
enum class Query : std::uint8_t {
  description,
  tour,
  outline,
  moment,
  state,
  place,
  inspection,
  reaction,
  document,
  parsed_ops,
  joined_ops,
  op_word,
  profile,
  chapters,
  main_file,
  target,
};

// The arguments that are not text. JavaScript writes them in place.
struct Arguments {
  View view;
  Gesture gesture;
};

static_assert(sizeof(View) == 48 && sizeof(Gesture) == 28);
static_assert(sizeof(ShapeRecord) == 96 && offsetof(ShapeRecord, flags) == 80);
static_assert(sizeof(Population) == 136 && offsetof(Canvas::Header, home) == 44);

std::span<std::uint8_t> arena_memory;
std::array<std::string, 8> slots;
Arguments arguments;
std::string reply_text;
struct {
  const void* data;
  std::size_t size;
} reply;
std::optional<Run> run;
Watch watch;
Run::Search search;
std::array<std::optional<Canvas>, 3> canvases;
Canvas::Header canvas_header;
View structure_view;  // as it was offered to the structure pane that was drawn last

void answer(std::string text) {
  reply_text = std::move(text);
  reply = {reply_text.data(), reply_text.size()};
}

int guarded(const std::function<int()>& body) {
  int status = 0;
  const auto failure = attempt([&] { status = body(); });
  if (!failure) return status;
  answer(failure->message);
  return failure->arena_full ? arena_full : failed;
}

std::jmp_buf giving_up;

// For a call that the page may pause. If it is given up, the run stands nowhere in particular.
int at_length(const std::function<int()>& body) {
  on_breath = [](bool may_give_up) {
    if (cw_is_overdue() && cw_pause() && may_give_up) std::longjmp(giving_up, 1);
  };
  const int status = guarded([&]() -> int {
    if (setjmp(giving_up) != 0) return given_up;
    return body();
  });
  on_breath = nullptr;
  return status;
}

std::string tour_json() {
  const Description& description = linked_scene().description;
  const Params params = read_params(description, slots[params_slot], slots[compare_slot]);
  Json json;
  json.object().field("ops", description.tour != nullptr ? description.tour(params) : "");
  const std::string sample = description.sample != nullptr ? description.sample(params) : "";
  if (!sample.empty()) json.field("data", sample);
  json.key("params").object();
  for (const Param& param : description.params) json.field(param.name, params.text(param.name));
  return json.end().end().text();
}

std::string parsed_ops_json(std::string_view text) {
  Json json;
  json.array();
  for (const Op& op : parse_ops(text)) {
    json.object().field("text", op.text).field("name", op.name).list("args", op.args).end();
  }
  return json.end().text();
}

// Notes may have lowered and parted the picture, of which the scene knows nothing.
Reaction reaction(const Run& run) {
  auto [view, gesture] = arguments;
  const std::optional<Canvas>& drawn = canvases[static_cast<std::size_t>(Pane::structure)];
  if (drawn && structure_view.width == view.width && structure_view.height == view.height) {
    view.height = drawn->view().height;
    gesture.start = drawn->without_gaps(gesture.start);
    gesture.now = drawn->without_gaps(gesture.now);
  }
  return scene_of(run).react(gesture, view);
}

std::string text_of(Query query, const Run& run) {
  switch (query) {
    case Query::outline:
      return outline_json(run);
    case Query::moment:
      return moment_json(run);
    case Query::state:
      return hashed_state_json(run);
    case Query::place:
      return place_json(run, arguments.view.pin, arguments.view.pin_size);
    case Query::inspection:
      return inspection_table(run, arguments.view);
    case Query::reaction: {
      const auto [ops, pin, size] = reaction(run);
      return Json()
          .object()
          .field("ops", ops)
          .field("address", cat(pin))
          .field("size", size)
          .end()
          .text();
    }
    case Query::parsed_ops:
      return parsed_ops_json(slots[argument_slot]);
    case Query::joined_ops:
      return join_ops(slots[argument_slot], slots[addition_slot]);
    case Query::op_word:
      return op_word(slots[argument_slot]);
    case Query::profile:
      return run.subject().profile();
    case Query::main_file:
      return run.subject().main_file();
    case Query::target:
      return target_path(run, {arguments.view.pin, arguments.view.pin_size});
    case Query::chapters:
      return chapters_json(run);
    default:
      return scene_of(run).document(slots[argument_slot]);
  }
}

Run& live() {
  if (!run) fail("nothing is loaded");
  return *run;
}

}  // namespace

extern "C" {

// Called before the constructors, so that malloc's heap begins above the arena.
EMSCRIPTEN_KEEPALIVE int cw_reserve(std::size_t bytes) {
  const std::uintptr_t free_from = reinterpret_cast<std::uintptr_t>(sbrk(0));
  const auto growth = static_cast<std::intptr_t>(arena_address + bytes - free_from);
  if (free_from > arena_address || reinterpret_cast<std::intptr_t>(sbrk(growth)) == -1) return 0;
  arena_memory = {std::bit_cast<std::uint8_t*>(static_cast<std::uintptr_t>(arena_address)), bytes};
  return 1;
}

// After a trap: whether the memory could not grow.
EMSCRIPTEN_KEEPALIVE bool cw_was_refused() { return errno == ENOMEM; }

// A long text is written piece by piece, into `room` that is taken once.
EMSCRIPTEN_KEEPALIVE char* cw_slot(std::size_t slot, std::size_t size, std::size_t room) {
  slots[slot].reserve(room);
  slots[slot].resize(size);
  return slots[slot].data();
}

EMSCRIPTEN_KEEPALIVE Arguments* cw_arguments() { return &arguments; }

EMSCRIPTEN_KEEPALIVE const void* cw_reply() { return &reply; }

// The argument slot holds the start of the data as it was given.
EMSCRIPTEN_KEEPALIVE int cw_load(double seed, std::size_t budget, bool has_data, bool traced) {
  return at_length([&] {
    RunSettings settings{slots[params_slot],
                         slots[cache_slot],
                         std::nullopt,
                         static_cast<std::uint64_t>(seed),
                         budget,
                         traced,
                         slots[compare_slot],
                         slots[argument_slot]};
    if (has_data) settings.data = slots[data_slot];
    run.emplace(linked_scene(), settings, arena_memory);
    return 0;
  });
}

// Returns the thousandths of the data that are read. Call it after cw_load, until that is all.
EMSCRIPTEN_KEEPALIVE int cw_read_on() {
  return at_length([] {
    const double share = live().read_on();
    if (share == 1) std::string().swap(slots[data_slot]);
    return static_cast<int>(share * 1000);
  });
}

// While it is paused, other calls may use the argument slot. So the ops have a slot of their own.
EMSCRIPTEN_KEEPALIVE int cw_edit() {
  return at_length([] {
    live().edit(slots[ops_slot]);
    return static_cast<int>(live().plan().units());
  });
}

// Replies with the text of the ops that are running, after `more` ticks.
EMSCRIPTEN_KEEPALIVE int cw_add_ticks(std::uint32_t more) {
  return guarded([&] {
    answer(with_more_ticks(slots[ops_slot], live().plan(), more));
    return 0;
  });
}

// These two return 0 when they are done, and else one more than the unit they have reached.
EMSCRIPTEN_KEEPALIVE int cw_advance(std::uint32_t work) {
  return at_length(
      [&] { return live().advance(work) ? 0 : static_cast<int>(live().next_unit()) + 1; });
}

EMSCRIPTEN_KEEPALIVE int cw_seek(std::uint32_t step, std::uint32_t work) {
  return at_length(
      [&] { return live().seek(step, work) ? 0 : static_cast<int>(live().next_unit()) + 1; });
}

// Watches the pinned bytes, or what the argument slot and `number` name.
EMSCRIPTEN_KEEPALIVE void cw_begin_search(Watch::Kind kind, std::uint32_t number,
                                          std::uint32_t from, bool forwards, std::uint32_t count) {
  watch = {kind, arguments.view.pin, arguments.view.pin_size, slots[argument_slot], number};
  search = {from, forwards, count};
}

EMSCRIPTEN_KEEPALIVE int cw_search() {
  return at_length([] {
    live().search(watch, search);
    Json json;
    json.object().field("done", search.done).field("found", search.found);
    answer(json.field("reached", search.forwards ? live().position() : search.from).end().text());
    return 0;
  });
}

EMSCRIPTEN_KEEPALIVE int cw_cut_short() {
  return guarded([] {
    answer(live().cut_short());
    return 0;
  });
}

EMSCRIPTEN_KEEPALIVE int cw_query(Query query) {
  return guarded([&] {
    if (query == Query::description) {
      answer(description_json(linked_scene().description));
    } else {
      answer(query == Query::tour ? tour_json() : text_of(query, live()));
    }
    return 0;
  });
}

// For a query that takes no arguments, and whose answer grows with the run.
EMSCRIPTEN_KEEPALIVE int cw_query_at_length(Query query) {
  return at_length([&] { return cw_query(query); });
}

// Replies with an array of 32-bit counts: steps by unit, misses by unit, or misses by step.
EMSCRIPTEN_KEEPALIVE int cw_series(std::size_t which) {
  return guarded([&] {
    const auto* series =
        std::array{&live().unit_ends(), &live().unit_misses(), &live().step_misses()}[which];
    reply = {series->data(), series->size()};
    return 0;
  });
}

EMSCRIPTEN_KEEPALIVE float cw_text_width(float size, bool mono) {
  return text_width(slots[argument_slot], size, mono);
}

// Draws the structure for nobody. A huge one's first picture has to wait for fresh pages of memory,
// and this call, unlike the next, can be paused meanwhile.
EMSCRIPTEN_KEEPALIVE int cw_rehearse() {
  return at_length([] {
    Canvas canvas({.width = 800, .height = 500});
    draw_pane(Pane::structure, live(), canvas);
    return 0;
  });
}

// Replies with a Canvas::Header, which holds until this pane is drawn again or the run moves.
EMSCRIPTEN_KEEPALIVE int cw_draw(Pane pane) {
  return guarded([&] {
    Canvas& canvas =
        canvases[static_cast<std::size_t>(pane)].emplace(arguments.view, slots[layout_slot]);
    if (pane == Pane::structure) structure_view = arguments.view;
    draw_pane(pane, live(), canvas);
    canvas_header = canvas.header();
    reply = {&canvas_header, sizeof(canvas_header)};
    return 0;
  });
}

}  // extern "C"
