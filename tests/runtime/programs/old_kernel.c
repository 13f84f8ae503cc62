/* Preloaded, makes madvise answer as Linux did before 6.13. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { guard_install = 102 };

int madvise(void* address, size_t bytes, int advice) {
  if (advice != guard_install) return (int)syscall(SYS_madvise, address, bytes, advice);
  dprintf(STDERR_FILENO, "no guard markers\n");
  errno = EINVAL;
  return -1;
}
