find_package(CLI11 REQUIRED)

miser_library(commands miser_driver)
# These two folders share the JSON library, so they are compiled in one unit.
file(GLOB score_sources CONFIGURE_DEPENDS score/*.cpp)
set_source_files_properties(${score_sources} PROPERTIES UNITY_GROUP survey)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The passes make many small vectors, and the system's malloc would take a quarter of a build.
find_library(MIMALLOC mimalloc REQUIRED)

# Writes TABLE, which SOURCE includes: a row {"name", "text"} for each file under FOLDER that a pattern matches.
function(embed source table folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${ARGN})
  set(rows "")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${table} CONTENT "@rows@" @ONLY)
  # With a property of its own it is also compiled alone, so to edit a text rebuilds little.
  set_source_files_properties(${source} PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
embed(explain/explain.cpp explanations.inc explain *.txt)
embed(explorer/page.cpp page_files.inc explorer/page *.html *.css *.js *.txt)

add_library(miser_main OBJECT main.cpp)  # The compilers of tests/faults share it.
target_link_libraries(miser_main miser_commands)
add_executable(miser)
target_link_libraries(miser miser_main miser_commands)
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)  # The address sanitizer has its own malloc.
  target_link_libraries(miser -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
endif()
set_target_properties(miser PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(miser miser_runtime ${cross_runtimes})
