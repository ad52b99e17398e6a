// Records what a program does to its memory, for Cachewalk to step through. It
// needs C++17 and the standard library. docs/recording.md is the manual.
//
//   cachewalk::record::Recording recording("enemies.cwr");
//   cachewalk::record::Probe probe;
//   probe.describe<Enemy>("Enemy", {CACHEWALK_MEMBER(Enemy, health)});
//   probe.region("enemies", enemies, count);
//   probe.caption("heal", "Enemy {0} heals.");
//   probe.store(enemies[i].health, probe.load(enemies[i].health) + 1);
//   probe.step("heal", i);
//
// Only the thread that opened a Recording is recorded. Elsewhere, and while
// none is open, a probe loads, stores and allocates, and does no more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace cachewalk::record {

// A step's name, and the line that it stands on.
struct Event {
  const char* name;
  const char* file;
  unsigned line;

  constexpr Event(const char* text, const char* in = __builtin_FILE(),
                  unsigned at = __builtin_LINE())
      : name(text), file(in), line(at) {}
};

struct Member {
  const char* name;
  std::size_t offset;
  std::size_t size;   // of one value
  std::size_t count;  // above 1 for an array
  const char* kind;

  template <class T>
  static constexpr Member of(const char* name, std::size_t offset) {
    using Value = std::remove_cv_t<std::remove_all_extents_t<T>>;
    constexpr std::size_t whole = sizeof(T);
    constexpr std::size_t each = sizeof(Value);
    return {name, offset, each, whole / each, kind_of<Value>()};
  }

 private:
  template <class T>
  static constexpr const char* kind_of() {
    if constexpr (std::is_enum_v<T>) {
      return kind_of<std::underlying_type_t<T>>();
    } else {
      if (sizeof(T) > 8) return "raw";
      if (std::is_same_v<T, char>) return "text";
      if (std::is_pointer_v<T>) return "pointer";
      if (std::is_floating_point_v<T>) return "real";
      if (std::is_signed_v<T>) return "signed";
      return std::is_unsigned_v<T> ? "unsigned" : "raw";
    }
  }
};

// A member of a member works too: CACHEWALK_MEMBER(Enemy, position.x).
#define CACHEWALK_MEMBER(Class, member)                                    \
  ::cachewalk::record::Member::of<decltype(std::declval<Class>().member)>( \
      #member, offsetof(Class, member))

// The file being written. It is complete once this is destroyed.
class Recording {
 public:
  enum class Sources : std::uint8_t { included, left_out };

  explicit Recording(const char* path, Sources sources = Sources::included)
      : file_(open(path, "wb")), sources_(sources), outer_(current_) {
    if (file_ == nullptr) {
      std::fprintf(stderr,
                   "cachewalk: cannot write %s, so nothing is recorded\n",
                   text_of(path).data());
      return;
    }
    std::fputs("cachewalk-recording 1\n", file_);
    current_ = this;
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() {
    if (file_ == nullptr) return;
    current_ = outer_;
    row("end");
    const bool failed = std::ferror(file_) != 0;
    if (std::fclose(file_) != 0 || failed) {
      std::fputs("cachewalk: the recording could not be written in full\n",
                 stderr);
    }
  }

  [[nodiscard]] bool is_open() const { return file_ != nullptr; }

 private:
  friend struct Probe;

  struct Bytes {
    const void* first;
    std::size_t size;
  };

  static std::FILE* open(const char* path, const char* mode) {
    if (path == nullptr) return nullptr;
#ifdef _MSC_VER
    std::FILE* file = nullptr;
    return fopen_s(&file, path, mode) == 0 ? file : nullptr;
#else
    return std::fopen(path, mode);
#endif
  }

  template <class... Cells>
  void row(const char* word, const Cells&... cells) {
    line_ = word;
    ((line_ += '\t', put(cells)), ...);
    line_ += '\n';
    std::fwrite(line_.data(), 1, line_.size(), file_);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_same_v<T, Bytes>) {
      for (std::size_t i = 0; i < value.size; ++i) {
        const unsigned char byte =
            static_cast<const unsigned char*>(value.first)[i];
        line_ += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
      }
    } else if constexpr (std::is_null_pointer_v<T>) {
      line_ += "0x0";
    } else if constexpr (std::is_same_v<T, char>) {
      const unsigned code = static_cast<unsigned char>(value);
      if (code > ' ' && code < 0x7f) return put(std::string_view(&value, 1));
      print("\\\\x%02x", code);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      for (const char c : text_of(value)) {
        const std::size_t special = std::string_view("\t\n\r\\").find(c);
        if (special != std::string_view::npos) line_ += '\\';
        if (c != '\0')
          line_ += special == std::string_view::npos ? c : "tnr\\"[special];
      }
    } else if constexpr (std::is_pointer_v<T>) {
      print("0x%llx", static_cast<unsigned long long>(
                          reinterpret_cast<std::uintptr_t>(value)));
    } else if constexpr (std::is_floating_point_v<T>) {
      put_real(static_cast<double>(value), std::is_same_v<T, float>);
    } else if constexpr (std::is_enum_v<T>) {
      put(static_cast<std::underlying_type_t<T>>(value));
    } else {
      line_ += std::to_string(value);
    }
  }

  // A pointer may be null, and an array may be full to its last byte.
  template <class T>
  static std::string_view text_of(const T& text) {
    if constexpr (std::extent_v<T> != 0) {
      const std::string_view all(text, std::extent_v<T>);
      return all.substr(0, all.find('\0'));
    } else if constexpr (std::is_pointer_v<T>) {
      return text == nullptr ? "null" : text;
    } else {
      return text;
    }
  }

  // With as many digits as it takes to read back the same. A float that is a
  // short decimal, such as 1234568.75, keeps all of them.
  void put_real(double value, bool is_float) {
    char text[32];
    const auto written = [&](int digits) {
      std::snprintf(text, sizeof(text), "%.*g", digits, value);
      return std::strtod(text, nullptr);
    };
    const auto same = [&](double other) {
      return is_float ? static_cast<float>(other) == static_cast<float>(value)
                      : other == value;
    };
    if (written(12) != value) {
      int digits = is_float ? 6 : 15;
      while (!same(written(digits)) && digits < 17) ++digits;
    }
    line_ += text;
  }

  template <class T>
  void print(const char* format, T value) {
    char text[32];
    std::snprintf(text, sizeof(text), format, value);
    line_ += text;
  }

  // Types and files are written once, and then named by their number.
  template <class T>
  std::size_t type_number(const char* name,
                          std::initializer_list<Member> members) {
    static char key = 0;
    const auto [entry, added] = types_.emplace(&key, types_.size() + 1);
    if (!added) return entry->second;
    row("type", entry->second, sizeof(T), name);
    for (const Member& member : members) {
      row("field", member.offset, member.size, member.count, member.kind,
          member.name);
    }
    return entry->second;
  }

  std::size_t file_number(const char* path) {
    if (const auto known = files_.find(std::string_view(path));
        known != files_.end()) {
      return known->second;
    }
    const std::size_t number = files_.size() + 1;
    files_.emplace(path, number);
    const std::string_view whole = path;
    row("file", number, whole.substr(whole.find_last_of("/\\") + 1));
    std::FILE* const source =
        sources_ == Sources::included ? open(path, "rb") : nullptr;
    if (source == nullptr) return number;
    std::string text;
    for (int c = std::fgetc(source); c != EOF; c = std::fgetc(source)) {
      if (c != '\n' && c != '\r') text += static_cast<char>(c);
      if (c == '\n') row("source", std::exchange(text, {}));
    }
    if (!text.empty()) row("source", text);
    std::fclose(source);
    return number;
  }

  // Flushed, so that a crash loses no step that had ended.
  template <class... Values>
  void step(const char* word, Event event, const Values&... values) {
    row(word, file_number(event.file), event.line, event.name, values...);
    std::fflush(file_);
  }

  static inline thread_local Recording* current_ = nullptr;

  std::FILE* file_;
  Sources sources_;
  Recording* outer_;
  std::string line_;
  std::map<const void*, std::size_t> types_;
  std::map<std::string, std::size_t, std::less<>> files_;
};

// The calls of Cachewalk's own probe, so that one template runs on either, and
// four that name things.
struct Probe {
  static constexpr bool traced = true;

  // Names a class's members. Call it before the class's first region.
  template <class T>
  static void describe(const char* name,
                       std::initializer_list<Member> members) {
    if (Recording* const out = Recording::current_)
      out->type_number<T>(name, members);
  }
  // Names `count` objects, and records their bytes. It replaces any region that
  // it overlaps.
  template <class T>
  static void region(const char* name, const T* first, std::size_t count = 1) {
    Recording* const out = Recording::current_;
    if (out == nullptr || first == nullptr || count == 0) return;
    const std::size_t type = out->type_number<T>("", {Member::of<T>("", 0)});
    out->row("region", static_cast<const void*>(first), type, count, name,
             Recording::Bytes{first, count * sizeof(T)});
  }
  // Ends the region that begins here, without freeing it.
  static void forget(const void* first) {
    Recording* const out = Recording::current_;
    if (out != nullptr && first != nullptr) out->row("release", first);
  }
  // The caption of every later step of this event. {0} stands for its first
  // value, and so on.
  static void caption(const char* event, std::string_view text) {
    if (Recording* const out = Recording::current_)
      out->row("caption", event, text);
  }
  static void caption(const char* event, const char* text) {
    caption(event, Recording::text_of(text));
  }

  template <class T>
  static const T& load(const T& place) {
    read(&place, sizeof(T));
    return place;
  }
  template <class T>
  static void store(T& place, const std::remove_cv_t<T>& value) {
    place = value;
    write(&place, sizeof(T));
  }
  // For bytes that the code touches itself. Call `write` after they have
  // changed.
  static void read(const void* place, std::size_t size) {
    touch("read", place, size);
  }
  static void write(const void* place, std::size_t size) {
    touch("write", place, size);
  }
  // One place in each of `count` columns, `stride` bytes apart. It writes the
  // first `written` and reads the rest.
  static void across(const void* place, std::size_t size, std::size_t stride,
                     std::size_t count, std::size_t written) {
    for (std::size_t i = 0; i < count; ++i) {
      touch(i < written ? "write" : "read",
            static_cast<const char*>(place) + i * stride, size);
    }
  }
  // The loads behind a virtual call: the object's vptr, and entry `slot` of its
  // vtable.
  static void dispatch(const void* object, std::size_t slot) {
    const char* vtable = nullptr;
    std::memcpy(&vtable, object, sizeof(vtable));
    read(object, sizeof(vtable));
    read(vtable + slot * sizeof(void*), sizeof(void*));
  }

  // Ends a step. The values may be numbers, chars, enums, pointers or text.
  template <class... Values>
  static void step(Event event, const Values&... values) {
    if (Recording* const out = Recording::current_)
      out->step("step", event, values...);
  }
  // Ends a step whose caption is this text.
  static void say(Event text) {
    if (Recording* const out = Recording::current_) out->step("say", text);
  }
  // Adds to one of eight counters, numbered from 0.
  template <class Counter>
  static void count(Counter counter, std::uint64_t amount = 1) {
    Recording* const out = Recording::current_;
    if (out != nullptr) out->row("count", static_cast<int>(counter), amount);
  }

  // Zeroed room for `count` objects, as a region. Give it back with `release`.
  template <class T>
  static T* allocate(std::size_t count, const char* name,
                     std::size_t alignment = alignof(T)) {
    // What malloc returned is kept just before the aligned start.
    const std::size_t spare = alignment + sizeof(void*);
    const bool fits = count <= (SIZE_MAX - spare) / sizeof(T);
    char* const block =
        fits ? static_cast<char*>(std::calloc(count * sizeof(T) + spare, 1))
             : nullptr;
    if (block == nullptr) std::abort();
    char* const start =
        block + spare -
        reinterpret_cast<std::uintptr_t>(block + spare) % alignment;
    std::memcpy(start - sizeof(block), &block, sizeof(block));
    T* const first = static_cast<T*>(static_cast<void*>(start));
    region(name, first, count);
    return first;
  }
  static void release(const void* memory) {
    if (memory == nullptr) return;
    forget(memory);
    void* block = nullptr;
    std::memcpy(&block, static_cast<const char*>(memory) - sizeof(block),
                sizeof(block));
    std::free(block);
  }

 private:
  static void touch(const char* word, const void* place, std::size_t size) {
    Recording* const out = Recording::current_;
    if (out != nullptr && place != nullptr && size > 0)
      out->row(word, place, Recording::Bytes{place, size});
  }
};

}  // namespace cachewalk::record
