// The main() of every doctest binary. It names each case that this machine cannot run, for tools/test to list.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>

int main(int argc, char** argv) {
  for (const doctest::TestCaseData& test : doctest::detail::getRegisteredTests()) {
    if (test.m_skip) std::printf("%s ... skipped\n", test.m_name);
  }
  return doctest::Context{argc, argv}.run();
}
