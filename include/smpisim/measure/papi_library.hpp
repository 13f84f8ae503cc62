// The functions of libpapi that are used, as a table, so that a program may link the library or load it on demand.
#pragma once

#include <papi.h>
#include <pthread.h>

#include <string>

#include "smpisim/measure/counter_source.hpp"

// clang-format off
#define SMPISIM_FOR_EACH_PAPI_FUNCTION(F)                                                                  \
  F(library_init) F(thread_init) F(register_thread) F(unregister_thread) F(strerror) F(get_component_info) \
  F(event_name_to_code) F(get_event_component) F(get_event_info) F(create_eventset) F(add_event) F(start)  \
  F(read) F(stop) F(cleanup_eventset) F(destroy_eventset)
// clang-format on

namespace smpisim {

struct PapiLibrary {
#define SMPISIM_PAPI_MEMBER(name) decltype(&PAPI_##name) name = nullptr;
  SMPISIM_FOR_EACH_PAPI_FUNCTION(SMPISIM_PAPI_MEMBER)
#undef SMPISIM_PAPI_MEMBER

  /// The libpapi that the program is linked with, initialised.
  static const PapiLibrary& linked() {
#define SMPISIM_PAPI_ADDRESS(name) &PAPI_##name,
    static const PapiLibrary library = PapiLibrary{SMPISIM_FOR_EACH_PAPI_FUNCTION(SMPISIM_PAPI_ADDRESS)}.initialised();
#undef SMPISIM_PAPI_ADDRESS
    return library;
  }

  /// Each thread then has event sets of its own, so simulations can run side by side.
  [[nodiscard]] PapiLibrary initialised() const {
    const int version = library_init(PAPI_VER_CURRENT);
    if (version != PAPI_VER_CURRENT) {
      throw CounterError{"PAPI cannot start: " + (version > 0 ? "its library and header differ" : reason(version)),
                         PAPI_ENOINIT};
    }
    thread_init([] { return static_cast<unsigned long>(pthread_self()); });
    return *this;
  }

  /// PAPI must know of a thread before it looks an event up, and be told when the thread ends.
  void enrol_thread() const {
    struct Enrolment {
      ~Enrolment() { leave(); }
      decltype(unregister_thread) leave;
    };
    register_thread();
    thread_local const Enrolment enrolment{unregister_thread};
  }

  [[nodiscard]] std::string reason(int code) const {
    const char* text = strerror(code);
    return text != nullptr ? text : "error " + std::to_string(code);
  }
};

}  // namespace smpisim
