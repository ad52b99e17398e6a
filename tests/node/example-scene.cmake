# The target example-scene: the files that docs/contributing/adding-a-scene.md prints, taken from that page.
# example-scene.test.js runs it.
set(page ${CMAKE_SOURCE_DIR}/docs/contributing/adding-a-scene.md)
set(example ${CMAKE_BINARY_DIR}/example)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)

foreach(path native/structures/sequences/ring_buffer.hpp native/scenes/ring_buffer/scene.cpp)
  string(FIND "${text}" "// ${path}\n" start)
  string(SUBSTRING "${text}" ${start} -1 rest)
  string(FIND "${rest}" "```" length)
  string(SUBSTRING "${rest}" 0 ${length} code)
  file(GENERATE OUTPUT ${example}/${path} CONTENT "${code}")
endforeach()

add_module(example-scene example EXCLUDE_FROM_ALL ${example}/native/scenes/ring_buffer/scene.cpp)
target_include_directories(example-scene PRIVATE ${example}/native)
target_compile_options(example-scene PRIVATE -Werror "-ffile-prefix-map=${example}/=")
