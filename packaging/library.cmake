# The compiler as a C++ library: headers, static libraries, and the package that find_package(Miser) reads.

# The build folder is a package too, laid out as an installation is.
set(package lib/cmake/Miser)
set(libraries support ir frontend passes backend library_text driver commands)
foreach(name IN LISTS libraries)
  set_target_properties(miser_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS miser_${name} EXPORT MiserTargets DESTINATION lib/miser)
endforeach()
set_target_properties(miser_commands PROPERTIES EXPORT_NAME compiler)
target_compile_features(miser_support INTERFACE cxx_std_20)
target_include_directories(miser_support INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/miser>)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  target_link_options(miser_support INTERFACE -fsanitize=address,undefined,fuzzer-no-link)
endif()

install(DIRECTORY support ir frontend passes backend runtime driver commands DESTINATION include/miser
  FILES_MATCHING PATTERN *.h PATTERN page EXCLUDE PATTERN stdlib EXCLUDE)

include(CMakePackageConfigHelpers)
# The headers are the compiler's own, so they change with each minor version.
write_basic_package_version_file(${package}/MiserConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(packaging/MiserConfig.cmake ${package}/MiserConfig.cmake COPYONLY)
export(EXPORT MiserTargets NAMESPACE Miser:: FILE ${PROJECT_BINARY_DIR}/${package}/MiserTargets.cmake)
install(EXPORT MiserTargets NAMESPACE Miser:: DESTINATION ${package})
install(FILES packaging/MiserConfig.cmake ${PROJECT_BINARY_DIR}/${package}/MiserConfigVersion.cmake DESTINATION ${package})
