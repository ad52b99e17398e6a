// A process's frames, variables and blocks, as a World gives them.
#include <algorithm>

#include "objects/value.hpp"
#include "scenes/program/locations.hpp"
#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {

Process::Activation Process::activation(std::uint32_t depth) const {
  const auto calls = machine_.shown_calls();
  const machine::ShownCall& call =
      *(std::ranges::lower_bound(calls, depth, {}, &machine::ShownCall::depth_outside) - 1);
  Activation found{&call, program_->site_scopes[call.site],
                   program_->lines[program_->source_map.sites[call.site].line]};
  while (call.depth_outside + program_->scopes[found.scope].depth > depth) {
    const Scope& scope = program_->scopes[found.scope];
    if (scope.kind != Scope::Kind::block) found.line = scope.line;
    found.scope = scope.parent;
  }
  return found;
}

const Scope& Process::function_at(std::uint32_t depth) const {
  const Scope* scope = &program_->scopes[activation(depth).scope];
  while (scope->kind == Scope::Kind::block && scope->parent != 0) {
    scope = &program_->scopes[scope->parent];
  }
  return *scope;
}

SourceLine Process::line_at(std::uint32_t depth) const { return activation(depth).line; }

Variable Process::variable_of(std::uint32_t index, const machine::ShownCall* call) const {
  const Declaration& declaration = program_->declarations[index];
  const Type* type = declaration.type;
  if (!declaration.length.empty() && type->kind == TypeKind::array) {
    const Type& number = scalar_type(TypeKind::unsigned_integer, 4);
    const Value length = locate(declaration.length, number, machine_, call);
    const bool is_known = machine_.memory.is_written(static_cast<std::uint32_t>(length.address), 4);
    if (is_known && bits_of(length) * type->element->size <= machine::most_stack) {
      type = &program_->array_of(*type->element, static_cast<std::uint32_t>(bits_of(length)));
    }
  }
  std::uint32_t address = 0;
  if (call != nullptr) {
    const auto calls = machine_.calls();
    address =
        call->call + 1 < calls.size() ? machine_.address_of(calls[call->call]) : call->address;
  }
  const auto place = std::ranges::find_if(declaration.places, [&](const Declaration::Where& each) {
    return each.to == 0 || (each.from <= address && address < each.to);
  });
  Variable variable{declaration.name.c_str(), {type}, index};
  if (place == declaration.places.end()) return variable;
  variable.value = locate(place->location, *type, machine_, call);
  // An array is there to be seen before it is filled, and an empty class is never written.
  const bool is_plain =
      type->kind != TypeKind::array && (type->kind != TypeKind::record || !type->fields.empty());
  variable.is_set =
      !is_plain ||
      machine_.memory.is_written(static_cast<std::uint32_t>(variable.value.address), type->size);
  return variable;
}

Frame Process::frame(std::uint32_t depth) const {
  const auto [call, innermost, line] = activation(depth);
  Frame frame{function_at(depth).name.c_str(), line.number, depth};
  for (const Scope* scope = &program_->scopes[innermost];;
       scope = &program_->scopes[scope->parent]) {
    auto place = frame.variables.begin();
    for (const std::uint32_t index : scope->variables) {
      const Declaration& declaration = program_->declarations[index];
      const bool is_local = !declaration.is_parameter && declaration.line.file == line.file;
      if (is_local && declaration.line.number > line.number) continue;
      const Variable variable = variable_of(index, call);
      // Its line is still waiting for a call.
      const bool is_coming = declaration.line.number == line.number && depth < this->depth();
      if (is_local && is_coming && !variable.is_set) continue;
      place = frame.variables.insert(place, variable) + 1;
    }
    if (scope->kind != Scope::Kind::block || scope->parent == 0) return frame;
  }
}

std::vector<Variable> Process::globals() const {
  std::vector<Variable> globals;
  globals.reserve(program_->globals.size());
  for (const std::uint32_t index : program_->globals)
    globals.push_back(variable_of(index, nullptr));
  return globals;
}

std::string Process::name_of(const Account& account) const {
  if (account.owner != 0) return program_->declarations[account.owner].name;
  const SourceLine line = program_->lines[account.line];
  if (line.file == nullptr) return "(library and constants)";
  const bool is_main = line.file == &program_->main_file();
  return cat("(allocated at ", is_main ? "line " : line.file->name + ":", line.number, ")");
}

Block Process::block_of(const machine::Allocation& allocation) const {
  return {.address = allocation.address,
          .size = allocation.size,
          .type = ledger_.type_of(allocation),
          .bytes = bytes_at(allocation.address, allocation.size),
          .serial = allocation.serial,
          .name = program_->declarations[ledger_.accounts()[allocation.tag].owner].name.c_str(),
          .line = program_->lines[allocation.line].number,
          .freed_line = program_->lines[allocation.freed_line].number,
          .is_freed = allocation.is_freed};
}

std::optional<Block> Process::block_at(std::uint64_t address) const {
  const machine::Allocation* const block =
      machine_.memory.block_near(static_cast<std::uint32_t>(address));
  if (block == nullptr || address - block->address >= std::max(block->size, 1U))
    return std::nullopt;
  return block_of(*block);
}

void Process::each_block(const std::function<bool(const Block&)>& visit) const {
  const machine::AddressSpace& memory = machine_.memory;
  for (auto* each = memory.block_after(0); each != nullptr;
       each = memory.block_after(each->address)) {
    if (!each->is_freed && each->line != 0 && !visit(block_of(*each))) return;
  }
}

Wear Process::wear_at(std::uint64_t address) const {
  const std::uint32_t wear = machine_.memory.wear_at(address);
  return {wear > 0, wear > 0 ? wear - 1 : 0};
}

}  // namespace cachewalk::program_scene
