// Built and run by tests/node/recording.test.js: awkward_values FILE
#include "record/cachewalk.hpp"

namespace {

struct Account {
  double balance;
  float rounded;
  float third;
  char grade;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  using Probe = cachewalk::record::Probe;
  const char* const none = nullptr;
  const cachewalk::record::Recording unopened(none);
  const cachewalk::record::Recording recording(argv[1]);
  static const Account accounts[20] = {{1234568.75, 1234568.75F, 1.0F / 3, 'B'},
                                       {1.0 / 3, 0, 0, 0}};
  Probe::describe<Account>("Account",
                           {CACHEWALK_MEMBER(Account, balance), CACHEWALK_MEMBER(Account, rounded),
                            CACHEWALK_MEMBER(Account, third), CACHEWALK_MEMBER(Account, grade)});
  Probe::region("accounts", accounts, 20);
  Probe::region("nothing", none, 4);
  Probe::read(none, 4);
  Probe::caption("open", "{0} and {1}, grade {2}, for {3}.");
  Probe::caption("unused", none);
  const Account& first = Probe::load(accounts[0]);
  Probe::step("open", first.balance, first.rounded, first.grade, none);
  const char full[3] = {'a', 'b', 'c'};
  Probe::step("more", 0.1F, 0.1 + 0.2, first.third, '\n', '\\', full, std::uint8_t{66});
  Probe::say(none);
}
