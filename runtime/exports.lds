/* The library exports the C interfaces and its stand-ins for libc. All C++ is its own, so calls within it are direct. */
{
  global:
    _ZNSt8ios_base15sync_with_stdioEb;
  local:
    _Z*;
    backtrace_*;
    *_fcontext;
};
