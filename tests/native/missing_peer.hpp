// A way for a test to depend on a peer library.
#pragma once

#include <cstdlib>

// The body of a test whose peer is not installed: it is skipped, except in CI, where it fails.
#define MISSING_PEER(package)                                  \
  ASSERT_EQ(std::getenv("CI"), nullptr) << "install " package; \
  GTEST_SKIP() << "install " package " to run this test"
