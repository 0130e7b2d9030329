find_package(CLI11 REQUIRED)

add_subdirectory(explorer)
miser_library(commands miser_driver miser_page_files)
# These two folders share the JSON library, so they are compiled in one unit.
file(GLOB score_sources CONFIGURE_DEPENDS score/*.cpp)
set_source_files_properties(${score_sources} PROPERTIES UNITY_GROUP survey)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The passes make many small vectors, and the system's malloc would take a quarter of a build.
find_library(MIMALLOC mimalloc REQUIRED)

# The texts of `miser explain`, as the rows of a table.
file(GLOB explanations CONFIGURE_DEPENDS explain/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${explanations})
set(rows "")
foreach(path IN LISTS explanations)
  cmake_path(GET path STEM code)
  file(READ ${path} text)
  string(APPEND rows "{\"${code}\", R\"text(${text})text\"},\n")
endforeach()
file(CONFIGURE OUTPUT explanations.inc CONTENT "@rows@" @ONLY)
set_source_files_properties(explain/explain.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(miser_main OBJECT main.cpp)  # The compilers of tests/faults share it.
target_link_libraries(miser_main miser_commands)
add_executable(miser)
target_link_libraries(miser miser_main miser_commands)
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)  # The address sanitizer has its own malloc.
  target_link_libraries(miser -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
endif()
set_target_properties(miser PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(miser miser_runtime ${cross_runtimes})
