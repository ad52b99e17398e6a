#include "scenes/recording/recording.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include "engine/hex_digits.hpp"
#include "engine/table.hpp"
#include "memory/breath.hpp"
#include "memory/failure.hpp"

namespace cachewalk::recording_scene {
namespace {

constexpr std::string_view signature = "cachewalk-recording";
constexpr std::int64_t version = 1;
constexpr std::int64_t largest_region = 1 << 26;  // and all that are alive at once
constexpr std::uint64_t last_address = ~std::uint64_t{0} - 2 * largest_region;
constexpr std::size_t most_lines = 10'000'000;
constexpr std::size_t bytes_at_a_time = 1 << 19;
constexpr std::size_t most_actions = 10'000'000;
constexpr std::size_t most_regions = 200'000;
constexpr std::size_t most_definitions = 1000;  // types, files, and the fields of one type
constexpr std::size_t most_labels = 20'000;
constexpr std::size_t most_values = 16;
constexpr std::size_t longest_name = 200;
constexpr std::size_t longest_caption = 2000;

void check_first_line(std::string_view text) {
  text = trimmed(text);
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (!line.starts_with(signature)) {
    fail(cat("data, line 1: a recording begins with \"", signature, " 1\", not ", quoted(line)));
  }
  const std::int64_t given = parse_integer(trimmed(line.substr(signature.size()))).value_or(0);
  if (given > version) {
    fail(cat("this recording is version ", given, ", and this Cachewalk reads up to version ",
             version, ". Open it with a newer Cachewalk."));
  }
  if (given < 1) fail(cat("data, line 1: ", quoted(line), " lacks its version, such as 1"));
}

class RecordingReader {
 public:
  RecordingReader(std::string_view text, Recording& out)
      : row_(whole_lines(text)), size_(row_.unread()), out_(out) {
    // Growing them would copy hundreds of megabytes.
    out_.actions.reserve(lines_ + 2);
    out_.bytes.reserve(size_ / 2);
  }

  double read_on() {
    for (const std::size_t before = row_.unread(); row_.next();) {
      const std::string_view word = trimmed(row_.text(0));
      if (!word.empty() && std::exchange(begun_, true)) read_row(word);
      if (before - row_.unread() < bytes_at_a_time) continue;
      return static_cast<double>(size_ - row_.unread()) / static_cast<double>(size_ + 1);
    }
    out_.cut_off = !ended_;
    const bool unfinished = out_.actions.empty() || out_.actions.back().kind != Action::Kind::step;
    if (out_.cut_off || unfinished) add_step({.event = out_.cut_off ? "cut-off" : "end"});
    return 1;
  }

 private:
  std::string_view whole_lines(std::string_view text) {
    check_first_line(text);
    if (text.find('\n') == std::string_view::npos) {
      converted_ = text;
      std::ranges::replace(converted_, '\r', '\n');
      text = converted_;
    }
    for (std::size_t at = 0; at < text.size(); at += bytes_at_a_time) {
      lines_ += std::ranges::count(text.substr(at, bytes_at_a_time), '\n');
      take_breath(false);
    }
    if (lines_ > most_lines) fail("data: a recording is limited to 10,000,000 lines");
    // A last line without its line end was broken off, unless it is the one that closes the file.
    const std::size_t last = text.rfind('\n') + 1;
    return last > 0 && trimmed(text.substr(last)) != "end" ? text.substr(0, last) : text;
  }

  void read_row(std::string_view word) {
    if (ended_) row_.reject("there is more after \"end\"");
    if (word == "read") return read_access(Action::Kind::read);
    if (word == "write") return read_access(Action::Kind::write);
    if (word == "step" || word == "say") return read_step(word == "say");
    if (word == "type") return read_type();
    if (word == "field") return read_field();
    if (word == "region") return read_region();
    if (word == "file") return read_file();
    if (word == "end") {
      ended_ = true;
    } else if (word == "release") {
      if (const auto found = alive_.find(address(1)); found != alive_.end()) release(found);
    } else if (word == "count") {
      add({static_cast<std::uint64_t>(integer(2, 0, std::int64_t{1} << 38)), whole(1, 0, 7), 0, 0,
           Action::Kind::count});
    } else if (word == "caption") {
      captions_[name(1)] = name(2, longest_caption);
    } else if (word == "source") {
      if (out_.files.empty()) row_.reject("source comes before any file");
      out_.files.back().text += cat(optional_text(1), "\n");
    } else {
      row_.reject(cat(quoted(word), " is no kind of row in a recording",
                      word.find(' ') != word.npos ? ". Cells are separated by tabs" : ""));
    }
  }

  void read_type() {
    expect_next(out_.types.size(), "type");
    out_.types.push_back({name(3), whole(2, 1, largest_region), {}});
    type_open_ = true;
  }

  void read_field() {
    if (!type_open_) row_.reject("a field must follow its type, before any region");
    Type& type = out_.types.back();
    constexpr std::array<std::string_view, 6> kinds{"signed",  "unsigned", "real",
                                                    "pointer", "text",     "raw"};
    const auto kind =
        static_cast<std::size_t>(std::ranges::find(kinds, row_.text(4)) - kinds.begin());
    if (kind == kinds.size()) row_.reject(cat(quoted(row_.text(4)), " is no kind of field"));
    const char* const field_name = name(5);
    const std::uint32_t offset = whole(1, 0, type.size);
    const std::uint32_t size = whole(2, 1, type.size);
    const std::uint32_t count = whole(3, 1, type.size);
    if (offset + std::uint64_t{size} * count > type.size) {
      row_.reject(cat("the field ends beyond its type's ", type.size, " bytes"));
    }
    const auto stated = static_cast<TypeKind>(kind);
    const bool fits = stated == TypeKind::real   ? size == 4 || size == 8
                      : stated == TypeKind::text ? size == 1
                                                 : size <= 8;
    if (type.fields.size() == most_definitions) row_.reject("a type is limited to 1,000 fields");
    const Type& each = scalar_type(fits ? stated : TypeKind::raw, size);
    type.fields.push_back({field_name, offset, &array_type(each, count)});
  }

  void read_region() {
    if (out_.types.empty()) row_.reject("a region comes before any type");
    type_open_ = false;
    const std::uint32_t type = whole(2, 1, static_cast<std::int64_t>(out_.types.size())) - 1;
    NamedRegion region{address(1), 0, &out_.types[type], name(4)};
    const std::uint64_t size = std::uint64_t{whole(3, 1, 0x7fffffff)} * region.type->size;
    auto other = alive_.upper_bound(region.address);
    if (region_at(region.address) != none) --other;
    while (other != alive_.end() && other->first < region.address + size) release(other++);
    if (size + bytes_alive_ > largest_region)
      row_.reject("regions are limited to 64 MiB at a time");
    if (out_.regions.size() == most_regions)
      row_.reject("a recording is limited to 200,000 regions");
    region.size = static_cast<std::uint32_t>(size);
    region.bytes = static_cast<std::uint32_t>(out_.bytes.size());
    if (const std::uint32_t given = take_bytes(5); given != size) {
      row_.reject(cat("the region has ", counted(size, "byte"), ", but the row holds ", given));
    }
    region.labels = labels_for(region, type);
    const auto index = static_cast<std::uint32_t>(out_.regions.size());
    out_.regions.push_back(region);
    alive_[region.address] = index;
    bytes_alive_ += size;
    add({.subject = index, .kind = Action::Kind::region});
  }

  std::uint32_t labels_for(const NamedRegion& region, std::uint32_t type) {
    const auto [entry, added] = labels_.emplace(cat(type, " ", region.name), out_.labels.size());
    if (!added) return entry->second;
    for (const Field& field : region.type->fields) {
      out_.labels.push_back(cat(region.name, *field.name != '\0' ? "." : "", field.name));
    }
    out_.labels.push_back(cat(region.name, ", other bytes"));
    if (out_.labels.size() > most_labels) {
      row_.reject("regions of different names are limited to 20,000 fields in all");
    }
    return entry->second;
  }

  void release(std::map<std::uint64_t, std::uint32_t>::iterator entry) {
    bytes_alive_ -= out_.regions[entry->second].size;
    add({.subject = entry->second, .kind = Action::Kind::release});
    alive_.erase(entry);
  }

  [[nodiscard]] std::uint32_t region_at(std::uint64_t at) const {
    auto entry = alive_.upper_bound(at);
    if (entry == alive_.begin()) return none;
    --entry;
    return at - entry->first < out_.regions[entry->second].size ? entry->second : none;
  }

  void read_access(Action::Kind kind) {
    const std::uint64_t at = address(1);
    const auto bytes = static_cast<std::uint32_t>(out_.bytes.size());
    add({at, region_at(at), take_bytes(2), bytes, kind});
  }

  void read_file() {
    expect_next(out_.files.size(), "file");
    std::string file = name(2);
    file.erase(0, file.find_last_of("/\\") + 1);
    while (file.empty() || std::ranges::count(out_.files, file, &SourceFile::name) > 0) {
      file += cat(" (", out_.files.size() + 1, ")");
    }
    out_.files.push_back({file, ""});
  }

  void read_step(bool says) {
    RecordedStep step;
    // File 0 is none, and less one it wraps to `none`.
    step.file = whole(1, 0, static_cast<std::int64_t>(out_.files.size())) - 1;
    step.line = whole(2, 0, 100'000'000);
    step.event = says ? "say" : name(3);
    if (*step.event == '\0') row_.reject("a step needs a name");
    const auto known = captions_.find(step.event);
    step.caption = known != captions_.end() ? known->second : nullptr;
    if (says) step.caption = name(3, longest_caption);
    if (row_.size() > 4 + most_values) row_.reject("a step is limited to 16 values");
    step.first_value = static_cast<std::uint32_t>(out_.values.size());
    for (std::size_t cell = 4; cell < row_.size(); ++cell, ++step.value_count) {
      out_.values.emplace_back(trimmed(checked_text(cell, longest_caption)));
    }
    add_step(step);
  }

  void add_step(const RecordedStep& step) {
    add({.subject = static_cast<std::uint32_t>(out_.steps.size())});
    out_.steps.push_back(step);
  }

  void add(const Action& action) {
    if (out_.actions.size() == most_actions) {
      row_.reject("a recording is limited to 10,000,000 accesses, steps and other events");
    }
    out_.actions.push_back(action);
  }

  void expect_next(std::size_t known, const char* what) const {
    if (known == most_definitions) row_.reject(cat("a recording is limited to 1,000 ", what, "s"));
    if (whole(1, 1, 0x7fffffff) != known + 1) {
      row_.reject(cat(what, "s are numbered in order, so this one must be ", known + 1));
    }
  }

  [[nodiscard]] std::uint32_t whole(std::size_t cell, std::int64_t low, std::int64_t high) const {
    return static_cast<std::uint32_t>(integer(cell, low, high));
  }

  // Spaces may follow a row's last cell.
  [[nodiscard]] std::int64_t integer(std::size_t cell, std::int64_t low, std::int64_t high) const {
    const std::optional<std::int64_t> value = parse_integer(trimmed(row_.text(cell)));
    if (value && *value >= low && *value <= high) return *value;
    row_.reject(cat(quoted(row_.text(cell)), " is not a whole number from ", low, " to ", high));
  }

  [[nodiscard]] std::uint64_t address(std::size_t cell) const {
    const std::string_view text = trimmed(row_.text(cell));
    std::string_view rest = text;
    std::uint64_t value = 0;
    const bool valid = text.starts_with("0x") && text.size() <= 18 && take_hex(rest, value);
    if (!valid || !rest.empty() || value > last_address) {
      row_.reject(cat(quoted(text), " is not an address from 0x0 to ", hex(last_address)));
    }
    return value;
  }

  std::uint32_t take_bytes(std::size_t cell) {
    const std::string_view text = trimmed(row_.text(cell));
    if (text.size() / 2 > largest_region) row_.reject("an access is limited to 64 MiB");
    bool valid = !text.empty() && text.size() % 2 == 0;
    for (std::size_t i = 0; valid && i < text.size(); i += 2) {
      valid = digit_of(text[i]) != no_digit && digit_of(text[i + 1]) != no_digit;
      out_.bytes.push_back(
          static_cast<std::uint8_t>(digit_of(text[i]) * 16 + digit_of(text[i + 1])));
    }
    if (!valid) row_.reject(cat(quoted(text), " is not bytes, as pairs of hexadecimal digits"));
    return static_cast<std::uint32_t>(text.size() / 2);
  }

  // An editor may have trimmed the tab before an empty last cell.
  [[nodiscard]] std::string optional_text(std::size_t cell) const {
    return cell < row_.size() ? without_marks(row_.text(cell)) : std::string();
  }

  [[nodiscard]] std::string checked_text(std::size_t cell, std::size_t longest) const {
    std::string text = optional_text(cell);
    if (text.size() <= longest) return text;
    row_.reject(cat(quoted(text), " is longer than ", grouped(longest), " bytes"));
  }

  const char* name(std::size_t cell, std::size_t longest = longest_name) {
    const std::string text(trimmed(checked_text(cell, longest)));
    const auto [entry, added] = interned_.emplace(text, 0);
    if (added) {
      entry->second = static_cast<std::uint32_t>(out_.names.size());
      out_.names.push_back(text);
    }
    return out_.names[entry->second].c_str();
  }

  std::size_t lines_ = 0;
  std::string converted_;  // the text, if its lines end in carriage returns alone
  TableReader row_;
  std::size_t size_;
  Recording& out_;
  std::map<std::string, std::uint32_t> interned_;
  std::map<std::string, std::uint32_t> labels_;
  std::map<const char*, const char*> captions_;
  std::map<std::uint64_t, std::uint32_t> alive_;  // regions, by address
  std::uint64_t bytes_alive_ = 0;
  bool type_open_ = false;
  bool begun_ = false;  // the first line is passed
  bool ended_ = false;
};

}  // namespace

std::uint32_t Recording::label_of(std::uint32_t region, std::uint64_t address) const {
  if (region == none) return 0;
  const NamedRegion& named = regions[region];
  const std::uint64_t offset = (address - named.address) % named.type->size;
  std::uint32_t label = named.labels;
  for (const Field& field : named.type->fields) {
    if (offset - field.offset < field.size()) break;
    ++label;
  }
  return label;
}

std::function<double()> reader_of(std::string_view text, Recording& recording) {
  return
      [reader = std::make_shared<RecordingReader>(text, recording)] { return reader->read_on(); };
}

}  // namespace cachewalk::recording_scene
