miser_library(ir miser_support)
# Abseil's small vector checks each index unless NDEBUG is defined. The compiler links none of Abseil, so `at` is out.
target_compile_definitions(miser_ir PUBLIC $<$<CONFIG:Release,Quick>:NDEBUG>)

find_package(BISON 3.8 REQUIRED)
find_program(RE2C re2c REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

set(text ${CMAKE_CURRENT_SOURCE_DIR}/text)
add_custom_command(OUTPUT text_parser.cpp text_parser.h DEPENDS ${text}/parser.y VERBATIM
  COMMAND ${BISON_EXECUTABLE} -Wall -Werror --no-lines --header=text_parser.h -o text_parser.cpp ${text}/parser.y)
add_custom_command(OUTPUT text_lexer.cpp DEPENDS ${text}/lexer.re VERBATIM
  COMMAND ${RE2C} -W -Werror -i --no-generation-date -o text_lexer.cpp ${text}/lexer.re)
target_sources(miser_ir PRIVATE text_parser.cpp text_parser.h text_lexer.cpp)
target_include_directories(miser_ir SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(miser_ir PRIVATE nlohmann_json::nlohmann_json)
