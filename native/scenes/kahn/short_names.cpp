#include "scenes/kahn/short_names.hpp"

#include <algorithm>
#include <utility>

#include "draw/canvas.hpp"
#include "engine/characters.hpp"

namespace cachewalk::graph_scene {
namespace {

constexpr float font_size = 11;
constexpr float least_for_two_ellipses = 56;  // pixels
constexpr std::string_view separators = " _-./:";
constexpr std::size_t enough_to_tell = 3;  // bytes that no other label has there

float width_of(std::string_view text) { return text_width(text, font_size); }

std::string_view head_within(std::string_view text, float room) {
  std::size_t end = 0;
  while (end < text.size() && (room -= width_of(text.substr(end, 1))) >= 0) ++end;
  return text.substr(0, end);
}

std::string_view tail_within(std::string_view text, float room) {
  std::size_t begin = text.size();
  while (begin > 0 && (room -= width_of(text.substr(begin - 1, 1))) >= 0) --begin;
  while (begin < text.size() && is_continuation(text[begin])) ++begin;
  return text.substr(begin);
}

// Of the word in which byte `at` lies.
std::size_t word_end(std::string_view text, std::size_t at) {
  return std::min(text.find_first_of(separators, at + 1), text.size());
}

// From the start of the word in which byte `at` lies, or as much before it as fits in `room`.
std::string_view from_word_at(std::string_view text, std::size_t at, float room) {
  while (at > 0 && at < text.size() && is_continuation(text[at])) --at;
  const std::string_view before = tail_within(text.substr(0, at), room);
  return text.substr(at - before.size() + (before.find_last_of(separators) + 1));
}

// The greater of `most` and the number of bytes that two labels begin with alike. They are read
// forwards or backwards. Nearly all differ at the byte that would have to match to pass `most`.
template <class Byte>
std::uint32_t most_shared(Byte one, Byte other, std::size_t length, std::uint32_t most) {
  if (length <= most || one[most] != other[most]) return most;
  std::uint32_t shared = 0;
  while (shared < length && one[shared] == other[shared]) ++shared;
  return std::max(most, shared);
}

}  // namespace

ShortNames::Likeness ShortNames::likeness_of(NodeId node) {
  if (std::exchange(fingerprint_, names_.fingerprint()) != names_.fingerprint()) {
    likeness_.assign(names_.count(), std::nullopt);
  }
  std::optional<Likeness>& known = likeness_[node];
  if (known) return *known;
  const std::string_view own = names_.label(node);
  Likeness found;
  for (NodeId each = 0; each < names_.count(); ++each) {
    const std::string_view other = names_.label(each);
    const std::size_t length = each == node ? 0 : std::min(own.size(), other.size());
    found.prefix = most_shared(own.begin(), other.begin(), length, found.prefix);
    found.suffix = most_shared(own.rbegin(), other.rbegin(), length, found.suffix);
  }
  known = found;
  return found;
}

std::string ShortNames::within(NodeId node, float room) {
  const std::string_view whole = names_.label(node);
  if (width_of(whole) <= room) return std::string(whole);
  const auto [prefix, suffix] = likeness_of(node);
  // Of a path or a qualified name, the last part says most, unless others end in it too.
  const std::string_view last = whole.substr(whole.find_last_of("/:") + 1);
  if (!last.empty() && last.size() >= suffix && width_of(last) <= room) return std::string(last);

  const float ellipsis = width_of("…");
  const std::string_view head = head_within(whole, room - ellipsis);
  if (head.size() < 2) return {};
  const std::size_t needed = std::min(prefix + enough_to_tell, word_end(whole, prefix));
  if (head.size() >= needed || prefix == whole.size()) return cat(head, "…");

  const std::string_view rest = from_word_at(whole, prefix, room / 2);
  const std::size_t start = whole.size() - rest.size();
  // In a very small place, letters say more than a second ellipsis.
  const std::string_view lead = start > 0 && room >= least_for_two_ellipses ? "…" : "";
  room -= width_of(lead);
  if (width_of(rest) <= room) {
    const std::string_view tail = tail_within(whole, room);
    const std::size_t word =
        std::min(tail.find_first_of(separators) + 1, tail.size() - rest.size());
    return cat(lead, tail.substr(word));
  }
  const std::string_view middle = head_within(rest, room - ellipsis);
  const std::size_t last_word = middle.find_last_of(separators);
  const bool still_tells = last_word != std::string_view::npos && start + last_word > prefix;
  return cat(lead, still_tells ? middle.substr(0, last_word) : middle, "…");
}

std::string ShortNames::telling_part(NodeId node) {
  constexpr float short_label = 60;  // pixels
  const std::string_view whole = names_.label(node);
  if (width_of(whole) <= short_label) return std::string(whole);
  const std::uint32_t prefix = likeness_of(node).prefix;
  if (width_of(whole.substr(0, prefix)) <= short_label || prefix == whole.size()) {
    return std::string(whole);
  }
  return cat("…", from_word_at(whole, prefix, short_label / 2));
}

}  // namespace cachewalk::graph_scene
