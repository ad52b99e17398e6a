#include "scenes/allocators/machine.hpp"

#include <algorithm>
#include <memory>
#include <new>

namespace cachewalk::allocator_scene {
namespace {

constexpr std::size_t most_records = 1000;
constexpr std::size_t most_scopes = 16;
constexpr std::size_t most_logged = 32;

// An owner is as small as a pointer, so it finds its heap the way `new` does.
Machine* running = nullptr;

MemoryRange make_memory(const char* name, std::uint32_t size) {
  auto* const bytes =
      ArenaProbe::allocate<std::uint8_t>(size, name, MemoryRange::largest_alignment);
  return {bytes, static_cast<Address>(address_of(bytes)), size};
}

// Calls `visit` with a null pointer of the variable's type.
template <class Visit>
void with_type(Content type, Visit visit) {
  const auto as = [&]<class T>(Content which, Of<T> /*type*/) {
    if (type == which) visit(static_cast<T*>(nullptr));
  };
  as(Content::character, Of<char>{});
  as(Content::integer, Of<std::int32_t>{});
  as(Content::real, Of<double>{});
  as(Content::raw, Of<RawPointer<Runtime>>{});
  as(Content::buffer, Of<Buffer<Runtime>>{});
  as(Content::vector, Of<ByteVector<Runtime>>{});
  as(Content::unique, Of<UniquePointer<Runtime>>{});
  as(Content::shared, Of<SharedPointer<Runtime>>{});
  as(Content::player, Of<Player<Runtime>>{});
}

Record record_of(Content type, std::string_view name) {
  Record record{{.status = Status::unbuilt}, name_from(name), type};
  with_type(type, [&]<class T>(T* /*type*/) {
    record.size = sizeof(T);
    record.alignment = alignof(T);
    record.pointer_count = std::is_class_v<T> ? 1 : 0;
  });
  if (type == Content::shared || type == Content::player) {
    record.pointer_count = 2;
    record.pointer_offsets[1] = type == Content::shared ? offsetof(SharedPointer<Runtime>, control)
                                                        : offsetof(Player<Runtime>, sword);
  }
  return record;
}

template <class T>
void keep_latest(NoteVector<T>& list, const T& entry, std::size_t most) {
  if (list.size() == most) list.erase(list.begin());
  list.push_back(entry);
}

}  // namespace

Name name_from(std::string_view text) {
  Name name{};
  text.copy(name.data(), name.size() - 1);
  return name;
}

Address Runtime::new_block(std::uint32_t size) {
  Record record{{.size = size, .rooted = false}};
  record.name = name_from(cat("#", ++running->owned_blocks_));
  record.content = Content::owned;
  return running->obtain(Home::heap, record);
}

Address Runtime::new_control_block() {
  Record record{{.size = sizeof(ControlBlock), .rooted = false, .pointer_count = 1}};
  record.name = name_from("control");
  record.content = Content::control;
  return running->obtain(Home::heap, record);
}

void Runtime::delete_block(Address block) {
  Machine& machine = *running;
  const Record& holder = *machine.ledger.find(machine.acting_);
  machine.subject = holder;
  if (!machine.ledger.may_free(block, holder.dangling)) return;
  // A raw pointer lives on after its delete, and so dangles like any other.
  machine.ledger.mark_dangling(block,
                               holder.content == Content::raw ? null_address : holder.address);
  machine.release(block);
}

const MemoryRange& Runtime::heap_memory() { return running->heap.memory(); }

bool observe(const StepCall& step) {
  Machine& machine = *running;
  const Address address = as_address(step.values[0]);
  if (step.is_any({"allocate", "bump", "take-slot"})) {
    Record& record = machine.subject;
    record.address = address;
    auto* const bytes = &machine.memory(record.home).at<std::uint8_t>(address);
    // So that leftovers are not taken for pointers before the constructor has run.
    if (record.pointer_count > 0) std::fill_n(bytes, record.size, 0);
    record.bytes = bytes;
    machine.ledger.records.push_back(record);
    machine.stack_high_water = std::max(machine.stack_high_water, machine.stack.top());
  } else if (is_refusal(step)) {
    Runtime::count(AllocatorCounter::failures);
  } else if (step.is_any({"construct", "shallow-copy", "deep-copy", "move", "share"})) {
    keep_latest(machine.built, name_from(machine.path_of(address)), most_logged);
  } else if (step.is_any({"destroy", "unshare"})) {
    keep_latest(machine.destroyed, name_from(machine.path_of(address)), most_logged);
  } else if (step.is_any({"construct-body", "destroy-body"})) {
    keep_latest(step.is("destroy-body") ? machine.destroyed : machine.built,
                machine.containing(address)->name, most_logged);
  }
  return true;
}

Machine::Machine(const Params& params)
    : kind(params.choice<Home>("kind")),
      stack(make_memory("stack", params.integer("size"))),
      heap(make_memory("heap", params.integer("size")),
           {params.text("fit") == "best", params.flag("coalesce")}),
      stack_high_water(stack.top()),
      stack_in_use(kind == Home::stack),
      heap_in_use(kind == Home::heap) {
  const std::uint32_t size = params.integer("size");
  if (kind == Home::arena) arena.emplace(make_memory("arena", size));
  if (kind == Home::pool) pool.emplace(make_memory("pool", size), params.integer("slot"));
}

Machine& Machine::activate() { return *(running = this); }

const MemoryRange& Machine::memory(Home home) const {
  if (home == Home::heap) return heap.memory();
  if (home == Home::stack) return stack.memory();
  return home == Home::arena ? arena->memory() : pool->memory();
}

const Record* Machine::named(std::string_view name) const {
  for (auto it = ledger.records.rbegin(); it != ledger.records.rend(); ++it) {
    if (it->rooted && it->status == Status::live && name == it->name.data()) return &*it;
  }
  return nullptr;
}

const Record* Machine::containing(Address address) const {
  for (const Record& record : ledger.records) {
    if (address - record.address < record.size) return &record;
  }
  return nullptr;
}

std::string Machine::path_of(Address address) const {
  const Record* const record = containing(address);
  if (record == nullptr) return {};
  if (record->content != Content::player) return record->name.data();
  return cat(record->name.data(), address == record->address ? ".mesh" : ".sword");
}

Record Machine::variable(std::string_view name) const {
  const Record* const record = named(name);
  if (record == nullptr || !record->variable) {
    fail(cat("there is no variable ", quoted(name), " in scope. First write: local TYPE NAME"));
  }
  return *record;
}

void Machine::remember(const Name& name, Address address) {
  keep_latest(former_names_, {name, address}, most_records);
}

Address Machine::former(std::string_view name) {
  for (auto it = former_names_.rbegin(); it != former_names_.rend(); ++it) {
    if (name != it->name.data()) continue;
    subject = {{}, it->name};
    return it->address;
  }
  fail(cat("nothing has the name ", quoted(name)));
}

Address Machine::obtain(Home home, Record record) {
  if (ledger.records.size() >= most_records) fail("there can be at most 1,000 blocks at a time");
  record.home = home;
  record.serial = ++serials_;
  record.old_top = stack.top();
  subject = record;
  stack_in_use |= home == Home::stack;
  heap_in_use |= home == Home::heap;
  if (home == Home::heap) return heap.allocate(record.size, record.alignment);
  if (home == Home::stack) return stack.allocate(record.size, record.alignment);
  if (home == Home::arena) return arena->allocate(record.size, record.alignment);
  return pool->allocate(record.size, record.alignment);
}

// Giving a name to a new block takes it from the old one, as assigning to a pointer would.
Address Machine::obtain_named(Record record) {
  has_blocks = true;
  if (const Record* const old = named(record.name.data())) {
    if (old->variable) fail(cat(quoted(record.name.data()), " is the name of a variable"));
    Record& lost = *ledger.find(old->address);
    lost.rooted = false;
    if (kind == Home::stack || kind == Home::arena) lost.status = Status::dead;
    ledger.find_leaks();
  }
  const Address address = obtain(kind, record);
  if (address == null_address) remember(record.name, null_address);
  return address;
}

void Machine::allocate(std::string_view name, std::uint32_t size, std::uint32_t alignment) {
  Record record{{.size = size}, name_from(name)};
  record.alignment = alignment;
  obtain_named(record);
}

void Machine::place(std::string_view name, std::uint32_t size) {
  construct(obtain_named(record_of(Content::vector, name)), size);
}

void Machine::free(std::string_view name) {
  const Record* const record = named(name);
  if (record == nullptr) {
    ledger.may_free(former(name), true);
    return;
  }
  if (record->variable) {
    fail(cat(quoted(name), " is a variable: leave ends it, and delete frees what it points at"));
  }
  const Address address = record->address;
  retire(address);
  release(address);
  ledger.find_leaks();
}

// The end of a named block's life, before its bytes are reclaimed.
void Machine::retire(Address address) {
  const Record record = *ledger.find(address);
  if (record.status == Status::dead) return;
  if (record.variable || run_destructors) destroy(address);
  if (!record.variable) remember(record.name, address);
  ledger.find(address)->status = Status::dead;
}

void Machine::release(Address address) {
  subject = *ledger.find(address);
  if (subject.home == Home::arena) return arena->release(address);
  const bool stays = subject.home == Home::stack && !stack.is_on_top(address, subject.size);
  if (!stays) ledger.forget(address);
  if (subject.home == Home::heap) return heap.release(address);
  if (subject.home == Home::pool) return pool->release(address);
  stack.release(address, subject.size, subject.old_top);
  if (!stays) pop_dead();
}

// Blocks that were freed out of order go as soon as they are on top.
void Machine::pop_dead() {
  const Record* const top = containing(stack.top() - 1);
  if (top == nullptr || top->home != Home::stack || top->status != Status::dead) return;
  if (stack.is_on_top(top->address, top->size)) release(top->address);
}

void Machine::reset() {
  for (;;) {
    const auto latest = std::ranges::find_if(ledger.records.rbegin(), ledger.records.rend(),
                                             &Record::is_named_block);
    if (latest == ledger.records.rend()) break;
    const Address address = latest->address;
    retire(address);
    if (kind != Home::arena) release(address);
  }
  if (kind == Home::arena) {
    std::erase_if(ledger.records, [](const Record& each) { return each.home == Home::arena; });
    arena->reset();
  }
  ledger.find_leaks();
}

void Machine::use(std::string_view name) {
  const Record* const record = named(name);
  if (record == nullptr) {
    ledger.use(former(name), true);
    return;
  }
  subject = *record;
  const bool is_pointer = record->pointer_count > 0;
  if (is_pointer) Runtime::read(record->bytes, sizeof(Address));
  ledger.use(is_pointer ? record->pointer(0) : record->address, is_pointer && record->dangling);
}

void Machine::enter() {
  if (outer_scopes.size() == most_scopes) fail("scopes can be nested at most 16 deep");
  stack_in_use = true;
  outer_scopes.push_back(stack.scope());
  stack.enter();
}

void Machine::leave() {
  if (outer_scopes.empty()) fail("no scope is open. First write: enter");
  const auto in_scope = [this](const Record& record) {
    return record.home == Home::stack && record.address >= stack.scope();
  };
  // By address, since destructors take records out of the list.
  for (Address below = stack.top(); below > stack.scope(); --below) {
    if (const Record* const record = containing(below - 1)) {
      below = record->address + 1;
      retire(record->address);
    }
  }
  std::erase_if(ledger.records, in_scope);
  const Address outer = outer_scopes.back();
  outer_scopes.pop_back();
  stack.leave(outer);
  pop_dead();
  ledger.find_leaks();
}

Address Machine::add_variable(Content type, std::string_view name) {
  if (const Record* const old = named(name)) {
    if (!old->variable || old->address >= stack.scope()) {
      fail(cat("the name ", quoted(name), " is taken in this scope"));
    }
  }
  Record record = record_of(type, name);
  record.variable = true;
  return obtain(Home::stack, record);
}

void Machine::declare(Content type, std::string_view name, std::uint32_t size) {
  construct(add_variable(type, name), size);
}

void Machine::construct(Address address, std::uint32_t size) {
  if (address == null_address) return;
  Record& record = *ledger.find(address);
  record.status = Status::live;
  acting_ = address;
  void* const room = &memory(record.home).at<char>(address);
  with_type(record.content, [&]<class T>(T* /*type*/) {
    if constexpr (std::is_class_v<T>) {
      new (room) T(size);
    } else {
      Runtime::write(new (room) T(), sizeof(T));
    }
  });
}

void Machine::destroy(Address address) {
  const Record& record = *ledger.find(address);
  const MemoryRange& range = memory(record.home);
  acting_ = address;
  with_type(record.content, [&]<class T>(T* /*type*/) { std::destroy_at(&range.at<T>(address)); });
}

// Makes `to` from `from`; or, if there is a `to` already, assigns to it.
void Machine::transfer(std::string_view from, std::string_view to, bool move) {
  const Record source = variable(from);
  if (from == to) fail("it needs two different names");
  subject = source;
  if (!move && (source.content == Content::unique || source.content == Content::player)) {
    return report_refused_copy<Runtime>(source.address);
  }
  const bool assigning = named(to) != nullptr;
  if (assigning && variable(to).content != source.content) {
    fail(cat(quoted(from), " and ", quoted(to), " are of different types"));
  }
  const Address address = assigning ? variable(to).address : add_variable(source.content, to);
  if (address == null_address) return;
  // An assignment that the compiler writes lets go of nothing.
  if (assigning && !source.may_alias()) destroy(address);
  Record& target = *ledger.find(address);
  target.status = Status::live;
  target.dangling = source.dangling;
  acting_ = address;
  with_type(source.content, [&]<class T>(T* /*type*/) {
    T& original = stack.memory().at<T>(source.address);
    void* const room = &stack.memory().at<T>(address);
    if constexpr (std::is_copy_constructible_v<T>) {
      if (!move) new (room) T(std::as_const(original));
    }
    if (move) new (room) T(std::move(original));
  });
  ledger.find_leaks();
}

void Machine::delete_through(std::string_view name) {
  const Record pointer = variable(name);
  if (pointer.content != Content::raw) fail(cat(quoted(name), " is not a raw pointer"));
  acting_ = pointer.address;
  stack.memory().at<RawPointer<Runtime>>(pointer.address).delete_it();
}

}  // namespace cachewalk::allocator_scene
