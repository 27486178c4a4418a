# The library that the package loads. It holds the whole program, and exports bridge/interface.cpp.

option(RSA_PYTHON_STATIC "Link HDF5, matio and libarchive into the Python library" OFF)

file(GLOB sources CONFIGURE_DEPENDS bridge/*.cpp)
get_property(parts GLOBAL PROPERTY RSA_LIBRARY_PARTS)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(rsa_python MODULE ${sources} ${objects})
target_include_directories(rsa_python PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(rsa_python PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(rsa_python PROPERTIES CXX_VISIBILITY_PRESET hidden LINKER_LANGUAGE CXX
  INSTALL_RPATH $ORIGIN/cuda INSTALL_RPATH_USE_LINK_PATH ON)

set(exports ${PROJECT_BINARY_DIR}/generated/python_exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: rsa_*; local: *; };")
target_link_options(rsa_python PRIVATE
  LINKER:--version-script=${exports},--gc-sections,--as-needed,--no-undefined)

# A wheel's own HDF5 must stay out of sight of h5py's and netCDF4's. Static libraries also leave out
# what we never call, which would bring curl, Kerberos and ICU along. Standing first, they serve
# every symbol, and the shared ones further on are dropped.
if(RSA_PYTHON_STATIC)
  foreach(library matio hdf5_hl hdf5 archive)
    find_library(RSA_STATIC_${library} lib${library}.a PATH_SUFFIXES hdf5/serial REQUIRED)
    target_link_libraries(rsa_python PRIVATE ${RSA_STATIC_${library}})
  endforeach()
  target_link_libraries(rsa_python PRIVATE sz z bz2 lz4 lzma zstd nettle)
  target_link_options(rsa_python PRIVATE
    LINKER:--wrap=stdin,--wrap=stdout,--wrap=stderr,--wrap=arc4random_buf)
endif()
target_link_libraries(rsa_python PRIVATE
  rsa_cli rsa_version ${parts} nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

set(only_if_asked COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS rsa_python LIBRARY DESTINATION rsa_gpu ${only_if_asked})
install(DIRECTORY rsa_gpu DESTINATION . ${only_if_asked} PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES DESTINATION rsa_gpu OPTIONAL ${only_if_asked})
if(RSA_HAS_CUDA)
  install_cuda_runtime(rsa_gpu/cuda ${only_if_asked})
  install(FILES ${RSA_ROOT}/cmake/NOTICE.cudart DESTINATION rsa_gpu/cuda ${only_if_asked})
endif()
