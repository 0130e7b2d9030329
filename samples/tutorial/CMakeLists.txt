add_executable(read-fields main.cpp read_fields.cpp)
target_link_libraries(read-fields miser_ir)
target_compile_options(read-fields PRIVATE -O0)
set_target_properties(read-fields PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
