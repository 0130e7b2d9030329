miser_library(frontend miser_support miser_ir)

# These files share their headers, so they compile fastest as one unit, whatever their folders.
file(GLOB_RECURSE checker_sources typing/*.cpp)
file(GLOB core_pass_sources copy.cpp closures/*.cpp descriptors/*.cpp)
set_source_files_properties(${checker_sources} PROPERTIES UNITY_GROUP typing)
set_source_files_properties(${core_pass_sources} PROPERTIES UNITY_GROUP core_passes)

# The parser and the lexer are generated, into a folder that mirrors frontend/syntax.
find_package(BISON 3.8 REQUIRED)
find_program(RE2C re2c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/syntax)
file(MAKE_DIRECTORY ${generated})
bison_target(grammar syntax/grammar.y ${generated}/grammar.cpp
  DEFINES_FILE ${generated}/grammar.h COMPILE_FLAGS "-Wall -Werror --no-lines")
add_custom_command(OUTPUT ${generated}/lexer.cpp DEPENDS syntax/lexer.re VERBATIM
  COMMAND ${RE2C} -W -Werror --no-generation-date --no-debug-info -o ${generated}/lexer.cpp
          ${CMAKE_CURRENT_SOURCE_DIR}/syntax/lexer.re)
target_sources(miser_frontend PRIVATE ${BISON_grammar_OUTPUTS} ${generated}/lexer.cpp)
# At -O1 the parser would spend half its time clearing its stack, a byte at a time.
set_source_files_properties(${generated}/grammar.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_include_directories(miser_frontend SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
