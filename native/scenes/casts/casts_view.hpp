// What the captions and the drawings see of the scene at one step.
#pragma once

#include <span>
#include <string>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "memory/arena.hpp"
#include "memory/step.hpp"
#include "structures/classes/class_tree.hpp"

namespace cachewalk::casts_scene {

using classes::Class;

// The four casts, in the order of the param `kind`, and then the two calls.
enum class Technique : std::uint8_t { exact, flags, walk, chain, virtual_call, static_call };
inline constexpr std::array technique_names{"exact", "flags", "walk", "chain", "virtual", "static"};
inline constexpr std::array method_names{"tick", "draw"};

inline constexpr Role vptr_role = Role::field3;
inline constexpr Role class_role = Role::field0;
inline constexpr Role wanted_role = Role::field2;
inline constexpr Role flags_role = Role::field1;
inline constexpr Role chain_role = Role::field4;
inline constexpr Role data_role = Role::field7;
inline constexpr Role depth_role = Role::field6;

// The handle of the object's marker. A class's is its id plus one.
inline constexpr std::uint32_t object_handle = 0x10000;

inline constexpr std::size_t remembered = 3;  // questions

// A cast or a call.
struct Question {
  Technique technique = Technique::walk;
  const Class* subject = nullptr;  // the object's class
  const Class* wanted = nullptr;
  std::uint32_t slot = 0;
  bool answered = false;
  bool passed = false;
  std::uint32_t loads = 0;  // once it is answered

  [[nodiscard]] bool is_call() const { return technique >= Technique::virtual_call; }
};

struct CastsView {
  std::span<Class* const> classes;
  std::span<const NoteString> names;    // by id
  std::span<const Question> questions;  // the latest few since the hierarchy last changed

  std::uint32_t loads_so_far = 0;  // by the question in hand

  [[nodiscard]] std::uint32_t loads(const Question& asked) const {
    return asked.answered ? asked.loads : loads_so_far;
  }
  [[nodiscard]] const Question* question() const {
    return questions.empty() ? nullptr : &questions.back();
  }
  [[nodiscard]] const Class* deepest() const;
  [[nodiscard]] std::string name(const Class* type) const { return std::string(names[type->id]); }
  // "Pawn::tick": the function that a class's objects run.
  [[nodiscard]] std::string method(const Class* type, std::uint32_t slot) const;
  // "Cast<Pawn>(hero)" or "hero->tick()"
  [[nodiscard]] std::string code(const Question& asked) const;
  [[nodiscard]] std::string object(const Class* type) const { return lower_case(name(type)); }
};

// By the parents alone, which are right even while the tables are being rebuilt.
bool derives_from(const Class* type, const Class* ancestor);
std::uint32_t depth_of(const Class* type);
// The class that a step is about, if any.
const Class* class_in_hand(const CastsView& view, const Step& step);

enum Id : std::uint8_t { node_id = 1, marker_id, cursor_id, cell_id, link_id, wanted_id };

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const CastsView& view, const Step& step);
// Around the class that a cast asks for, or what stands for it.
Shape draw_wanted(Canvas& canvas, Rect rect);
void draw_hierarchy(Canvas& canvas, Rect area, const CastsView& view, const Step& step);
// The object, and the tables that the question in hand goes through.
void draw_tables(Canvas& canvas, Rect area, const CastsView& view, const Step& step);
void draw_scene(Canvas& canvas, const CastsView& view, const Step& step);

}  // namespace cachewalk::casts_scene
