// Why each step happens, in the step's own values.
#include "scenes/allocators/segments.hpp"

namespace cachewalk::allocator_scene {
namespace {

std::string named(std::string_view name) { return bold(without_marks(std::string(name))); }
std::string bytes(std::uint64_t count) { return counted(count, "byte"); }

std::string label(const Record& record) {
  if (record.content == Content::control) return "the control block";
  return (record.content == Content::owned ? "block " : "") + named(record.name.data());
}

std::string sentence(std::string text) {
  if (text.starts_with("block ") || text.starts_with("the ")) text[0] += 'A' - 'a';
  return text;
}

std::string opening(Home kind) {
  return std::array{
      "A heap begins as one free block. It cuts a piece off for each request.",
      "A stack gives out memory in order, and takes it back in reverse.",
      "An arena gives out memory in order, and takes it all back at once.",
      "A pool is cut into slots of one size, with the free ones on a list.",
  }[static_cast<std::size_t>(kind)];
}

std::string heap_caption(const Machine& machine, const Step& step) {
  const Record& subject = machine.subject;
  const auto room = [&] { return machine.heap.header(step.value<Address>(0)).size - header_size; };
  const auto number = step.value<std::uint32_t>(1);
  if (step.is("too-small")) {
    return cat("This free block has ", bold(bytes(room())), ", and ", label(subject), " needs ",
               subject.size,
               room() >= subject.size ? cat(" at a multiple of ", subject.alignment) : "",
               ". On to the next.");
  }
  if (step.is("candidate")) {
    return cat(
        bold(bytes(room())), " would be enough for ", label(subject),
        number != 0 ? ", and is the tightest fit so far." : ", but an earlier block is tighter.");
  }
  if (step.is("no-fit")) {
    const Usage usage = usage_of(machine, Home::heap);
    if (usage.free < subject.size) {
      return cat("The request for ", bytes(subject.size), " fails: only ", usage.free,
                 " are free.");
    }
    if (usage.largest >= subject.size) {
      return cat("The request fails: no free block has ", bytes(subject.size), " at a multiple of ",
                 subject.alignment, ".");
    }
    return cat("The request for ", bytes(subject.size), " fails although ",
               bold(grouped(usage.free)), " are free. They lie in ", usage.pieces,
               " pieces, and the largest has only ", bold(grouped(usage.largest)),
               ". That is fragmentation.");
  }
  if (step.is("align")) {
    return cat(label(subject), " must start at a multiple of ", bold(subject.alignment),
               ", so the ", bytes(number), " before that become a free block of their own.");
  }
  if (step.is("split")) {
    return cat("This free block is larger than ", label(subject),
               " needs, so it is split: ", bold(room()), " to use, and ",
               bytes(number - header_size), " that stay free.");
  }
  if (step.is("allocate")) {
    const std::uint32_t spare = number - header_size - subject.size;
    return cat(label(subject), " gets its ", bytes(subject.size),
               ", behind a header that holds the size",
               spare > 0 ? cat(". The ", spare, " left over are too few to be a block.") : ".");
  }
  if (step.is("free")) {
    return cat(label(subject), " is freed. Nothing is moved: its block just joins the free list.");
  }
  if (!step.is("merge")) return {};
  return cat("Two free blocks touch, so they merge: ", number - header_size, " and ",
             step.value(2) - header_size, " bytes, with the header between them, make ",
             bold(room()), ".");
}

std::string bump_caption(const Machine& machine, const Step& step) {
  const Record& subject = machine.subject;
  const auto number = step.value<std::uint32_t>(1);
  const std::string name = subject.variable
                               ? cat("the ", type_name(subject.content), " ", label(subject))
                               : label(subject);
  if (step.is("bump")) {
    if (number == 0) {
      return cat(name, " takes the next ", bytes(subject.size), ". The top simply moves past it.");
    }
    return cat(name, " must start at a multiple of ", bold(subject.alignment), ", which costs ",
               bold(bytes(number)), " of padding. Then the top moves past it.");
  }
  if (step.is("overflow")) {
    return cat(name, " needs ", bytes(subject.size + number), number > 0 ? " with its padding" : "",
               ", and only ", bold(usage_of(machine, subject.home).free),
               " lie beyond the top. It fails.");
  }
  if (step.is("keep")) {
    return cat("An arena cannot free one block. The bytes of ", name,
               " stay taken until the reset.");
  }
  if (step.is("reset")) {
    return cat("The reset frees all ", bold(bytes(number)),
               " by moving the top back. It visits no block",
               machine.run_destructors ? "." : ", and runs no destructor.");
  }
  if (step.is("enter")) return "A scope opens. All that it takes is a note of where the top is.";
  if (step.is("leave")) {
    return cat("The scope ends. The top goes back to the note, which frees ", bold(bytes(number)),
               " at once.");
  }
  if (step.is("not-on-top")) {
    return cat(name, " is not on top of this scope, so its bytes stay taken until it is.");
  }
  return step.is("pop") ? cat(name, " is on top, so the top moves back by ", bytes(number), ".")
                        : "";
}

std::string pool_caption(const Machine& machine, const Step& step) {
  const Record& subject = machine.subject;
  const auto slot = step.value<std::uint32_t>(1);
  if (step.is("take-slot")) {
    return cat(label(subject), " takes the slot at the front of the free list, with no search.",
               subject.size < slot
                   ? cat(" It leaves ", slot - subject.size, " of the ", slot, " bytes unused.")
                   : "");
  }
  if (step.is("free-slot")) {
    return cat("The slot of ", label(subject),
               " goes to the front of the free list, and is used next.");
  }
  if (step.is("exhausted"))
    return cat("Every slot is taken, so the request for ", label(subject), " fails.");
  if (!step.is("unsuitable")) return {};
  return cat("A slot has ", bytes(slot), ", and ", label(subject), " needs ",
             subject.size > slot ? bold(subject.size) : cat("an alignment of ", subject.alignment),
             ". A pool cannot serve that, however empty it is.");
}

std::string fault_caption(const Machine& machine, const Step& step) {
  const Record* const there = machine.containing(step.value<Address>(0));
  const std::string subject = label(machine.subject);
  const bool reused = there != nullptr && there->status != Status::dead;
  if (step.is("double-free")) {
    return cat("Fault: a double free through ", subject, ". The block was freed already",
               reused ? ", and its bytes now belong to " + label(*there) : "",
               ". It is stopped here; in C++ it is undefined behaviour.");
  }
  if (step.is("bad-use")) {
    if (step.value(0) == 0)
      return cat("Fault: ", subject, " is null, so there is nothing to read.");
    return cat("Fault: a use after free. The block of ", subject, " is gone",
               reused ? ", and a read would silently see " + label(*there) : "", ".");
  }
  if (step.is("use")) return cat("The ", bytes(there->size), " of ", label(*there), " are read.");
  if (step.is("leak")) {
    return cat("Fault: a leak. Nothing points at ", label(*there), " any more, so its ",
               bold(bytes(there->size)), " can never be freed.");
  }
  if (!step.is("no-copy")) return {};
  return cat("This would not compile: ", subject,
             there->content == Content::player ? " holds" : " is",
             " a unique_ptr, which cannot be copied. It has to be moved.");
}

std::string owner_caption(const Machine& machine, const Step& step) {
  const Address address = as_address(step.values[0]);
  const Record* const owner = machine.containing(address);
  if (owner == nullptr) return {};
  if (step.is("construct-body")) {
    return cat("Only now, with all its members built, does the constructor of ", label(*owner),
               " run its body.");
  }
  if (step.is("destroy-body")) {
    return cat("The destructor of ", label(*owner),
               " runs its body first. Its members follow, the last one first.");
  }
  const std::string name = named(machine.path_of(address));
  const std::string other = named(machine.path_of(as_address(step.values[2])));
  const Record* const target =
      owner->dangling ? nullptr : machine.containing(step.value<Address>(1));
  const std::string block =
      target != nullptr ? label(*target) : (owner->dangling ? "a freed block" : "nothing");
  const std::int64_t owners = step.value(3);
  if (step.is("construct")) {
    if (target == nullptr) return cat("The heap had no room, so ", name, " is null.");
    switch (owner->content) {
      case Content::raw:
        return cat(name, " points at ", block,
                   ", but does not own it: only a delete will free it.");
      case Content::shared:
        return cat(name, " points at ", block, ", and at a control block that counts one owner.");
      case Content::player:
        return cat("The member ", name, " is built, in the order of declaration. It owns ", block,
                   ".");
      default:
        return cat(name, " owns ", block, ", and its destructor will free it.");
    }
  }
  if (step.is("shallow-copy")) {
    return cat(
        "Only the pointer is copied: ", name, " and ", other, " both point at ", block,
        owner->content == Content::buffer && target != nullptr ? ", and both will free it." : ".");
  }
  if (step.is("deep-copy")) {
    const auto wanted = step.value<std::uint32_t>(3);
    if (wanted == 0) return cat(other, " is empty, so its copy, ", name, ", needs no block.");
    if (target == nullptr) {
      return cat("The copy fails: the heap has no room for another ", bytes(wanted), ", so ", name,
                 " is left empty. A std::vector would throw bad_alloc.");
    }
    return cat("The copy is deep: ", name, " owns ", block, ", and shares nothing with ", other,
               ".");
  }
  if (step.is("move")) {
    return cat(name, " takes over ", block, ", and ", other,
               " is left null. Nothing on the heap moves.");
  }
  if (step.is("share")) {
    return cat(name, " shares ", block, " with ", other,
               owners > 0 ? cat(", so the count rises to ", bold(owners), ".") : ".");
  }
  if (step.is("delete")) return cat("delete ", name, " is to free what it points at: ", block, ".");
  if (step.value(1) == 0) return cat(name, " is destroyed. It is null, so it has nothing to free.");
  if (step.is("destroy"))
    return cat(name, " is destroyed, and so it frees what it points at: ", block, ".");
  return cat(name, " is destroyed, and the count falls to ", bold(owners),
             owners > 0 ? cat(". So ", block, " stays.")
                        : cat(". So it frees ", block, " and the control block."));
}

}  // namespace

std::string caption_of(const Machine& machine, const Step& step) {
  if (step.is("start")) return opening(machine.kind);
  for (const auto caption :
       {heap_caption, bump_caption, pool_caption, fault_caption, owner_caption}) {
    if (std::string text = caption(machine, step); !text.empty()) return sentence(std::move(text));
  }
  return {};
}

}  // namespace cachewalk::allocator_scene
