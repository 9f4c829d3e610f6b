# find_package(Rcir) finds the program, as RCIR_EXECUTABLE, and defines:
#
#   rcir_add_library(<target> <input> [HEADER <name.h>] [ARCH <arch>...] [LINK <library.bc>...]
#                    [PREFIX <prefix>] [OPTIONS <flag>...])
#
# It makes a static library of <input>'s kernels. Whatever links it can include its header, <target>.h.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Rcir_FOUND FALSE)
  set(Rcir_NOT_FOUND_MESSAGE "rcir needs CMake 3.20, the first to read depfiles under make")
  return()
endif()

# In a release archive this file is in lib/cmake/Rcir.
find_program(RCIR_EXECUTABLE rcir HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT RCIR_EXECUTABLE)
  set(Rcir_FOUND FALSE)
  set(Rcir_NOT_FOUND_MESSAGE "cannot find the 'rcir' program; put it on PATH, or set RCIR_EXECUTABLE")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(rcir_add_library target input)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "HEADER;PREFIX" "ARCH;LINK;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rcir_add_library takes one input, and does not know '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT DEFINED arg_HEADER)
    set(arg_HEADER "${target}.h")
  endif()
  set(language CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  endif()

  cmake_path(ABSOLUTE_PATH input NORMALIZE)
  set(sources "${input}")
  list(TRANSFORM arg_ARCH PREPEND --arch= OUTPUT_VARIABLE flags)
  foreach(library IN LISTS arg_LINK)
    cmake_path(ABSOLUTE_PATH library NORMALIZE)
    list(APPEND sources "${library}")
    list(APPEND flags "--link=${library}")
  endforeach()
  if(DEFINED arg_PREFIX)
    list(APPEND flags "--prefix=${arg_PREFIX}")
  endif()
  if(NOT arg_OPTIONS MATCHES "(^|;)--?triple")
    if(CMAKE_${language}_COMPILER_TARGET)
      list(APPEND flags "--triple=${CMAKE_${language}_COMPILER_TARGET}")
    elseif(CMAKE_CROSSCOMPILING AND CMAKE_LIBRARY_ARCHITECTURE)
      list(APPEND flags "--triple=${CMAKE_LIBRARY_ARCHITECTURE}")
    endif()
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.rcir")
  set(object "${folder}/${target}.o")
  set(header "${folder}/${arg_HEADER}")
  cmake_path(GET header PARENT_PATH header_folder)
  add_custom_command(
    OUTPUT "${object}" "${header}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${header_folder}"
    COMMAND "${RCIR_EXECUTABLE}" build "${input}" -o "${object}" "--header=${header}"
            "--depfile=${object}.d" ${flags} ${arg_OPTIONS}
    DEPENDS ${sources} "${RCIR_EXECUTABLE}"
    DEPFILE "${object}.d"
    COMMENT "Building the kernels of ${target}"
    VERBATIM)
  add_library(${target} STATIC "${object}" "${header}")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
endfunction()

cmake_policy(POP)
