# Everything here runs under AddressSanitizer and UndefinedBehaviorSanitizer.
find_package(GTest REQUIRED)
set(SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O0 -g1 ${SANITIZERS} ${WARNINGS} -Wno-invalid-offsetof -Wno-psabi)
add_link_options(${SANITIZERS})

add_library(engine STATIC ${ENGINE_SOURCES})
target_include_directories(engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(engine PRIVATE ${STANDARD_HEADERS})
# Each folder is compiled as one file, so that the standard library's inline functions are
# instrumented once for it. So a folder's files cannot use one private name twice.
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source ${ENGINE_SOURCES})
  string(REGEX REPLACE ".*/(.*)/.*" "\\1" folder ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# These take nearly all of a traced run's time.
file(GLOB MEMORY_SOURCES ${CMAKE_SOURCE_DIR}/native/memory/*.cpp)
set_source_files_properties(${MEMORY_SOURCES} PROPERTIES COMPILE_OPTIONS -O1
                            SKIP_PRECOMPILE_HEADERS ON)

foreach(layer ${LAYERS})
  add_library(${layer} STATIC ${${layer}_SOURCES})
  target_link_libraries(${layer} PUBLIC engine)
  target_precompile_headers(${layer} REUSE_FROM engine)
  set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

# play-SCENE is the native twin of a module; tests/node/all-scenes.test.js compares the two.
add_custom_target(twins)
add_library(player OBJECT player.cpp)
foreach(source ${SCENE_SOURCES})
  scene_of(${source})
  add_library(scene-${id} OBJECT ${sources})
  target_link_libraries(scene-${id} PRIVATE ${layers} engine)
  target_precompile_headers(scene-${id} REUSE_FROM engine)
  set_target_properties(scene-${id} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_executable(play-${id})
  target_link_libraries(play-${id} PRIVATE scene-${id} player engine)
  add_dependencies(twins play-${id})
  set_target_properties(play-${id} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endforeach()

add_custom_target(native-tests)
add_library(test-main OBJECT main.cpp)
target_link_libraries(test-main PUBLIC engine GTest::gtest)
target_precompile_headers(test-main PRIVATE ${STANDARD_HEADERS} <random> <set> <gtest/gtest.h>)

file(GLOB_RECURSE TEST_SOURCES CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${TEST_SOURCES})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-main)
  target_precompile_headers(${name} REUSE_FROM test-main)
  # slot_map_scene_test is linked with the scene slot-map.
  string(REGEX REPLACE "(.*)_scene_test" "scene-\\1" scene ${name})
  string(REPLACE "_" "-" scene ${scene})
  if(TARGET ${scene})
    target_link_libraries(${name} PRIVATE ${scene})
  endif()
  # A test in tests/native/objects is linked with that layer.
  string(REGEX REPLACE ".*/(.*)/.*" "\\1" folder ${source})
  if(folder IN_LIST LAYERS)
    target_link_libraries(${name} PRIVATE ${folder})
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
  add_test(NAME ${name} COMMAND ${name})
  add_dependencies(native-tests ${name})
endforeach()

include(plain.cmake)
