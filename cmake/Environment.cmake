# Creates a pinned conda environment from env/<name>.yml. As a script:
#   cmake -DNAME=<name> -DLUX_DEPS_DIR=<directory> -P cmake/Environment.cmake
# A second argument names the conda platform, if that is not this machine's.
function(lux_environment name)
  cmake_path(SET recipe NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../env/${name}.yml)
  set(prefix ${LUX_DEPS_DIR}/${name})
  set(stamp ${prefix}/recipe.sha256)
  if(NOT CMAKE_SCRIPT_MODE_FILE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe})
  endif()

  file(LOCK ${prefix}.lock GUARD FUNCTION)
  file(SHA256 ${recipe} wanted)
  if(EXISTS ${stamp})
    file(READ ${stamp} present)
    if(present STREQUAL wanted)
      return()
    endif()
  endif()

  if(SKBUILD)
    execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/create_environment.py ${recipe} ${prefix}
                    COMMAND_ERROR_IS_FATAL ANY)
    file(WRITE ${stamp} ${wanted})
    return()
  endif()

  find_program(LUX_CONDA NAMES micromamba mamba conda $ENV{MAMBA_EXE} $ENV{CONDA_EXE})
  if(NOT LUX_CONDA)
    file(STRINGS ${recipe} packages REGEX "^  - ")
    list(JOIN packages "\n" packages)
    message(FATAL_ERROR "Lux GPU needs these conda-forge packages:\n${packages}\n"
                        "Install micromamba, mamba or conda and run this again: it then installs them into "
                        "${prefix}.")
  endif()
  message(STATUS "Creating the '${name}' environment in ${prefix}")
  if(EXISTS ${prefix}/conda-meta)
    file(REMOVE_RECURSE ${prefix})
  endif()
  list(TRANSFORM ARGN PREPEND CONDA_SUBDIR= OUTPUT_VARIABLE platform)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true ${platform}
                          ${LUX_CONDA} env create --quiet --prefix ${prefix} --file ${recipe}
                  COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE ${stamp} ${wanted})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  cmake_path(ABSOLUTE_PATH LUX_DEPS_DIR)
  lux_environment(${NAME})
endif()
