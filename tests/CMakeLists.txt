find_package(GTest REQUIRED)

# One test program for each component, so that testing one builds only what it depends on.
foreach(component support ir frontend passes backend runtime driver)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${component}/*.cpp)
  if(sources AND TARGET miser_${component})
    add_executable(${component}_test ${sources})
    target_link_libraries(${component}_test GTest::gtest_main miser_${component})
    target_compile_options(${component}_test PRIVATE -O0)
    target_compile_definitions(${component}_test PRIVATE MISER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  endif()
endforeach()

if(TARGET backend_test)
  add_dependencies(backend_test miser_runtime)
  target_compile_definitions(backend_test PRIVATE MISER_RUNTIME_LIBRARY="$<TARGET_FILE:miser_runtime>")
endif()
