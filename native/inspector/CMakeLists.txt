# The lab's instrument panel. It is a module of its own, so that figures never load SDL or ImGui,
# and it is built once for all scenes: each step reaches it as a table.
add_compile_options(-Os -sUSE_SDL=2 -sSUPPORT_LONGJMP=wasm)
add_compile_definitions(IMGUI_DISABLE_DEMO_WINDOWS IMGUI_DISABLE_DEBUG_TOOLS
                        IMGUI_DISABLE_FILE_FUNCTIONS IMGUI_IMPL_OPENGL_ES3)

add_library(imgui OBJECT ${IMGUI_DIR}/imgui.cpp ${IMGUI_DIR}/imgui_draw.cpp
            ${IMGUI_DIR}/imgui_tables.cpp ${IMGUI_DIR}/imgui_widgets.cpp
            ${IMGUI_DIR}/backends/imgui_impl_sdl2.cpp ${IMGUI_DIR}/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui SYSTEM PUBLIC ${IMGUI_DIR} ${IMGUI_DIR}/backends)
target_compile_options(imgui PRIVATE -w)

add_executable(inspector entry.cpp fonts.cpp inspection.cpp panels.cpp style.cpp
               ../engine/table.cpp ../engine/text.cpp ../memory/breath.cpp ../memory/failure.cpp)
target_compile_options(inspector PRIVATE ${WARNINGS})
target_link_libraries(inspector PRIVATE imgui)
target_link_options(inspector PRIVATE -Os --no-entry -sUSE_SDL=2 -sSUPPORT_LONGJMP=wasm
                    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
                    -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
                    -sEXPORTED_RUNTIME_METHODS=HEAPU8 -sINCOMING_MODULE_JS_API=canvas,wasmBinary)
set_target_properties(inspector PROPERTIES SUFFIX .js
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/inspector)
