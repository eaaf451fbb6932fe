# The everyday build links the distribution's libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libcurl>=7.77 libarchive jansson yaml-0.1)
find_library(mbedcrypto mbedcrypto REQUIRED)
target_compile_definitions(core PUBLIC _GNU_SOURCE)
target_link_libraries(core PUBLIC PkgConfig::libraries ${mbedcrypto} ${CMAKE_DL_LIBS})
