# Defines the target townsfolk::townsfolk. Every path is relative to this file, so the folder can be anywhere.
if(TARGET townsfolk::townsfolk)
  return()
endif()

get_filename_component(_townsfolk "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(townsfolk::townsfolk SHARED IMPORTED)
set_target_properties(townsfolk::townsfolk PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_townsfolk}/include"
  IMPORTED_LOCATION "${_townsfolk}/@LIBRARY@"
  IMPORTED_NO_SONAME TRUE
)
if(WIN32)
  set_target_properties(townsfolk::townsfolk PROPERTIES IMPORTED_IMPLIB "${_townsfolk}/@IMPORT_LIBRARY@")
endif()
unset(_townsfolk)
