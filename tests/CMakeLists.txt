find_package(GTest REQUIRED)

# One test program for each component, so that testing one builds only what it depends on.
set(components ir frontend passes backend runtime driver)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(REMOVE_ITEM components runtime)  # g++ builds and tests it: see runtime/CMakeLists.txt.
  add_test(NAME runtime COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}
    ${PROJECT_BINARY_DIR}/runtime/by_gcc --build-generator ${CMAKE_GENERATOR} --build-nocmake --build-noclean
    --build-target runtime_test --test-command tests/runtime_test --gtest_brief=1)
endif()
foreach(component IN LISTS components)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${component}/*.cpp)
  add_executable(${component}_test ${sources})
  compile_by_folder(${component}_test ${sources})
  target_link_libraries(${component}_test GTest::gtest_main miser_${component})
  target_compile_options(${component}_test PRIVATE -O0)
  target_compile_definitions(${component}_test PRIVATE MISER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${component} COMMAND ${component}_test --gtest_brief=1)
endforeach()

target_link_libraries(frontend_test miser_library_text)
if(TARGET runtime_test)
  target_sources(runtime_test PRIVATE ${PROJECT_SOURCE_DIR}/ir/primitives.cpp)
endif()
target_link_libraries(driver_test miser_commands)

add_dependencies(backend_test miser_runtime ${cross_runtimes})
target_compile_definitions(backend_test PRIVATE MISER_LIBRARY_FOLDER="${PROJECT_BINARY_DIR}/lib")

add_subdirectory(readers)
add_subdirectory(faults)

# These run the compiler as a user does.
add_executable(cases_test cases_test.cpp)
target_link_libraries(cases_test GTest::gtest miser_support)
target_compile_options(cases_test PRIVATE -O0)
target_compile_definitions(cases_test PRIVATE MISER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(test cases_test driver_test)
  add_dependencies(${test} miser)
  target_compile_definitions(${test} PRIVATE MISER_EXECUTABLE="$<TARGET_FILE:miser>")
endforeach()
foreach(shard RANGE 3)
  add_test(NAME cases_${shard} COMMAND cases_test --gtest_brief=1)
  set_tests_properties(cases_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_test(NAME text COMMAND ${PROJECT_SOURCE_DIR}/tools/text_tests --miser $<TARGET_FILE:miser> ${CMAKE_CURRENT_SOURCE_DIR}/text)

set(courses ${CMAKE_CURRENT_SOURCE_DIR}/courses)
foreach(suite Survey Corpus Tutorial)
  string(TOLOWER ${suite} name)
  add_test(NAME ${name} COMMAND ${courses}/courses_test.py ${suite})
endforeach()
add_test(NAME labs COMMAND ${courses}/labs_test.py)
add_test(NAME python_module COMMAND ${courses}/python_module_test.py)
set_tests_properties(survey corpus tutorial labs python_module PROPERTIES
  ENVIRONMENT "MISER_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};PYTHONDONTWRITEBYTECODE=1")
set_property(TEST python_module APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/python)

add_test(NAME generated_programs
  COMMAND ${PROJECT_SOURCE_DIR}/tools/fuzzing/differential.py --miser $<TARGET_FILE:miser> --no-ocaml --no-shrink --count 60)
add_test(NAME generated_generic_programs
  COMMAND ${PROJECT_SOURCE_DIR}/tools/fuzzing/differential.py --miser $<TARGET_FILE:miser> --only-generic --no-shrink --count 6)
add_test(NAME generated_library_calls
  COMMAND ${PROJECT_SOURCE_DIR}/tools/fuzzing/library.py --miser $<TARGET_FILE:miser> --no-ocaml --count 200)

# The other targets, under qemu-user, once `./dev cross` has fetched their tools.
file(GLOB running_samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*.ml ${PROJECT_SOURCE_DIR}/samples/*/files)
list(TRANSFORM running_samples REPLACE "/files$" "")
foreach(runtime IN LISTS cross_runtimes)
  string(REPLACE miser_runtime_ "" processor ${runtime})
  string(REPLACE _ - target ${processor})
  set(on_target --miser $<TARGET_FILE:miser> --target=${target})
  add_test(NAME ${processor}_cases
    COMMAND ${PROJECT_SOURCE_DIR}/tools/accept ${on_target} ${CMAKE_CURRENT_SOURCE_DIR}/cases ${running_samples})
  set_tests_properties(${processor}_cases PROPERTIES PROCESSORS 2)
  add_test(NAME ${processor}_generated_programs
    COMMAND ${PROJECT_SOURCE_DIR}/tools/fuzzing/differential.py ${on_target} --no-ocaml --no-shrink --count 20)
endforeach()

set(fuzz_borrows ${PROJECT_SOURCE_DIR}/tools/fuzzing/borrows.py --miser $<TARGET_FILE:miser> --quick)
# The rules of typing skip the library, so Owned is held to them as a user's file.
add_test(NAME owned_keeps_the_rules COMMAND miser check ${PROJECT_SOURCE_DIR}/runtime/stdlib/owned.ml)
add_test(NAME generated_borrows COMMAND ${fuzz_borrows} --count 100)
add_test(NAME generated_borrows_with_a_broken_join COMMAND ${fuzz_borrows} --count 100 --jobs 1 --break-pair)

# The explorer's page, in browsers. `./dev test` installs what this needs.
set(browser_tests ${CMAKE_CURRENT_SOURCE_DIR}/explorer)
add_test(NAME explorer COMMAND node ${browser_tests}/explorer_test.js $<TARGET_FILE:miser>)
add_test(NAME explorer_replays COMMAND node ${browser_tests}/replays_test.js $<TARGET_FILE:miser>)
foreach(browser chromium firefox)
  add_test(NAME explorer_layout_${browser} COMMAND node ${browser_tests}/layout_test.js $<TARGET_FILE:miser> ${browser})
endforeach()

file(GLOB command_tests CONFIGURE_DEPENDS commands/test_*.py)
foreach(path IN LISTS command_tests)
  cmake_path(GET path STEM module)
  string(REPLACE test_ commands_ name ${module})
  add_test(NAME ${name} COMMAND python3 -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/commands)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "MISER=$<TARGET_FILE:miser>;MISER_BUILD_TYPE=$<CONFIG>")
endforeach()
