tandem_add_subdirectories()
