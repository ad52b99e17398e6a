# plain_test runs the tests of structures/ on the plain source that the source pane shows.
find_program(NODE node REQUIRED)
file(GLOB_RECURSE PLAIN_INPUTS CONFIGURE_DEPENDS
     ${CMAKE_SOURCE_DIR}/native/structures/*.hpp ${CMAKE_SOURCE_DIR}/scripts/folding/*.ts
     ${CMAKE_CURRENT_LIST_DIR}/structures/* ${CMAKE_CURRENT_LIST_DIR}/*.hpp
     ${CMAKE_SOURCE_DIR}/native/bench/*.hpp)
set(PLAIN_SOURCE ${CMAKE_CURRENT_BINARY_DIR}/plain_checks.cpp)
add_custom_command(
  OUTPUT ${PLAIN_SOURCE}
  COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/scripts/run.mjs plain --checks ${PLAIN_SOURCE}
  DEPENDS ${PLAIN_INPUTS})

add_executable(plain_test ${PLAIN_SOURCE})
# The real files are tested under the sanitizers. Here only AddressSanitizer's allocator is linked,
# which is free, and finds a `delete` of what did not come from `new`.
target_compile_options(plain_test PRIVATE -O0 -g0 -fno-sanitize=all)
target_link_options(plain_test PRIVATE -fsanitize=address)
target_link_libraries(plain_test PRIVATE GTest::gtest_main)
set_target_properties(plain_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_test(NAME plain_test COMMAND plain_test)
add_dependencies(native-tests plain_test)
