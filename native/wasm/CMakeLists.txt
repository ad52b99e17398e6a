# One module for each scene, so that a figure downloads only the scene it shows. The modules are
# stand-alone: web/engine/instance.ts is all the JavaScript they need.
add_compile_options(-Os -sSUPPORT_LONGJMP=wasm ${WARNINGS})

add_library(engine OBJECT ${ENGINE_SOURCES} exports.cpp)
target_precompile_headers(engine PRIVATE ${STANDARD_HEADERS})
set_source_files_properties(${CMAKE_SOURCE_DIR}/native/memory/cache.cpp
                            ${CMAKE_SOURCE_DIR}/native/memory/tracer.cpp
                            ${CMAKE_SOURCE_DIR}/native/memory/heap.cpp
                            PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

foreach(layer ${LAYERS})
  add_library(${layer} STATIC ${${layer}_SOURCES})
endforeach()
target_precompile_headers(objects REUSE_FROM engine)
target_compile_options(machine PRIVATE -O2)
# Every access and every line of a program passes through these.
set_source_files_properties(${CMAKE_SOURCE_DIR}/native/scenes/program/ledger.cpp
                            ${CMAKE_SOURCE_DIR}/native/scenes/program/process.cpp
                            PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

# Figures download these, and compiling them for size costs a run little of its time.
function(compile_for_size options)
  list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_SOURCE_DIR}/native/\\0.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()
compile_for_size(-Oz draw/* engine/cache_spec engine/description engine/examples engine/op*
    engine/params engine/plan engine/run objects/* panes/* wasm/exports scenes/*/captions
    scenes/*/description scenes/kahn/* scenes/quadtree/* scenes/robin_hood/*drawing
    scenes/program/changes scenes/program/endings scenes/program/predicates scenes/program/terms
    scenes/program/viewpoint scenes/program/*directions scenes/program/narration
    scenes/program/outline)
compile_for_size(-Oz engine/json engine/keyframes engine/real_text engine/words memory/arena
    memory/failure memory/type)
compile_for_size(-Oz scenes/trace/lists scenes/trace/log_captions scenes/trace/placement
    scenes/trace/rankings scenes/trace/scene scenes/trace/standings)
# These loop over every item, and are a third slower unless their smallest functions are inlined.
compile_for_size("-Oz;-mllvm;-inline-threshold=25" draw/canvas draw/overview panes/memory_overview
    scenes/quadtree/space scenes/quadtree/watched_tree)

function(add_module id folder)
  add_executable(${id} ${ARGN})
  target_link_libraries(${id} PRIVATE engine)
  target_precompile_headers(${id} REUSE_FROM engine)
  # Static data and the stack have to end below the arena, which starts at 1 MiB. The memory is
  # imported so that a figure can give it a lower maximum.
  target_link_options(${id} PRIVATE -Os --no-entry -sSTANDALONE_WASM -sSUPPORT_LONGJMP=wasm
                      -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sMAXIMUM_MEMORY=2GB
                      -sSTACK_SIZE=512KB -sFILESYSTEM=0 -sIMPORTED_MEMORY -Wl,--export-memory)
  set_target_properties(${id} PROPERTIES SUFFIX .wasm
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${folder})
endfunction()

file(STRINGS core-scenes.txt CORE_SCENES)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core-scenes.txt)
foreach(source ${SCENE_SOURCES})
  scene_of(${source})
  add_module(${id} scenes ${sources})
  target_link_libraries(${id} PRIVATE ${layers})
  # scripts/building/parts.ts divides a module by its functions, so those have to stay apart.
  # The smaller malloc is for their first picture's budget.
  if(id IN_LIST CORE_SCENES)
    target_link_options(${id} PRIVATE -sMALLOC=emmalloc
                        -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=100)
  endif()
endforeach()
include(${CMAKE_SOURCE_DIR}/tests/node/example-scene.cmake)
