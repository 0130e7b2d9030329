miser_library(backend miser_ir)

# gdb's printers, as a string literal for emit/gdb_script.cpp.
file(READ emit/printers.py printers)
file(CONFIGURE OUTPUT printers.inc CONTENT "R\"python(@printers@)python\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS emit/printers.py)
target_include_directories(miser_backend PRIVATE ${PROJECT_BINARY_DIR})
