# One static executable, on the libraries that tools/build_static_libraries.py puts in STATIC_PREFIX.
target_include_directories(core SYSTEM PUBLIC "${STATIC_PREFIX}/include")
target_compile_options(core PUBLIC -ffunction-sections)
target_compile_definitions(core PUBLIC _WIN32_WINNT=0x0601 WINVER=0x0601 WIN32_LEAN_AND_MEAN
  __USE_MINGW_ANSI_STDIO=1 CURL_STATICLIB LIBARCHIVE_STATIC YAML_DECLARE_STATIC)
target_link_directories(core PUBLIC "${STATIC_PREFIX}/lib")
target_link_libraries(core PUBLIC curl mbedtls mbedx509 mbedcrypto archive zstd lzma bz2 z jansson
  yaml bcrypt crypt32 secur32 ws2_32 iphlpapi)
target_link_options(gpuready PRIVATE -static -s -Wl,--gc-sections,--no-insert-timestamp)

# Mozilla's roots alone: the build machine's own bundle may hold roots that are only its own.
file(GLOB roots /usr/share/ca-certificates/mozilla/*.crt)
if(NOT roots)
  message(FATAL_ERROR "Install the ca-certificates package: its roots are built into the program")
endif()
execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${roots} OUTPUT_VARIABLE pem)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/mozilla-roots.pem" CONTENT "${pem}")
list(APPEND embedded "${PROJECT_BINARY_DIR}/mozilla-roots.pem")
