# Configured twice by scripts/building/cmake.ts: through Emscripten for the product, and with the
# host compiler for tests. Scenes, tests and benchmarks are found by their place, not listed.
cmake_minimum_required(VERSION 3.20)
project(cachewalk CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Results are bit-identical across builds only while no multiply and add are fused.
add_compile_options(-ffp-contract=off -fno-strict-aliasing)
# A step names its file from the project's root.
add_compile_options("-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=")
include_directories(native)
set(WARNINGS -Wall -Wextra -Wno-missing-field-initializers)

# Reading these is half of most files' compile time, so each tree precompiles them.
set(STANDARD_HEADERS <algorithm> <array> <bit> <cmath> <cstdint> <cstring> <functional> <map>
    <memory> <numeric> <optional> <span> <string> <string_view> <variant> <vector>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp") # for ccache
endif()

file(GLOB ENGINE_SOURCES CONFIGURE_DEPENDS
     native/memory/*.cpp native/engine/*.cpp native/draw/*.cpp native/panes/*.cpp)
# Only the scenes that include these are linked with them.
set(LAYERS machine objects)
foreach(layer ${LAYERS})
  file(GLOB ${layer}_SOURCES CONFIGURE_DEPENDS native/${layer}/*.cpp)
endforeach()
file(GLOB SCENE_SOURCES CONFIGURE_DEPENDS native/scenes/*/scene.cpp)

# The text of content/programs/NAME.cpp is the string literal in "content/NAME.inc".
file(GLOB PROGRAMS CONFIGURE_DEPENDS content/programs/*.c*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROGRAMS})
foreach(program ${PROGRAMS})
  get_filename_component(name ${program} NAME_WE)
  file(READ ${program} text)
  file(CONFIGURE OUTPUT generated/content/${name}.inc CONTENT "R\"program(@text@)program\"" @ONLY)
endforeach()
add_library(content INTERFACE)
target_include_directories(content INTERFACE ${CMAKE_BINARY_DIR}/generated)

# The folder native/scenes/robin_hood is the scene robin-hood.
function(scene_of source)
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(stem ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE "_" "-" id ${stem})
  list(JOIN LAYERS "|" any_layer)
  file(GLOB files ${folder}/*.?pp)
  set(layers "")
  foreach(file ${files})
    file(STRINGS ${file} includes REGEX "^#include \"(content|${any_layer})/")
    list(APPEND layers ${includes})
  endforeach()
  list(TRANSFORM layers REPLACE "^#include \"([a-z]+)/.*" "\\1")
  list(REMOVE_DUPLICATES layers)
  set(layers ${layers} PARENT_SCOPE)
  set(id ${id} PARENT_SCOPE)
  set(sources ${sources} PARENT_SCOPE)
endfunction()

if(EMSCRIPTEN)
  add_compile_options(-fno-exceptions -fno-rtti -msimd128 -DNDEBUG -Wno-version-check)
  add_link_options(-Wno-version-check)
  add_subdirectory(native/wasm)
  add_subdirectory(native/inspector)
  add_subdirectory(native/debug_info)
else()
  enable_testing()
  add_subdirectory(tests/native)
endif()
add_subdirectory(native/bench)
