#include "engine/description.hpp"

#include <array>

#include "engine/cache_spec.hpp"
#include "engine/json.hpp"

namespace cachewalk {
namespace {

void write_param(Json& json, const Param& param) {
  using Kind = Param::Kind;
  constexpr std::array kinds{"integer", "number", "choice", "flag", "text"};
  json.object().field("name", param.name).field("help", param.help).field("live", param.is_live);
  json.field("ofData", param.is_of_data);
  json.field("kind", kinds[static_cast<std::size_t>(param.kind)]).key("default");
  const bool quote = param.kind == Kind::choice || param.kind == Kind::text;
  quote ? json.value(param.initial) : json.raw(param.initial);
  if (param.kind == Kind::choice) json.list("choices", param.choices);
  if (!quote && param.kind != Kind::flag) json.field("min", param.low).field("max", param.high);
  json.end();
}

void write_ops(Json& json, const std::vector<OpForm>& ops, bool common) {
  for (const OpForm& op : ops) {
    if (!op.is_listed()) continue;
    json.object().field("name", op.name()).field("usage", op.usage);
    json.field("help", op.help).field("example", op.example).field("common", common).end();
  }
}

void write_preset(Json& json, const Preset& preset) {
  json.object().field("id", preset.id).field("title", preset.title);
  const auto optional = [&json](const char* name, const char* text) {
    if (*text != '\0') json.field(name, text);
  };
  optional("params", preset.params);
  optional("ops", preset.ops);
  optional("compare", preset.compare);
  optional("cache", preset.cache);
  optional("data", preset.data);
  json.end();
}

}  // namespace

const std::vector<OpForm>& common_ops() {
  static const std::vector<OpForm> ops{
      {"mark NAME", "Names this place, for links and checks to go to.", "mark here"},
      {"say \"TEXT\"", "Adds a step with your own caption.", "say \"Look at this.\""},
      {"set NAME=VALUE", "Changes a param that can change during a run.", ""},
      {"flush", "Empties the cache.", "flush"},
      {"reset-counters", "Starts the counts again from zero.", "reset-counters"},
      {"focus TARGET…", "Dims all but these bytes, named as the readout names them.", ""},
      {"note TARGET \"TEXT\"", "Points at these bytes with a label.", ""},
      {"unfocus", "Ends the focus and removes the notes.", "unfocus"},
  };
  return ops;
}

std::string description_json(const Description& description) {
  Json json;
  json.object().field("id", description.id).field("title", description.title);
  json.field("lesson", description.lesson).field("group", description.group);
  json.field("order", description.order).field("source", description.source);
  json.field("cache", description.cache).field("variants", description.variants);
  json.field("simulation", description.simulation).field("input", description.input);
  json.field("inputHelp", description.input_help).field("needsData", description.needs_data);
  json.key("params").array();
  for (const Param& param : description.params) write_param(json, param);
  json.end().key("ops").array();
  write_ops(json, description.ops, false);
  write_ops(json, common_ops(), true);
  json.end().key("presets").array();
  for (const Preset& preset : description.presets) write_preset(json, preset);
  json.end().key("cachePresets").array();
  for (const CachePreset& preset : cache_presets()) {
    json.object().field("name", preset.name).field("title", preset.title);
    json.field("spec", preset.spec).end();
  }
  return json.end().end().text();
}

}  // namespace cachewalk
