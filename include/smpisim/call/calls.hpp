// The rows of calls.def as constants, such as `calls::isend`, and as a list.
#pragma once

#include <initializer_list>

#include "smpisim/call/call_type.hpp"
#include "smpisim/call/details.hpp"

namespace smpisim::calls {

using namespace call_kinds;
using namespace call_traits;
using enum CallForm;
using enum SendMode;

#define SMPISIM_CALL_ROW(call, Details, ...) inline constexpr CallTypeWith<Details> call{{.name = #call, __VA_ARGS__}};
#include "smpisim/call/calls.def"
#undef SMPISIM_CALL_ROW

inline constexpr std::initializer_list<const CallType*> all{
#define SMPISIM_CALL_ROW(call, ...) &(call),
#include "smpisim/call/calls.def"
#undef SMPISIM_CALL_ROW
};

}  // namespace smpisim::calls
