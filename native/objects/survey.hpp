// Goes through the variables, and finds what there is to draw: the frames' rows, and the exhibits.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "objects/collection.hpp"

namespace cachewalk::picture {

// A variable, or a field of one that is a struct.
struct Row {
  enum class Kind : std::uint8_t {
    value,
    pointer,
    owner,  // an array or a container, or a node: `exhibit` shows it
    title,  // a struct, whose fields follow
    unset,
    absent,  // the optimiser keeps it nowhere
  };

  std::string name;
  std::string path;  // "list.head"
  Value value;
  Kind kind = Kind::value;
  Role role = Role::field0;
  bool is_field = false;
  std::uint64_t identity = 0;
  Exhibit* exhibit = nullptr;
  Mark mark;
};

struct FrameRows {
  std::string title;
  std::uint32_t line = 0;
  std::uint32_t depth = 0;  // 0 for the globals
  std::vector<Row> rows;
};

class Survey {
 public:
  explicit Survey(Viewing& viewing);

  [[nodiscard]] const Opened& opened() const { return collection_.opened; }

  // The globals, if there are any, and then calls from the outermost on. The middle of a deep
  // stack is left out.
  std::vector<FrameRows> frames;
  std::vector<Exhibit*> exhibits;

 private:
  struct Owner {
    std::uint32_t declaration;
    std::uint32_t depth;
  };

  void read_frames();
  void add_rows(FrameRows& frame, const Variable& variable);
  void follow_rows(bool borrowed);
  void find_owners();
  void add_unreached();
  void add_named_blocks();
  void add_blocks(const std::vector<Block>& blocks, bool are_lost);
  void add_fault();
  void leave_room_for_tags();

  Viewing& viewing_;
  Collection collection_;
  std::map<std::uint64_t, Owner> owners_;  // by the addresses of the blocks that variables reach
  std::map<std::uint64_t, std::uint32_t> declarations_;  // by rows' identities
  bool reaches_all_ = false;                             // so a block without an owner is lost
};

}  // namespace cachewalk::picture
