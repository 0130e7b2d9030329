# Each patch here makes a compiler with one planted fault, in build/faulty. faults_test.py checks that it is caught.
#
# Only the patched files are compiled again, as one, and the linker prefers their functions to those in Miser's libraries.
# clang would have inlined them there.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  return()
endif()

find_program(PATCH patch)
if(NOT PATCH)
  message(WARNING "`patch` is missing, so the test of planted faults will fail")
  set(patches "")
else()
  file(GLOB patches CONFIGURE_DEPENDS *.patch)
endif()
foreach(patch IN LISTS patches)
  cmake_path(GET patch STEM fault)
  file(STRINGS ${patch} originals REGEX "^--- ")
  list(TRANSFORM originals REPLACE "^--- " ${PROJECT_SOURCE_DIR}/)
  add_custom_command(OUTPUT ${fault}.cpp DEPENDS ${patch} ${originals} VERBATIM
    COMMAND ${PATCH} --quiet --directory=${PROJECT_SOURCE_DIR} --strip=0 --reject-file=- --input=${patch}
      --output=${CMAKE_CURRENT_BINARY_DIR}/${fault}.cpp)
  add_executable(${fault} ${fault}.cpp)
  target_link_libraries(${fault} miser_main miser_commands)
  target_link_options(${fault} PRIVATE LINKER:--allow-multiple-definition,--strip-all)
  target_compile_options(${fault} PRIVATE -O0)
  set_target_properties(${fault} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty)
endforeach()

add_test(NAME planted_faults COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/faults_test.py)
set_tests_properties(planted_faults PROPERTIES ENVIRONMENT MISER_BUILD=${PROJECT_BINARY_DIR})
