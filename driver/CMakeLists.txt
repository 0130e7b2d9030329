find_package(nlohmann_json REQUIRED)

miser_library(driver miser_frontend miser_passes miser_backend miser_library_text)
# These small folders share the JSON library, so they are compiled in one unit.
file(GLOB near_sources CONFIGURE_DEPENDS outside/*.cpp report/*.cpp units/*.cpp)
set_source_files_properties(${near_sources} PROPERTIES UNITY_GROUP report)
target_compile_definitions(miser_driver PUBLIC MISER_VERSION="${PROJECT_VERSION}")

# The linker of compiled programs. Both come with binutils, and gold takes half the time.
find_program(GOLD ld.gold)
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS MISER_LINKER="$<IF:$<BOOL:${GOLD}>,gold,bfd>")
