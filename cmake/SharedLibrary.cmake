# Declares rsa-gpu::rsa, the shared library. It is linked from the objects that the program uses,
# and exports only what include/rsa declares, so its users need none of our dependencies' headers.

# A linker script that names each class and function declared at the start of a line there.
function(rsa_write_exports script)
  file(GLOB headers CONFIGURE_DEPENDS ${RSA_ROOT}/include/rsa/*.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(symbols "")
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\n(class|struct) [A-Za-z0-9]+|\n[[A-Za-z][^(\n]*\\("
      declarations "${text}")
    foreach(declaration ${declarations})
      string(REGEX MATCH "([A-Za-z0-9_]+)\\(?$" _ "${declaration}")
      string(LENGTH "${CMAKE_MATCH_1}" length)
      set(name 3rsa${length}${CMAKE_MATCH_1})
      # As mangled: a function or the members, the const members, the vtable and type information.
      string(APPEND symbols "    _ZN${name}*; _ZNK${name}*; _ZT?N${name}E;\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${script} CONTENT "{\n  global:\n${symbols}  local: *;\n};\n")
endfunction()

set(exports ${PROJECT_BINARY_DIR}/generated/exports.map)
rsa_write_exports(${exports})

get_property(parts GLOBAL PROPERTY RSA_LIBRARY_PARTS)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(rsa SHARED ${objects})
add_library(rsa-gpu::rsa ALIAS rsa)
target_link_libraries(rsa PRIVATE ${parts})
target_link_options(rsa PRIVATE
  LINKER:--version-script=${exports},--gc-sections,--as-needed,--no-undefined)
target_include_directories(rsa INTERFACE $<BUILD_INTERFACE:${RSA_ROOT}/include>)
target_compile_features(rsa INTERFACE cxx_std_20)
# The options and results are plain structs, to which a minor release may add fields.
set_target_properties(rsa PROPERTIES
  OUTPUT_NAME rsa-gpu
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${exports})
