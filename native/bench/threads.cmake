# boids_threads.cpp is the target boids-threads: kernels/boids-threads.mjs and .wasm, which
# web/measure/loaders/threads.ts opens. Threads need Emscripten's own JavaScript and a shared memory,
# so these kernels cannot be in the scene's ordinary module.
if(NOT EMSCRIPTEN)
  return()
endif()

add_library(threaded-kernel-entry OBJECT wasm_entry.cpp)
target_compile_options(threaded-kernel-entry PUBLIC -pthread)
# A worker cannot start while its parent is busy, so ThreadPool's three are started in advance.
target_link_options(threaded-kernel-entry INTERFACE -O3 -pthread --no-entry -sPTHREAD_POOL_SIZE=3
                    -sALLOW_MEMORY_GROWTH -Wno-pthreads-mem-growth -sMAXIMUM_MEMORY=1GB
                    -sINITIAL_MEMORY=8MB -sSTACK_SIZE=512KB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
                    -sEXPORTED_RUNTIME_METHODS=PThread,wasmMemory
                    -sINCOMING_MODULE_JS_API=wasmBinary,wasmMemory)

file(GLOB THREADED_SOURCES CONFIGURE_DEPENDS *_threads.cpp)
foreach(source ${THREADED_SOURCES})
  get_filename_component(stem ${source} NAME_WE)
  string(REPLACE "_" "-" target ${stem})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE threaded-kernel-entry)
  set_target_properties(${target} PROPERTIES SUFFIX .mjs
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/kernels)
endforeach()
