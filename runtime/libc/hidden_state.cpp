// Functions of libc that remember something between calls, each turned into its re-entrant form on the rank's state.
#include <cstring>

#include "runtime/process/interpose.hpp"
#include "runtime/process/libc_state.hpp"

using smpisim::runtime::libc_state;
using smpisim::runtime::LibcState;

namespace {

/// The table that initstate and setstate hand back starts one word before the generator's state.
char* table_of(const random_data& generator) { return reinterpret_cast<char*>(generator.state - 1); }

template <class Value, class Generate, class... Seed>
Value draw(Generate generate, LibcState& state, Seed... seed) {
  Value value{};
  generate(seed..., &state.drand48, &value);
  return value;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, *-avoid-c-arrays): libc's own declarations
extern "C" {

long random() noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(random)();
  std::int32_t value = 0;
  random_r(&state->random, &value);
  return value;
}

void srandom(unsigned seed) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(srandom)(seed);
  srandom_r(seed, &state->random);
}

int rand() noexcept { return static_cast<int>(random()); }
void srand(unsigned seed) noexcept { srandom(seed); }

char* initstate(unsigned seed, char* table, std::size_t bytes) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(initstate)(seed, table, bytes);
  char* previous = table_of(state->random);
  return initstate_r(seed, table, bytes, &state->random) == 0 ? previous : nullptr;
}

char* setstate(char* table) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(setstate)(table);
  char* previous = table_of(state->random);
  return setstate_r(table, &state->random) == 0 ? previous : nullptr;
}

double drand48() noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(drand48)() : draw<double>(drand48_r, *state);
}

long lrand48() noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(lrand48)() : draw<long>(lrand48_r, *state);
}

long mrand48() noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(mrand48)() : draw<long>(mrand48_r, *state);
}

// These three bring their own seed, but use the multiplier that lcong48 sets.
double erand48(unsigned short seed[3]) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(erand48)(seed) : draw<double>(erand48_r, *state, seed);
}

long nrand48(unsigned short seed[3]) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(nrand48)(seed) : draw<long>(nrand48_r, *state, seed);
}

long jrand48(unsigned short seed[3]) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(jrand48)(seed) : draw<long>(jrand48_r, *state, seed);
}

void srand48(long seed) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(srand48)(seed);
  srand48_r(seed, &state->drand48);
}

unsigned short* seed48(unsigned short seed[3]) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(seed48)(seed);
  seed48_r(seed, &state->drand48);
  return state->drand48.__old_x;
}

void lcong48(unsigned short parameters[7]) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(lcong48)(parameters);
  lcong48_r(parameters, &state->drand48);
}

char* strtok(char* text, const char* separators) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(strtok)(text, separators) : strtok_r(text, separators, &state->strtok_rest);
}

int hcreate(std::size_t capacity) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(hcreate)(capacity) : hcreate_r(capacity, &state->hash_table);
}

ENTRY* hsearch(ENTRY item, ACTION action) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(hsearch)(item, action);
  ENTRY* found = nullptr;
  hsearch_r(item, action, &found, &state->hash_table);
  return found;
}

void hdestroy() noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(hdestroy)();
  hdestroy_r(&state->hash_table);
}

std::tm* gmtime(const std::time_t* date) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(gmtime)(date) : gmtime_r(date, &state->broken_down_time);
}

std::tm* localtime(const std::time_t* date) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(localtime)(date);
  tzset();  // which localtime implies, and localtime_r does not
  return localtime_r(date, &state->broken_down_time);
}

char* asctime(const std::tm* date) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(asctime)(date) : asctime_r(date, state->time_text.data());
}

char* ctime(const std::time_t* date) noexcept { return asctime(localtime(date)); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name, *-avoid-c-arrays)
