/* Times an MPI between two ranks, for `smpisim calibrate`. It needs nothing but C99, POSIX and MPI:
 *
 *   mpicc -O2 measure.c -o measure && mpirun -n 2 ./measure [SECONDS] > measurements.txt
 *
 * Each round times every experiment at every size once. The first goes from coarse to fine sizes, and takes as many as
 * leave time for two more rounds. The others have a new random order each, so that a slow spell of the machine spreads
 * over all sizes, and stop when SECONDS are over. With 0 seconds, there are three rounds of all sizes.
 * smpisim/study/experiments.hpp simulates the same experiments; the two must stay alike.
 * Under smpisim, `measure simulator` times the simulating machine's processor. */
#define _XOPEN_SOURCE 700
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#ifndef SECONDS
#define SECONDS 20
#endif

/* clang-format off */
enum Kind { PINGPONG, RESEND, EXCHANGE, REEXCHANGE, STREAM, SEND, ISEND, RECV, ALLREDUCE, REDUCE, BCAST,
            ALLGATHER, ALLTOALL, GATHER, SCATTER, BARRIER, WTIME, TEST, IPROBE, ALONE, TOGETHER };
static const char* const names[] = {
    "pingpong", "resend", "exchange", "reexchange", "stream", "send", "isend", "recv", "allreduce", "reduce", "bcast",
    "allgather", "alltoall", "gather", "scatter", "barrier", "wtime", "test", "iprobe", "alone", "together"};
/* clang-format on */

enum { LARGEST = 32 << 20, LARGEST_COLLECTIVE = 8 << 20, MOST_CELLS = 2048, LEAST_ROUNDS = 3, MOST_ROUNDS = 200 };
enum { PAGE = 4096, SLACK = 8 << 20, MEMORY = 2 * LARGEST + SLACK };
enum { DATA_TAG, MARK_TAG, LONE_CALLS = 9, KERNEL_POINTS = 1 << 15, KERNEL_SWEEPS = 200 };
static const double batch_seconds = 250e-6;
static const double longest_transfer = 20e-3;

struct Cell {
  enum Kind kind;
  int bytes;
  int steps;
  double one_way; /* a first guess at a message's time */
  double seconds; /* in the latest round */
};

static struct Cell cells[MOST_CELLS];
static int cell_count, rank, peer;
static char *memory, *first, *second;
static double clock_cost, deadline;
#define WORLD MPI_COMM_WORLD

/* By the clock of rank 0, so that both ranks decide alike. Both must give the same time. */
static int is_past(double time) {
  static double latest_past = -1e300;
  if (time <= latest_past) return 1;
  int is = MPI_Wtime() > time;
  MPI_Bcast(&is, 1, MPI_INT, 0, WORLD);
  if (is) latest_past = time;
  return is;
}

static double of_rank_0(double value) {
  MPI_Bcast(&value, 1, MPI_DOUBLE, 0, WORLD);
  return value;
}

/* Each cell takes its two buffers from another place, so that no one layout in the caches decides the result. They
 * lie as those of malloc do, and hold doubles that are safe to add. */
static void move_buffers(size_t bytes) {
  static unsigned moves;
  first = memory + (size_t)(++moves * 37 % (SLACK / 2 / PAGE)) * PAGE;
  second = first + (bytes / PAGE + 1) * PAGE;
}

static void send_to_peer(const char* buffer, int bytes) { MPI_Send(buffer, bytes, MPI_BYTE, peer, DATA_TAG, WORLD); }
static void receive(char* buffer, int bytes) {
  MPI_Recv(buffer, bytes, MPI_BYTE, peer, DATA_TAG, WORLD, MPI_STATUS_IGNORE);
}

/* One step of a repeated experiment. The ranks take turns to send, or to be the root. */
static void step(enum Kind kind, int bytes, int number) {
  const int root = number % 2;
  const int swaps = kind == EXCHANGE && root;
  MPI_Request requests[2];
  switch (kind) {
    case PINGPONG: /* what is sent has just been written */
      rank == root ? send_to_peer(first, bytes) : receive(first, bytes);
      break;
    case RESEND: /* what is sent never changes, so it may still be in the receiver's cache */
      rank == root ? send_to_peer(first, bytes) : receive(second, bytes);
      break;
    case STREAM:
      rank == 0 ? send_to_peer(first, bytes) : receive(first, bytes);
      break;
    case EXCHANGE:
    case REEXCHANGE:
      MPI_Irecv(swaps ? first : second, bytes, MPI_BYTE, peer, DATA_TAG, WORLD, &requests[0]);
      MPI_Isend(swaps ? second : first, bytes, MPI_BYTE, peer, DATA_TAG, WORLD, &requests[1]);
      MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
      MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
      break;
    case ALLREDUCE:
      MPI_Allreduce(first, second, bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD);
      break;
    case REDUCE:
      MPI_Reduce(first, second, bytes / 8, MPI_DOUBLE, MPI_SUM, root, WORLD);
      break;
    case BCAST:
      MPI_Bcast(first, bytes, MPI_BYTE, root, WORLD);
      break;
    case ALLGATHER:
      MPI_Allgather(first, bytes, MPI_BYTE, second, bytes, MPI_BYTE, WORLD);
      break;
    case ALLTOALL:
      MPI_Alltoall(first, bytes, MPI_BYTE, second, bytes, MPI_BYTE, WORLD);
      break;
    case GATHER:
      MPI_Gather(first, bytes, MPI_BYTE, second, bytes, MPI_BYTE, root, WORLD);
      break;
    case SCATTER:
      MPI_Scatter(first, bytes, MPI_BYTE, second, bytes, MPI_BYTE, root, WORLD);
      break;
    default:
      MPI_Barrier(WORLD);
  }
}

/* The mean over both ranks, since with turns one of them starts later and the other ends earlier. */
static double time_steps(enum Kind kind, int bytes, int steps) {
  const int warm_up = (steps > 2 ? 4 : 2) + steps / 8 * 2;
  double seconds, sum;
  for (int i = 0; i < warm_up; ++i) step(kind, bytes, i);
  seconds = MPI_Wtime();
  for (int i = 0; i < steps; ++i) step(kind, bytes, i);
  seconds = MPI_Wtime() - seconds;
  MPI_Allreduce(&seconds, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  return sum / 2 / steps;
}

static int ascending(const void* left, const void* right) {
  return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

static void spin(double seconds) {
  for (const double until = MPI_Wtime() + seconds; MPI_Wtime() < until;) continue;
}

/* The time that rank 0 spends in one call: a send that is awaited, or a receive whose message has long been sent. */
static double time_lone_call(const struct Cell* cell) {
  double times[LONE_CALLS];
  const int calls = cell->one_way < batch_seconds ? LONE_CALLS : 3;
  for (int i = 0; i < calls; ++i) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Barrier(WORLD);
    if (rank == 1) {
      if (cell->kind == RECV) spin(2 * cell->one_way); /* until rank 0 has left MPI */
      cell->kind == RECV ? send_to_peer(first, cell->bytes) : receive(first, cell->bytes);
      times[i] = 0;
      receive(second, 0); /* or its next message would be there to disturb the call */
      continue;
    }
    spin((cell->kind == RECV ? 5 : 2) * cell->one_way);
    const double begin = MPI_Wtime();
    if (cell->kind == SEND) send_to_peer(first, cell->bytes);
    if (cell->kind == ISEND) MPI_Isend(first, cell->bytes, MPI_BYTE, peer, DATA_TAG, WORLD, &request);
    if (cell->kind == RECV) receive(first, cell->bytes);
    times[i] = MPI_Wtime() - begin - clock_cost;
    if (cell->kind == ISEND) MPI_Wait(&request, MPI_STATUS_IGNORE);
    send_to_peer(second, 0);
  }
  qsort(times, (size_t)calls, sizeof *times, ascending);
  return times[calls / 2] > 0 ? times[calls / 2] : 0;
}

static double time_polls(enum Kind kind, int polls, MPI_Request* request) {
  int found;
  const double begin = MPI_Wtime();
  for (int i = 0; i < polls; ++i) {
    if (kind == WTIME) MPI_Wtime();
    if (kind == TEST) MPI_Test(request, &found, MPI_STATUS_IGNORE);
    if (kind == IPROBE) MPI_Iprobe(peer, DATA_TAG, WORLD, &found, MPI_STATUS_IGNORE);
  }
  return (MPI_Wtime() - begin) / polls;
}

/* A clock reading, or a test or a probe that finds nothing. On a busy machine each may give the core away. */
static double time_poll(enum Kind kind) {
  MPI_Request request;
  MPI_Irecv(first, 0, MPI_BYTE, peer, MARK_TAG, WORLD, &request);
  double seconds = time_polls(kind, 10, &request);
  if (seconds < 10e-6) seconds = time_polls(kind, 1000, &request);
  MPI_Barrier(WORLD);
  MPI_Send(second, 0, MPI_BYTE, peer, MARK_TAG, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return seconds;
}

/* The seconds of one flop of a relaxation that fits the second-level cache. */
static double time_kernel(void) {
  static volatile double sink;
  move_buffers(KERNEL_POINTS * sizeof(double));
  double* from = memset(first, 0x3f, KERNEL_POINTS * sizeof(double));
  double* to = memset(second, 0x3f, KERNEL_POINTS * sizeof(double));
  const double begin = MPI_Wtime();
  for (int sweep = 0; sweep < KERNEL_SWEEPS; ++sweep) {
    double* const written = to;
    for (int i = 1; i + 1 < KERNEL_POINTS; ++i) to[i] = 0.25 * (from[i - 1] + from[i + 1]) + 0.5 * from[i];
    to = from;
    from = written;
  }
  sink += from[KERNEL_POINTS / 2];
  return (MPI_Wtime() - begin) / (4.0 * KERNEL_POINTS * KERNEL_SWEEPS);
}

/* Rank 1 sleeps: if it spun in MPI, it would take what the two share, as computing does. */
static double time_kernel_alone(const struct Cell* cell) {
  const double nap = 2 * cell->one_way;
  const struct timespec length = {(time_t)nap, (long)((nap - (double)(time_t)nap) * 1e9)};
  return rank == 0 ? time_kernel() : nanosleep(&length, NULL);
}

static double time_cell(const struct Cell* cell) {
  const int has_blocks = cell->kind >= ALLGATHER && cell->kind <= SCATTER;
  move_buffers((size_t)cell->bytes * (has_blocks ? 2 : 1));
  MPI_Barrier(WORLD);
  if (cell->kind == ALONE) return time_kernel_alone(cell);
  if (cell->kind == TOGETHER) return time_kernel();
  if (cell->kind >= WTIME) return time_poll(cell->kind);
  if (cell->kind >= SEND && cell->kind <= RECV) return time_lone_call(cell);
  return time_steps(cell->kind, cell->bytes, cell->steps);
}

static long preemptions(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nivcsw;
}

/* If another process took either core meanwhile, there is a second try; the quicker counts. */
static double time_cell_undisturbed(const struct Cell* cell) {
  const long before = preemptions();
  const double seconds = time_cell(cell);
  int was_disturbed = preemptions() != before;
  MPI_Allreduce(MPI_IN_PLACE, &was_disturbed, 1, MPI_INT, MPI_MAX, WORLD);
  const double again = was_disturbed && !is_past(deadline) ? time_cell(cell) : seconds;
  return again < seconds ? again : seconds;
}

/* The least of a few tries, the same on both ranks. */
static double guess_one_way(int bytes) {
  double least = 1e9;
  move_buffers((size_t)bytes);
  for (int i = 0; i < 3 && (i == 0 || !is_past(deadline)); ++i) {
    const double seconds = time_steps(PINGPONG, bytes, i > 0 && least < batch_seconds ? 16 : 2);
    if (seconds < least) least = seconds;
  }
  return least > 1e-9 ? least : 1e-9;
}

/* Whether a send returns although its receive is not posted. The receiver stays inside MPI, as it would in a program
 * that counts on such sends. A "no" may be bad luck, so it takes two. */
static int is_detached(int bytes, double patience) {
  int returned = 0;
  for (int i = 0; i < 2 && !returned; ++i) {
    MPI_Barrier(WORLD);
    if (rank == 1) {
      send_to_peer(first, bytes);
      MPI_Send(second, 0, MPI_BYTE, peer, MARK_TAG, WORLD);
    } else {
      for (const double until = MPI_Wtime() + patience; !returned && MPI_Wtime() < until;) {
        MPI_Iprobe(peer, MARK_TAG, WORLD, &returned, MPI_STATUS_IGNORE);
      }
      receive(first, bytes);
      MPI_Recv(second, 0, MPI_BYTE, peer, MARK_TAG, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Bcast(&returned, 1, MPI_INT, 0, WORLD);
  }
  return returned;
}

/* The fewest bytes with which a send waits for its receive. */
static int find_threshold(int largest) {
  int low = -1, high = 1;
  for (; high <= largest; low = high, high *= 2) {
    if (is_past(deadline) || !is_detached(high, 0.02 + 4 * guess_one_way(high))) break;
  }
  if (high > largest) return low + 1;
  const double patience = 0.02 + 4 * guess_one_way(high);
  while (high - low > 1 && !is_past(deadline)) {
    const int middle = low + (high - low) / 2;
    *(is_detached(middle, patience) ? &low : &high) = middle;
  }
  return high;
}

/* Also times it, for the first round. */
static void add_cell(enum Kind kind, int bytes, double one_way) {
  const double pairs = batch_seconds / one_way / 2 * (kind == STREAM ? 4 : 1);
  const int fewest = one_way < 1e-3 && bytes <= 2 << 20 ? 2 : 1;
  struct Cell cell = {kind, bytes, 2 * (pairs < fewest ? fewest : pairs > 5000 ? 5000 : (int)pairs), one_way, 0};
  if (is_past(deadline)) return;
  cell.seconds = time_cell_undisturbed(&cell);
  cells[cell_count++] = cell;
}

/* Does nothing for a size that it has had, or once it is later than `until`. */
static void add_size(int bytes, int threshold, double until) {
  for (int i = 0; i < cell_count; ++i) {
    if (cells[i].kind == PINGPONG && cells[i].bytes == bytes) return;
  }
  if (is_past(until)) return;
  const double one_way = guess_one_way(bytes);
  add_cell(PINGPONG, bytes, one_way);
  add_cell(EXCHANGE, bytes, one_way);
  if (bytes >= threshold) add_cell(RESEND, bytes, one_way);
  if (bytes >= threshold && bytes <= LARGEST_COLLECTIVE) add_cell(REEXCHANGE, bytes, one_way);
  for (int kind = STREAM; kind <= RECV && bytes < threshold; ++kind) add_cell((enum Kind)kind, bytes, one_way);
  if (bytes % 8 != 0 || bytes == 0 || bytes > LARGEST_COLLECTIVE || one_way > longest_transfer / 4) return;
  for (int kind = ALLREDUCE; kind <= SCATTER; ++kind) add_cell((enum Kind)kind, bytes, one_way);
}

static void add_sizeless(double kernel) {
  for (int kind = BARRIER; kind <= TOGETHER; ++kind)
    add_cell((enum Kind)kind, 0, kind >= ALONE ? kernel : cells[0].one_way);
}

/* Sizes under `limit`: one an octave, then two, then four, with fewer at either end. */
static void refine(int limit, int threshold, double until) {
  for (int parts = 1; parts <= 4; parts *= 2) {
    for (int octave = 1; octave < limit; octave *= 2) {
      const int most_parts = octave < 16 || octave >= 4 << 20 ? 1 : octave < 32 || octave >= 1 << 20 ? 2 : 4;
      if (parts > most_parts) continue;
      for (int bytes = octave; bytes < 2 * octave; bytes += octave / parts) add_size(bytes, threshold, until);
    }
  }
}

/* The first round. It returns the threshold, and has a size on either side of it. */
static int plan(void) {
  int largest = 1 << 16;
  while (largest < LARGEST && !is_past(deadline) && guess_one_way(largest) < longest_transfer / 2) largest *= 2;
  const int threshold = find_threshold(largest);
  const int below = (threshold - threshold / 64 - 1) / 8 * 8;
  const double kernel = of_rank_0(time_kernel() * 4 * KERNEL_POINTS * KERNEL_SWEEPS);
  const double now = of_rank_0(MPI_Wtime());
  const double until = now + (deadline - now) / (LEAST_ROUNDS + 1);

  add_size(0, threshold, deadline);
  add_size(largest, threshold, deadline);
  add_size(threshold, threshold, deadline);
  if (below > 0) add_size(below, threshold, deadline);
  for (int bytes = 1; bytes < largest && bytes <= 2 << 20; bytes *= 8) add_size(bytes, threshold, deadline);
  add_sizeless(kernel);
  /* One of the largest sizes takes as long as dozens of the others, so those come last. */
  refine(largest / 32, threshold, until);
  for (int copy = 0; copy < 2 && !is_past(until); ++copy) add_sizeless(kernel);
  refine(largest, threshold, until);
  for (int copy = 0; copy < 2 && !is_past(until); ++copy) add_sizeless(kernel);
  return threshold;
}

/* Both ranks draw the same numbers. */
static void shuffle(void) {
  static uint64_t state = 1;
  for (int i = cell_count - 1; i > 0; --i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const int other = (int)((state >> 33) % (uint64_t)(i + 1));
    const struct Cell cell = cells[i];
    cells[i] = cells[other];
    cells[other] = cell;
  }
}

static void print_text(const char* key, const char* text) {
  printf("%s %.*s\n", key, (int)strcspn(text, ",#\r\n"), text);
}

/* Lines are printed between rounds, so that the launcher is idle while anything is timed. */
static void measure(double seconds, double first_message) {
  static char library[MPI_MAX_LIBRARY_VERSION_STRING], host[MPI_MAX_PROCESSOR_NAME];
  int length;
  deadline = of_rank_0(MPI_Wtime()) + (seconds > 0 ? seconds : 1e9);
  clock_cost = time_poll(WTIME);
  const int threshold = plan();
  MPI_Get_library_version(library, &length);
  MPI_Get_processor_name(host, &length);
  if (rank == 0) {
    printf("smpisim-measurements 1\n");
    print_text("library", library);
    print_text("host", host);
    printf("threshold %d\nfirst 0 %.5g\n", threshold, first_message);
  }
  const int rounds = seconds > 0 ? MOST_ROUNDS : LEAST_ROUNDS;
  for (int round = 1, timed = cell_count; timed > 0; ++round) {
    for (int i = 0; i < timed && rank == 0; ++i) {
      printf("%s %d %.5g\n", names[cells[i].kind], cells[i].bytes, cells[i].seconds);
    }
    fflush(stdout);
    shuffle();
    for (timed = 0; round < rounds && timed < cell_count && !is_past(deadline); ++timed) {
      cells[timed].seconds = time_cell_undisturbed(&cells[timed]);
    }
  }
  if (rank == 0) printf("end\n");
}

static void measure_simulator(void) {
  for (int i = 0; i < 21 && rank == 0; ++i) printf("simulator-flop 0 %.5g\n", time_kernel());
}

/* As the rank that came later sees it. It cannot be tried again, so it counts as 0 if it was disturbed. */
static double time_first_message(void) {
  const long before = preemptions();
  double seconds = MPI_Wtime();
  MPI_Barrier(WORLD);
  seconds = MPI_Wtime() - seconds;
  if (preemptions() != before) seconds = 0;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MIN, WORLD);
  return seconds;
}

int main(int argc, char** argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  if (size != 2) {
    fprintf(stderr, "measure: it needs 2 ranks and has %d; do the compiler and the launcher belong to one MPI?\n",
            size);
    MPI_Finalize();
    return 2;
  }
  peer = 1 - rank;
  const double first_message = time_first_message();
  memory = malloc(MEMORY);
  if (memory == NULL) return MPI_Abort(WORLD, 1);
  memset(memory, 0x3f, MEMORY);
  move_buffers(0);
  if (argc > 1 && strcmp(argv[1], "simulator") == 0) {
    measure_simulator();
  } else {
    measure(argc > 1 ? strtod(argv[1], NULL) : SECONDS, first_message);
  }
  free(memory);
  MPI_Finalize();
  return 0;
}
