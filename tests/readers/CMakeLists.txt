add_library(readers STATIC readers.cpp)
target_link_libraries(readers PUBLIC miser_driver)

add_executable(readers_test readers_test.cpp)
target_link_libraries(readers_test GTest::gtest_main readers)
target_compile_options(readers_test PRIVATE -O0)
target_compile_definitions(readers_test PRIVATE MISER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME readers COMMAND readers_test --gtest_brief=1)

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  add_executable(fuzz_reader fuzz_reader.cpp)
  target_link_libraries(fuzz_reader readers -fsanitize=fuzzer)
  set_target_properties(fuzz_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
