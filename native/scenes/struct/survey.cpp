#include "scenes/struct/survey.hpp"

#include "memory/failure.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>

#include "memory/growth.hpp"
#endif

namespace cachewalk::struct_scene {

Survey::Survey(std::string table, Target target) : table_(std::move(table)) {
  if (is_from_binary(table_)) {
    numbers_ = classes_.emplace(table_, store_).all();
  } else {
    declarations_.emplace(table_, target);
  }
}

std::size_t Survey::count() const {
  return declarations_ ? declarations_->listed.size() : numbers_.size();
}

std::string Survey::layout(std::size_t index, bool with_fields) {
  Json json;
  Anatomy anatomy;
  if (classes_) {
    const RecordedClasses::Class& each = classes_->at(numbers_[index]);
    if (!each.is_listed) return {};
    json.object().field("name", each.name);
    if (!each.place.empty()) json.field("place", each.place);
    if (each.is_library) json.field("library", true);
    anatomy = Anatomy(classes_->rules(), "", each.verdict);
  } else if (declarations_) {
    const Listed& each = declarations_->listed[index];
    json.object().field("name", each.name);
    if (!each.place.empty()) json.field("place", each.place);
    anatomy = Anatomy(declarations_->rules, "", each.verdict);
  }
  if (!anatomy.works()) return json.field("error", anatomy.fault).end().text();
  anatomy.declared.write_size(json);
  json.field("smallest", anatomy.arranged(anatomy.smallest.fields).extent.size);
  if (anatomy.declaration->is_fixed) json.field("fixed", true);
  if (with_fields) anatomy.write_fields(json, anatomy.declared);
  return json.end().text();
}

}  // namespace cachewalk::struct_scene

#ifdef __EMSCRIPTEN__
// web/layouts/survey.ts is the other side. An instance makes one survey, and runs no scene.
namespace {
std::string survey_text;
std::optional<cachewalk::struct_scene::Survey> survey;

// The size of the reply, or its negative if that is the cause of a failure.
int survey_reply(const std::function<void()>& body) {
  const auto failure = cachewalk::attempt(body);
  if (failure) survey_text = failure->message;
  return static_cast<int>(survey_text.size()) * (failure ? -1 : 1);
}
}  // namespace

extern "C" {

// Makes the text this long, to be written or read.
EMSCRIPTEN_KEEPALIVE char* cw_survey_text(std::size_t size) {
  survey_text.resize(size);
  return survey_text.data();
}

// The text is the table. The reply is the number of its types.
EMSCRIPTEN_KEEPALIVE int cw_survey_begin(cachewalk::abi::Target target) {
  cachewalk::grow_in_steps_of(4 << 20);
  return survey_reply([target] {
    survey_text = cachewalk::cat(survey.emplace(std::move(survey_text), target).count());
  });
}

EMSCRIPTEN_KEEPALIVE int cw_survey_layout(std::size_t index, bool with_fields) {
  return survey_reply([=] { survey_text = survey ? survey->layout(index, with_fields) : ""; });
}
}
#endif
