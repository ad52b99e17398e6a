// Ways to own a block on the heap, from the worst to the best.
//
// `Runtime` has the heap: new_block, delete_block and at<T>. Like the nothrow
// new, new_block gives null when the heap is full.
// probe note: `Runtime` is the probe too.
#pragma once

#include <cstring>
#include <utility>

#include "structures/allocators/memory_range.hpp"

namespace cachewalk {

// A pointer owns nothing. Somebody has to remember the delete.
template <class Runtime>
struct RawPointer {
  explicit RawPointer(std::uint32_t size) {
    Runtime::store(block, Runtime::new_block(size));
    Runtime::step("construct", this, block);
  }
  RawPointer(const RawPointer& other) {
    Runtime::store(block, Runtime::load(other.block));
    Runtime::step("shallow-copy", this, block, &other);
  }

  void delete_it() const {
    Runtime::step("delete", this, Runtime::load(block));
    Runtime::delete_block(block);
  }

  Address block = null_address;
};

// The destructor remembers the delete. But the copy constructor is the one
// that the compiler would write, so two buffers come to own one block.
template <class Runtime>
struct Buffer {
  explicit Buffer(std::uint32_t size) {
    Runtime::store(block, Runtime::new_block(size));
    Runtime::step("construct", this, block);
  }
  Buffer(const Buffer& other) {
    Runtime::store(block, Runtime::load(other.block));
    Runtime::step("shallow-copy", this, block, &other);
  }
  ~Buffer() {
    Runtime::step("destroy", this, Runtime::load(block));
    Runtime::delete_block(block);
  }

  Address block = null_address;
};

// As std::vector: a copy gets a block of its own, and a move takes the block.
template <class Runtime>
struct ByteVector {
  explicit ByteVector(std::uint32_t bytes) {
    reserve(bytes);
    Runtime::step("construct", this, block);
  }
  ByteVector(const ByteVector& other) {
    if (Runtime::load(other.size) > 0) reserve(other.size);
    if (block != null_address) {
      char* const from = &Runtime::template at<char>(other.block);
      char* const to = &Runtime::template at<char>(block);
      std::memcpy(to, from, size);
      Runtime::read(from, size);
      Runtime::write(to, size);
    }
    // mark: reserve(other.size) ...
    Runtime::step("deep-copy", this, block, &other, other.size);
  }
  ByteVector(ByteVector&& other) noexcept
      : block(std::exchange(other.block, null_address)),
        size(std::exchange(other.size, 0)),
        capacity(std::exchange(other.capacity, 0)) {
    Runtime::write(&other, sizeof(other));
    Runtime::write(this, sizeof(*this));
    Runtime::step("move", this, block, &other);
  }
  ~ByteVector() {
    Runtime::step("destroy", this, Runtime::load(block));
    Runtime::delete_block(block);
  }

  void reserve(std::uint32_t bytes) {
    block = Runtime::new_block(bytes);
    if (block != null_address) size = capacity = bytes;
    Runtime::write(this, sizeof(*this));
  }

  Address block = null_address;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
};

// As std::unique_ptr: one owner, at no cost beyond the pointer. It cannot be
// copied, and a move leaves null behind.
template <class Runtime>
struct UniquePointer {
  explicit UniquePointer(std::uint32_t size) {
    Runtime::store(block, Runtime::new_block(size));
    Runtime::step("construct", this, block);
  }
  UniquePointer(const UniquePointer&) = delete;
  UniquePointer(UniquePointer&& other) noexcept {
    Runtime::store(block, Runtime::load(other.block));
    Runtime::store(other.block, null_address);
    Runtime::step("move", this, block, &other);  // mark: load(other.block) ...
  }
  ~UniquePointer() {
    Runtime::step("destroy", this, Runtime::load(block));
    Runtime::delete_block(block);
  }

  Address block = null_address;
};

// The one fault that the compiler finds.
template <class Runtime>
void report_refused_copy(Address source) {
  Runtime::step("no-copy", source);  // mark: = delete
}

struct ControlBlock {
  Address block;
  std::uint32_t owners;
};

// As std::shared_ptr: the owners count themselves in a control block, which
// is a second allocation. The last one to go frees both.
template <class Runtime>
struct SharedPointer {
  explicit SharedPointer(std::uint32_t size) {
    Runtime::store(block, Runtime::new_block(size));
    if (block != null_address) {
      Runtime::store(control, Runtime::new_control_block());
    }
    if (control != null_address) {
      Runtime::store(counts(), {block, 1});
    } else {
      Runtime::delete_block(std::exchange(block, null_address));
    }
    Runtime::step("construct", this, block);  // mark: new_block(size) ...
  }
  SharedPointer(const SharedPointer& other)
      : block(Runtime::load(other.block)),
        control(Runtime::load(other.control)) {
    Runtime::write(this, sizeof(*this));
    const std::uint32_t owners = add_owners(1);
    Runtime::step("share", this, block, &other, owners);
  }
  SharedPointer(SharedPointer&& other) noexcept
      : block(std::exchange(other.block, null_address)),
        control(std::exchange(other.control, null_address)) {
    Runtime::write(&other, sizeof(other));
    Runtime::write(this, sizeof(*this));
    Runtime::step("move", this, block, &other);
  }
  ~SharedPointer() {
    const std::uint32_t owners = add_owners(-1);
    Runtime::step("unshare", this, block, 0, owners);
    if (owners > 0) return;
    Runtime::delete_block(block);
    Runtime::delete_block(control);
  }

  // Returns how many there then are.
  std::uint32_t add_owners(int change) {
    if (Runtime::load(control) == null_address) return 0;
    Runtime::store(counts().owners, Runtime::load(counts().owners) + change);
    return counts().owners;
  }
  ControlBlock& counts() { return Runtime::template at<ControlBlock>(control); }

  Address block = null_address;
  Address control = null_address;
};

// Members are laid out and constructed in the order of their declaration,
// before the body runs. After the destructor's body they go in reverse.
template <class Runtime>
struct Player {
  explicit Player(std::uint32_t size) : mesh(size), sword(size) {
    Runtime::store(alive, true);
    Runtime::step("construct-body", this);
  }
  Player(Player&& other) noexcept
      : mesh(std::move(other.mesh)), sword(std::move(other.sword)) {
    Runtime::store(alive, Runtime::load(other.alive));
    Runtime::step("construct-body", this);
  }
  ~Player() { Runtime::step("destroy-body", this); }

  UniquePointer<Runtime> mesh;
  bool alive = false;
  UniquePointer<Runtime> sword;
};

}  // namespace cachewalk
