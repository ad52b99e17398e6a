// What is linked into every program. It includes no header, so that it compiles at once, and has no
// debug information, so that it has no steps.
export const RUNTIME = `
extern "C" void* const stdout;
extern "C" int setvbuf(void* file, char* buffer, int mode, unsigned long size);

// Output then belongs to the step that printed it, and a fault loses none.
__attribute__((constructor(101))) static void unbuffer_output() {
  constexpr int unbuffered = 2;
  setvbuf(stdout, nullptr, unbuffered, 0);
}

namespace std {
// As libc++abi lays it out.
struct type_info {
  virtual ~type_info();
  virtual void unused() const;
  virtual void unused_too() const;
  virtual bool can_catch(const type_info* thrown, void*& object) const;
};
struct exception {
  virtual ~exception();
  virtual const char* what() const;
};
struct bad_cast : exception { ~bad_cast(); };
struct bad_typeid : exception { ~bad_typeid(); };
}

extern "C" __attribute__((import_name("__cxa_throw")))
void end_with_exception(void* object, const std::type_info* type, const char* message);

// Nothing can be caught, so a throw does what a handler at the very top would.
extern "C" void __cxa_throw(void* object, const std::type_info* type, void*) {
  const std::type_info* volatile standard = &typeid(std::exception);
  void* base = object;
  const bool is_standard = standard->can_catch(type, base);
  end_with_exception(object, type, is_standard ? ((std::exception*)base)->what() : nullptr);
}

// The library's own versions abort without a word.
extern "C" __attribute__((weak)) void __cxa_bad_cast() {
  end_with_exception(nullptr, &typeid(std::bad_cast), nullptr);
}
extern "C" __attribute__((weak)) void __cxa_bad_typeid() {
  end_with_exception(nullptr, &typeid(std::bad_typeid), nullptr);
}
`;
