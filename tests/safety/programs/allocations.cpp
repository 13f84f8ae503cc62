// Releases each kind of block in each way. A shared block that was released is the next to be handed out.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr std::size_t bytes = 8 << 20;
void* volatile kept = nullptr;

template <class Release>
bool releases_shared(Release release) {
  void* const block = SMPI_SHARED_MALLOC(bytes);
  kept = block;
  release(kept);
  kept = SMPI_SHARED_MALLOC(bytes);
  const bool is_reused = kept == block;
  SMPI_SHARED_FREE(kept);
  return is_reused;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc > 1) kept = std::realloc(SMPI_SHARED_MALLOC(bytes), 2 * bytes);
  SMPI_SHARED_FREE(std::malloc(bytes));
  const bool released = releases_shared([](void* block) { std::free(block); }) &&
                        releases_shared([](void* block) { delete[] static_cast<char*>(block); }) &&
                        releases_shared([](void* block) { delete static_cast<double*>(block); });
  const std::size_t range[] = {8, bytes - 8};
  std::free(SMPI_PARTIAL_SHARED_MALLOC(bytes, range, 1));
  kept = std::realloc(std::malloc(8), bytes);
  std::free(kept);
  std::puts(released ? "released" : "kept");
  return MPI_Finalize();
}
