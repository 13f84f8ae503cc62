# Defines smpisim::smpisim, and a target for each opt-in part.
# This file lies three levels below include/'s parent, in the checkout as in an installation.
if(TARGET smpisim::smpisim)
  return()
endif()

function(_smpisim_define_targets)
  get_filename_component(headers "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(smpisim::smpisim INTERFACE IMPORTED GLOBAL)
  target_include_directories(smpisim::smpisim INTERFACE "${headers}")
  target_compile_features(smpisim::smpisim INTERFACE cxx_std_20)

  foreach(part xml trace fiber replay analysis shmem study papi)
    add_library(smpisim::${part} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(smpisim::${part} INTERFACE smpisim::smpisim)
    target_compile_definitions(smpisim::${part} INTERFACE FMT_HEADER_ONLY)
  endforeach()
  target_link_libraries(smpisim::xml INTERFACE pugixml)
  target_link_libraries(smpisim::study INTERFACE pugixml)
  target_link_libraries(smpisim::fiber INTERFACE boost_context)
  target_link_libraries(smpisim::papi INTERFACE papi)

  # Only an installation has the archive.
  if(EXISTS "${headers}/../lib/libsmpisim.a")
    add_library(smpisim::precompiled STATIC IMPORTED GLOBAL)
    set_target_properties(smpisim::precompiled PROPERTIES IMPORTED_LOCATION "${headers}/../lib/libsmpisim.a")
    target_link_libraries(smpisim::precompiled INTERFACE smpisim::smpisim)
    target_compile_definitions(smpisim::precompiled INTERFACE SMPISIM_PRECOMPILED)
  endif()
endfunction()

_smpisim_define_targets()
