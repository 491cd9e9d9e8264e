add_subdirectory(minimal)
enable_warnings(minimal)
