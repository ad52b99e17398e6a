// The gallery's program, as it stands: its `Set`, and the `hash` that its peers are given too.
#pragma once

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wreturn-type"  // only a true `main` may leave out its return
#define main swiss_table_main
#include "../../content/programs/swiss-table.cpp"  // NOLINT(bugprone-suspicious-include)
#undef main
#pragma clang diagnostic pop
