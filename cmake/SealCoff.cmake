# Seals a CPU level for Windows, whose linker cannot merge COMDAT sections with -r. Copies the n-th of OBJECTS to the
# n-th of SEALED, with .LEVEL appended to each COMDAT section's name, and to each global symbol that they define but
# for those that match the pattern EXPORTED.
cmake_minimum_required(VERSION 3.25)

function(defined_symbols result)
  execute_process(COMMAND ${NM} --defined-only --format=just-symbols ${ARGN} OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\r\n]+" names "${names}")
  list(REMOVE_DUPLICATES names)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

function(write_options file option)
  list(TRANSFORM ARGN REPLACE "^(.+)$" "${option}=\\1=\\1.${LEVEL}" OUTPUT_VARIABLE lines)
  list(JOIN lines "\n" lines)
  file(WRITE ${file} "${lines}\n")
endfunction()

defined_symbols(globals --extern-only ${OBJECTS})
string(REPLACE "?" "." EXPORTED ${EXPORTED})
list(FILTER globals EXCLUDE REGEX "^${EXPORTED}$")

foreach(object sealed IN ZIP_LISTS OBJECTS SEALED)
  defined_symbols(sections ${object})
  list(FILTER sections INCLUDE REGEX "^\\.[a-z]+\\$")
  write_options(${sealed}.symbols --redefine-sym ${globals} ${sections})
  write_options(${sealed}.sections --rename-section ${sections})
  execute_process(COMMAND ${OBJCOPY} @${sealed}.symbols @${sealed}.sections ${object} ${sealed} COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE ${sealed}.symbols ${sealed}.sections)
endforeach()
