# What `cmake --install` and the Debian package hold.

# The compiler looks for its runtime in ../lib, so these two folders are fixed, whatever the platform's habit.
install(TARGETS miser DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib DESTINATION . PATTERN cmake EXCLUDE PATTERN python EXCLUDE)

# Miser shows the Python module to the commands that it starts. Under /usr, the link shows it to any script.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/miser ${PROJECT_BINARY_DIR}/dist-packages)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/lib/miser/python SYMBOLIC)
file(CREATE_LINK ../../miser/python/miser ${PROJECT_BINARY_DIR}/dist-packages/miser SYMBOLIC)
install(DIRECTORY python DESTINATION lib/miser PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/dist-packages DESTINATION lib/python3)

configure_file(packaging/miser.1.in miser.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/miser.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME miser)
install(DIRECTORY docs/ DESTINATION share/doc/miser)
install(FILES LICENSE DESTINATION share/doc/miser RENAME copyright)
install(FILES CHANGELOG.md commands/explorer/page/vendor/dagre.licence.txt DESTINATION share/doc/miser)
install(DIRECTORY samples DESTINATION share/miser USE_SOURCE_PERMISSIONS
  PATTERN .gitignore EXCLUDE PATTERN *.miser EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME miser)
set(CPACK_PACKAGE_CONTACT "The Miser project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ML compiler that proves functions do not allocate")
set(CPACK_PACKAGE_DESCRIPTION "Miser compiles a large subset of OCaml to x86-64 and AArch64. It proves that chosen
functions do not allocate on the heap, and audits each proof on a run.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Making an executable needs the first line, and a compiler of your own the second. dpkg-shlibdeps adds shared libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, gcc, libc6-dev, libgc-dev, \
cmake, g++, libabsl-dev, libfmt-dev, make, nlohmann-json3-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, graphviz, menhir, ocaml")
foreach(runtime IN LISTS cross_runtimes)
  string(REPLACE miser_runtime_ "" processor ${runtime})
  string(REPLACE _ - target ${processor})
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", g++-${target}-linux-gnu, qemu-user")
endforeach()
include(CPack)
