#include "objects/library_layouts.hpp"

namespace cachewalk {
namespace {
namespace libcxx {

using Is = LayoutPart::Is;

constexpr LayoutPart list_node_parts[] = {
    {"previous", "__prev_", Is::link},
    {"next", "__next_", Is::link},
    {"value", "__value_"},
};
constexpr LayoutPart forward_node_parts[] = {{"next", "__next_", Is::link}, {"value", "__value_"}};
constexpr LayoutPart tree_node_parts[] = {
    {"left", "__left_", Is::link},
    {"right", "__right_", Is::link},
    {"parent", "__parent_", Is::link},
    {"colour", "__is_black_", Is::number},
    {"key", "__value_"},
};
constexpr LayoutPart hash_node_parts[] = {
    {"next", "__next_", Is::link},
    {"hash", "__hash_", Is::number},
    {"key", "__value_"},
};
constexpr LayoutPart bit_vector_parts[] = {
    {"words", "__begin_", Is::elements},
    {"size", "__size_", Is::number},
    {"capacity", "__cap_", Is::number},
};
constexpr LayoutPart vector_parts[] = {
    {"begin", "__begin_", Is::elements},
    {"end", "__end_", Is::elements},
    {"limit", "__cap_", Is::elements},
    {"allocator", "__alloc_", Is::extra},
};
constexpr LayoutPart string_parts[] = {
    {"characters", "__rep_.__s.__data_"},
    {"size", "__rep_.__s.__size_", Is::number},
    {"is_long", "__rep_.__s.__is_long_", Is::number},
};
constexpr LayoutPart view_parts[] = {{"data", "__data_", Is::elements},
                                     {"size", "__size_", Is::extra}};
constexpr LayoutPart initializer_list_parts[] = {{"data", "__begin_", Is::elements},
                                                 {"size", "__size_", Is::number}};
constexpr LayoutPart array_parts[] = {{"", "__elems_"}};
constexpr LayoutPart bitset_parts[] = {{"words", "__first_"}};
constexpr LayoutPart list_parts[] = {
    {"last", "__end_.__prev_", Is::link},
    {"first", "__end_.__next_", Is::link},
    {"size", "__size_", Is::number},
    {"allocator", "__node_alloc_", Is::extra},
};
constexpr LayoutPart forward_list_parts[] = {{"first", "__before_begin_.__next_", Is::link},
                                             {"allocator", "__alloc_", Is::extra}};
constexpr LayoutPart deque_parts[] = {
    {"map", "__map_.__first_", Is::elements}, {"begin", "__map_.__begin_", Is::elements},
    {"end", "__map_.__end_", Is::elements},   {"limit", "__map_.__cap_", Is::elements},
    {"start", "__start_", Is::number},        {"size", "__size_", Is::number},
    {"allocator", "__alloc_", Is::extra},
};
constexpr LayoutPart tree_parts[] = {
    {"first", "__tree_.__begin_node_", Is::link},
    {"root", "__tree_.__end_node_.__left_", Is::link},
    {"size", "__tree_.__size_", Is::number},
    {"compare", "__tree_.__value_comp_", Is::extra},
    {"allocator", "__tree_.__node_alloc_", Is::extra},
};
constexpr LayoutPart hash_table_parts[] = {
    {"buckets", "__table_.__bucket_list_.__ptr_", Is::elements},
    {"bucket_count", "__table_.__bucket_list_.__deleter_.__size_", Is::number},
    {"first", "__table_.__first_node_.__next_", Is::link},
    {"size", "__table_.__size_", Is::number},
    {"max_load_factor", "__table_.__max_load_factor_"},
    {"hasher", "__table_.__hasher_", Is::extra},
    {"equal", "__table_.__key_eq_", Is::extra},
    {"allocator", "__table_.__node_alloc_", Is::extra},
};
constexpr LayoutPart adaptor_parts[] = {{"", "c"}, {"compare", "comp", Is::extra}};
constexpr LayoutPart optional_parts[] = {{"value", "__val_"},
                                         {"engaged", "__engaged_", Is::number}};
constexpr LayoutPart variant_parts[] = {{"value", "__impl_.__data"},
                                        {"index", "__impl_.__index", Is::number}};
constexpr LayoutPart unique_ptr_parts[] = {{"pointer", "__ptr_", Is::pointer},
                                           {"deleter", "__deleter_", Is::extra}};
constexpr LayoutPart shared_ptr_parts[] = {{"pointer", "__ptr_", Is::pointer},
                                           {"control", "__cntrl_", Is::pointer}};
constexpr LayoutPart emplaced_parts[] = {{"value", "__storage_"}};
constexpr LayoutPart adopted_parts[] = {{"pointer", "__ptr_", Is::pointer},
                                        {"deleter", "__deleter_", Is::extra}};
constexpr LayoutPart pair_parts[] = {{"first", "first"}, {"second", "second"}};
constexpr LayoutPart tuple_parts[] = {{"", "__base_"}};
constexpr LayoutPart wrap_iterator_parts[] = {{"pointer", "__i_", Is::pointer}};
constexpr LayoutPart deque_iterator_parts[] = {{"block", "__m_iter_", Is::pointer},
                                               {"pointer", "__ptr_", Is::pointer}};
constexpr LayoutPart node_iterator_parts[] = {{"node", "__ptr_", Is::link}};
constexpr LayoutPart hash_iterator_parts[] = {{"node", "__node_", Is::link}};
constexpr LayoutPart map_iterator_parts[] = {{"node", "__i_.__ptr_", Is::link}};
constexpr LayoutPart hash_map_iterator_parts[] = {{"node", "__i_.__node_", Is::link}};
constexpr LayoutPart atomic_parts[] = {{"value", "__a_.__a_value"}};
constexpr LayoutPart duration_parts[] = {{"value", "__rep_"}};
constexpr LayoutPart time_point_parts[] = {{"value", "__d_"}};
constexpr LayoutPart reference_parts[] = {{"value", "__f_", Is::pointer}};
constexpr LayoutPart function_parts[] = {
    {"storage", "__f_.__buf_"},
    {"invoker", "__f_.__func_", Is::pointer},
    {"policy", "__f_.__policy_", Is::pointer},
};

constexpr LibraryLayout layouts[] = {
    {"std::__list_node", LibraryKind::list_node, list_node_parts},
    {"std::__forward_list_node", LibraryKind::list_node, forward_node_parts},
    {"std::__tree_node", LibraryKind::tree_node, tree_node_parts},
    {"std::__hash_node", LibraryKind::hash_node, hash_node_parts},
    {"std::__hash_node_base*", LibraryKind::bucket, {}},
    {"std::__shared_weak_count", LibraryKind::control, {}},
    {"std::__shared_ptr_emplace", LibraryKind::control, emplaced_parts},
    {"std::__shared_ptr_pointer", LibraryKind::control, adopted_parts},
    {"std::vector", LibraryKind::bit_vector, bit_vector_parts},
    {"std::vector", LibraryKind::vector, vector_parts},
    {"std::basic_string", LibraryKind::string, string_parts},
    {"std::basic_string_view", LibraryKind::string_view, view_parts},
    {"std::span", LibraryKind::span, view_parts},
    {"std::initializer_list", LibraryKind::span, initializer_list_parts},
    {"std::array", LibraryKind::array, array_parts},
    {"std::bitset", LibraryKind::bitset, bitset_parts},
    {"std::list", LibraryKind::list, list_parts},
    {"std::forward_list", LibraryKind::forward_list, forward_list_parts},
    {"std::deque", LibraryKind::deque, deque_parts},
    {"std::map", LibraryKind::tree, tree_parts},
    {"std::multimap", LibraryKind::tree, tree_parts},
    {"std::set", LibraryKind::tree, tree_parts},
    {"std::multiset", LibraryKind::tree, tree_parts},
    {"std::unordered_map", LibraryKind::hash_table, hash_table_parts},
    {"std::unordered_multimap", LibraryKind::hash_table, hash_table_parts},
    {"std::unordered_set", LibraryKind::hash_table, hash_table_parts},
    {"std::unordered_multiset", LibraryKind::hash_table, hash_table_parts},
    {"std::stack", LibraryKind::adaptor, adaptor_parts},
    {"std::queue", LibraryKind::adaptor, adaptor_parts},
    {"std::priority_queue", LibraryKind::heap, adaptor_parts},
    {"std::optional", LibraryKind::optional, optional_parts},
    {"std::variant", LibraryKind::variant, variant_parts},
    {"std::unique_ptr", LibraryKind::unique_ptr, unique_ptr_parts},
    {"std::shared_ptr", LibraryKind::shared_ptr, shared_ptr_parts},
    {"std::weak_ptr", LibraryKind::weak_ptr, shared_ptr_parts},
    {"std::pair", LibraryKind::pair, pair_parts},
    {"std::tuple", LibraryKind::tuple, tuple_parts},
    {"std::__wrap_iter", LibraryKind::iterator, wrap_iterator_parts},
    {"std::__deque_iterator", LibraryKind::iterator, deque_iterator_parts},
    {"std::__list_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__list_const_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__forward_list_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__forward_list_const_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__tree_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__tree_const_iterator", LibraryKind::iterator, node_iterator_parts},
    {"std::__map_iterator", LibraryKind::iterator, map_iterator_parts},
    {"std::__map_const_iterator", LibraryKind::iterator, map_iterator_parts},
    {"std::__hash_iterator", LibraryKind::iterator, hash_iterator_parts},
    {"std::__hash_const_iterator", LibraryKind::iterator, hash_iterator_parts},
    {"std::__hash_map_iterator", LibraryKind::iterator, hash_map_iterator_parts},
    {"std::__hash_map_const_iterator", LibraryKind::iterator, hash_map_iterator_parts},
    {"std::atomic", LibraryKind::wrapper, atomic_parts},
    {"std::chrono::duration", LibraryKind::wrapper, duration_parts},
    {"std::chrono::time_point", LibraryKind::wrapper, time_point_parts},
    {"std::reference_wrapper", LibraryKind::wrapper, reference_parts},
    {"std::function", LibraryKind::function, function_parts},
};

}  // namespace libcxx
}  // namespace

std::span<const LibraryLayout> library_layouts() { return libcxx::layouts; }

LibraryKind library_kind(const Type& type) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(type.family) -
                                reinterpret_cast<std::uintptr_t>(libcxx::layouts);
  if (offset >= sizeof libcxx::layouts) return LibraryKind::none;
  return libcxx::layouts[offset / sizeof(LibraryLayout)].kind;
}

}  // namespace cachewalk
