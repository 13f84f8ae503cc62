// The calls of Window that read and write a rank's memory.
#pragma once

#include "smpisim/mpi/window.hpp"
#include "smpisim/mpi/window/access_call.hpp"

namespace smpisim {

Task<> Window::put(ConstBuffer data, Target to, Location where) const {
  return detail::AccessCall{place(), calls::put, where, to, data}.put<void>(data);
}

Task<> Window::get(Buffer room, Target from, Location where) const {
  return detail::AccessCall{place(), calls::get, where, from, room}.get<void>(room);
}

Task<> Window::accumulate(ConstBuffer data, Target to, Op op, Location where) const {
  return detail::AccessCall{place(), calls::accumulate, where, to, data, op}.accumulate<void>(data);
}

Task<> Window::get_accumulate(ConstBuffer data, Buffer result, Target at, Op op, Location where) const {
  return detail::AccessCall{place(), calls::get_accumulate, where, at, result, op}.fetch<void>(data, result);
}

Task<> Window::fetch_and_op(ConstBuffer value, Buffer result, Target at, Op op, Location where) const {
  const detail::AccessCall call{place(), calls::fetch_and_op, where, at, result, op};
  call.require(result.count() == 1, Misuse::count, "it takes one element");
  return call.fetch<void>(value, result);
}

Task<bool> Window::compare_and_swap(ConstBuffer desired, ConstBuffer expected, Buffer result, Target at,
                                    Location where) const {
  return detail::AccessCall{place(), calls::compare_and_swap, where, at, result}.compare_and_swap(desired, expected,
                                                                                                  result);
}

Task<Request> Window::rput(ConstBuffer data, Target to, Location where) const {
  return detail::AccessCall{place(), calls::rput, where, to, data}.put<Request>(data);
}

Task<Request> Window::rget(Borrowed<Buffer> room, Target from, Location where) const {
  return detail::AccessCall{place(), calls::rget, where, from, room}.get<Request>(room);
}

Task<Request> Window::raccumulate(ConstBuffer data, Target to, Op op, Location where) const {
  return detail::AccessCall{place(), calls::raccumulate, where, to, data, op}.accumulate<Request>(data);
}

Task<Request> Window::rget_accumulate(ConstBuffer data, Borrowed<Buffer> result, Target at, Op op,
                                      Location where) const {
  return detail::AccessCall{place(), calls::rget_accumulate, where, at, result, op}.fetch<Request>(data, result);
}

}  // namespace smpisim
