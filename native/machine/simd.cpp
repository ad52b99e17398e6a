#include "machine/simd.hpp"

#include <functional>
#include <initializer_list>

#include "machine/lanes.hpp"
#include "machine/machine.hpp"
#include "memory/failure.hpp"

namespace cachewalk::machine {
namespace lanes {
namespace {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;

enum SimdOpcode : u8 { v128_load = 0, v128_store = 11, v128_const = 12, i8x16_shuffle = 13 };
constexpr u32 first_relaxed = 0x100;
constexpr u32 last_relaxed = 0x113;

enum Trait : u8 { gives_number = 1, names_lane = 2, loads = 4, stores = 8 };

struct Form {
  void (*run)(void* to, const Inputs& in) = nullptr;
  u8 operands = 1;  // an address among them
  u8 traits = 0;
  u8 size = 0;  // of the lane that it names, or of its access
};

template <class In, class Out = In, std::size_t Half = 0, class Rule>
constexpr Form each(Rule /*rule*/) {
  return {map<In, Out, Rule, Half>, std::is_invocable_v<Rule, In> ? 1 : 2};
}

// A lane in which the comparison holds is filled with ones.
template <class T, class Compare>
constexpr Form mask(Compare /*compare*/) {
  using Bits =
      std::conditional_t<std::is_integral_v<T>, T, std::conditional_t<sizeof(T) == 4, i32, i64>>;
  return each<T, Bits>([](T a, T b) { return Compare()(a, b) ? -1 : 0; });
}

template <class T>
constexpr Form smaller = each<T>([](T a, T b) { return b < a ? b : a; });
template <class T>
constexpr Form larger = each<T>([](T a, T b) { return a < b ? b : a; });
template <class T, int Sign>
constexpr Form saturating = each<T>([](T a, T b) { return clamped<T>(a + Sign * b); });
template <class In, class Out, std::size_t Half = 0>
constexpr Form converted = each<In, Out, Half>([](In a) { return a; });
template <class In, class Out, std::size_t Half>
constexpr Form wide_product = each<In, Out, Half>([](In a, In b) { return Out{a} * Out{b}; });
template <class Real, class Whole>
constexpr Form truncated = each<Real, Whole>([](Real a) { return saturated<Whole>(a); });

// Every instruction by its number. Those of one kind lie at equal distances for each type of lane.
class Forms {
 public:
  constexpr Forms();
  constexpr const Form& operator[](u8 number) const { return all_[number]; }

 private:
  constexpr void add(std::size_t first, std::initializer_list<Form> forms) {
    for (const Form& form : forms) all_[first++] = form;
  }

  template <class T>
  constexpr void add_moves(int rank, int extracts, int replaces) {
    add(7 + rank, {{splat<T>, 1, loads, sizeof(T)}});
    add(15 + rank, {{splat<T>}});
    add(extracts, {{extract<T, u64>, 1, gives_number | names_lane, sizeof(T)}});
    add(replaces, {{replace<T>, 2, names_lane, sizeof(T)}});
    add(84 + rank, {{replace<T>, 2, loads | names_lane, sizeof(T)}});
    add(88 + rank, {{extract<T>, 2, stores | names_lane, sizeof(T)}});
  }

  template <class T>
  constexpr void add_order(int first, int stride) {
    add(first, {mask<T>(std::less<T>())});
    add(first + stride, {mask<T>(std::greater<T>())});
    add(first + 2 * stride, {mask<T>(std::less_equal<T>())});
    add(first + 3 * stride, {mask<T>(std::greater_equal<T>())});
  }

  template <class S, class U>
  constexpr void add_whole(int first, int compare) {
    add(compare, {mask<U>(std::equal_to<U>()), mask<U>(std::not_equal_to<U>())});
    add_order<S>(compare + 2, sizeof(S) < 8 ? 2 : 1);
    add(first, {each<U>([](U a) { return static_cast<S>(a) < 0 ? static_cast<U>(0 - a) : a; }),
                each<U>(std::negate<U>())});
    add(first + 3, {{all_true<U>, 1, gives_number}, {signs<S>, 1, gives_number}});
    add(first + 11, {{shift<U, true>, 2}, {shift<S, false>, 2}, {shift<U, false>, 2}});
    add(first + 14, {each<U>(std::plus<U>())});
    add(first + 17, {each<U>(std::minus<U>())});
    if constexpr (sizeof(S) > 1) add(first + 21, {each<U>([](U a, U b) { return 1U * a * b; })});
    if constexpr (sizeof(S) < 8) {
      add_order<U>(compare + 3, 2);
      add(first + 22, {smaller<S>, smaller<U>, larger<S>, larger<U>});
    }
    if constexpr (sizeof(S) < 4) {
      add(first + 15, {saturating<S, 1>, saturating<U, 1>});
      add(first + 18, {saturating<S, -1>, saturating<U, -1>});
      add(first + 27, {each<U>([](U a, U b) { return (a + b + 1) / 2; })});
    }
  }

  template <class In, class Out>
  constexpr void add_widening(int load, int extend, int multiply) {
    add(load, {{converted<In, Out>.run, 1, loads, 8}});
    add(extend, {converted<In, Out>, converted<In, Out, 1>});
    add(multiply, {wide_product<In, Out, 0>, wide_product<In, Out, 1>});
  }

  template <class T>
  constexpr void add_real(int first, int compare, std::array<int, 4> rounds) {
    add(compare, {mask<T>(std::equal_to<T>()), mask<T>(std::not_equal_to<T>())});
    add_order<T>(compare + 2, 1);
    add(first, {each<T>([](T a) { return std::fabs(a); }), each<T>(std::negate<T>())});
    add(first + 3, {each<T>([](T a) { return std::sqrt(a); }), each<T>(std::plus<T>()),
                    each<T>(std::minus<T>()), each<T>(std::multiplies<T>()),
                    each<T>(std::divides<T>()), each<T>([](T a, T b) { return lesser(a, b); }),
                    each<T>([](T a, T b) { return greater(a, b); }), smaller<T>, larger<T>});
    add(rounds[0], {each<T>([](T a) { return std::ceil(a); })});
    add(rounds[1], {each<T>([](T a) { return std::floor(a); })});
    add(rounds[2], {each<T>([](T a) { return std::trunc(a); })});
    add(rounds[3], {each<T>([](T a) { return std::rint(a); })});
  }

  std::array<Form, 256> all_{};
};

constexpr Forms::Forms() {
  add_moves<u8>(0, 22, 23);
  add_moves<u16>(1, 25, 26);
  add_moves<u32>(2, 27, 28);
  add_moves<u64>(3, 29, 30);
  add(13, {{pick<2>, 3}, {pick<1>, 2}});
  add(19, {all_[17], all_[18], {extract<i8, i64>, 1, gives_number | names_lane, 1}});
  add(24, {{extract<i16, i64>, 1, gives_number | names_lane, 2}});
  add(31, {all_[27], all_[28], all_[29], all_[30]});
  add(92, {{pad_with_zeros<u32>, 1, loads, 4}, {pad_with_zeros<u64>, 1, loads, 8}});
  add(77, {each<u64>([](u64 a) { return ~a; }),
           each<u64>(std::bit_and<u64>()),
           each<u64>([](u64 a, u64 b) { return a & ~b; }),
           each<u64>(std::bit_or<u64>()),
           each<u64>(std::bit_xor<u64>()),
           {select_bits, 3},
           {any_true, 1, gives_number}});

  add_whole<i8, u8>(96, 35);
  add_whole<i16, u16>(128, 45);
  add_whole<i32, u32>(160, 55);
  add_whole<i64, u64>(192, 214);
  add_widening<i8, i16>(1, 135, 156);
  add_widening<u8, u16>(2, 137, 158);
  add_widening<i16, i32>(3, 167, 188);
  add_widening<u16, u32>(4, 169, 190);
  add_widening<i32, i64>(5, 199, 220);
  add_widening<u32, u64>(6, 201, 222);
  add(98, {each<u8>([](u8 a) { return std::popcount(a); })});
  add(101, {{narrow<i16, i8>, 2}, {narrow<i16, u8>, 2}});
  add(133, {{narrow<i32, i16>, 2}, {narrow<i32, u16>, 2}});
  add(124, {{add_pairs<i8, i16>}, {add_pairs<u8, u16>}});
  add(126, {{add_pairs<i16, i32>}, {add_pairs<u16, u32>}});
  add(130, {each<i16>([](i16 a, i16 b) { return clamped<i16>((a * b + 0x4000) >> 15); })});
  add(186, {{add_pairs<i16, u32, true>, 2}});

  add_real<float>(224, 65, {103, 104, 105, 106});
  add_real<double>(236, 71, {116, 117, 122, 148});
  add(94, {converted<double, float>, converted<float, double>});
  add(248, {truncated<float, i32>, truncated<float, u32>, converted<i32, float>,
            converted<u32, float>, truncated<double, i32>, truncated<double, u32>,
            converted<i32, double>, converted<u32, double>});
}

constexpr Forms forms;

void push_vector(ByteReader& in, Operands& operands) {
  u16 slot = operands.push(2).home;
  for (int half = 0; half < 2; ++half) {
    const u64 bits = in.little_endian(8);
    operands.emit(
        {op_constant, slot++, 0, 0, static_cast<u32>(bits), static_cast<u32>(bits >> 32)});
  }
}

u32 read_offset(ByteReader& in) {
  in.number();  // the alignment, which is only a hint
  return in.number();
}

}  // namespace
}  // namespace lanes

// In an `op_simd`, y is the instruction's number, with its lane above that, and x is its offset or
// the slot of its third operand.
void translate_simd(ByteReader& in, Operands& operands) {
  using namespace lanes;
  const u32 which = in.number();
  if (which >= first_relaxed && which <= last_relaxed) {
    fail(
        "the program uses relaxed SIMD, whose results differ between processors and which "
        "cannot run here");
  }
  if (which == v128_load) {
    return operands.produce({op_load_vector, 0, operands.take(), 0, read_offset(in)}, 2);
  }
  if (which == v128_store) {
    const u16 value = operands.take();
    return operands.emit({op_store_vector, 0, operands.take(), value, read_offset(in)});
  }
  if (which == v128_const || which == i8x16_shuffle) push_vector(in, operands);
  if (which == v128_const) return;
  const Form& form = forms[static_cast<u8>(which)];
  if (which > 0xff || form.run == nullptr) fail_instruction(0xfd00 | which);

  Instruction instruction{.opcode = op_simd, .y = which};
  if ((form.traits & (loads | stores)) != 0) instruction.x = read_offset(in);
  if ((form.traits & names_lane) != 0) {
    const u32 lane = in.byte();
    if (lane * form.size >= 16) fail_damaged("a lane lies outside its vector");
    instruction.y |= lane << 8;
  }
  if (form.operands > 2) instruction.x = operands.take();
  if (form.operands > 1) instruction.b = operands.take();
  instruction.a = operands.take();
  if ((form.traits & stores) != 0) return operands.emit(instruction);
  operands.produce(instruction, (form.traits & gives_number) != 0 ? 1 : 2);
}

bool run_simd(const Instruction& instruction, std::uint64_t* slots, Machine& machine) {
  using namespace lanes;
  const Form& form = forms[static_cast<u8>(instruction.y)];
  const u32 lane = instruction.y >> 8;
  u64* const to = &slots[instruction.to];
  const u64* const b = &slots[instruction.b];
  if ((form.traits & (loads | stores)) == 0) {
    form.run(to, {&slots[instruction.a], b, &slots[instruction.x], lane});
    return true;
  }
  const bool write = (form.traits & stores) != 0;
  const auto base = from_slot<u32>(slots[instruction.a]);
  u8* bytes = machine.memory.quick(base + instruction.x, write);
  if (bytes == nullptr) bytes = machine.reach(base + instruction.x, form.size, write, base);
  if (bytes == nullptr) return false;
  if ((form.traits & names_lane) == 0) {
    form.run(to, {bytes});
  } else {
    form.run(write ? static_cast<void*>(bytes) : to, {b, bytes, nullptr, lane});
  }
  return true;
}

}  // namespace cachewalk::machine
