#include "scenes/struct/plain_struct.hpp"

#include "engine/table.hpp"
#include "scenes/struct/declarations.hpp"

namespace cachewalk::struct_scene {

std::string plain_struct(const char* name, const std::vector<PlainField>& fields) {
  std::string table = "#cachewalk declarations 1\n";
  std::string members;
  std::uint32_t rows = 0;
  const auto add = [&](std::initializer_list<Piece> cells) {
    write_row(table, cells);
    return rows++;
  };
  for (const auto& [type, field] : fields) {
    const bool is_pointer = std::string_view(type).ends_with('*');
    const std::uint32_t row = add({"scalar", "", is_pointer ? "pointer" : type});
    const std::string code = cat("  ", type, " ", field, ";");
    members += cat("\t", add({"field", "", row, field, "", "", "", "public", type, code}));
  }
  const std::uint32_t record =
      add({"record", "", name, "", 0, "", cat("struct ", name, " {"), "};", "public", "public"});
  table.insert(table.size() - 1, members);
  for (const char* target : target_names) add({"type", target, record});
  return table;
}

}  // namespace cachewalk::struct_scene
