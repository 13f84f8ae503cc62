/* Groups, communicators, topologies and windows, on four ranks. */
#include "tests/bindings/checks.h"

static int rank;

/* The world ranks of a group's members. Frees the group. */
static const int* members_of(MPI_Group group, int expected_size) {
  static int members[4];
  int size;
  MPI_Group world;
  OK(MPI_Comm_group(WORLD, &world));
  OK(MPI_Group_size(group, &size));
  EXPECT(size == expected_size);
  OK(MPI_Group_translate_ranks(group, size, (int[]){0, 1, 2, 3}, world, members));
  OK(MPI_Group_free(&group));
  OK(MPI_Group_free(&world));
  return members;
}

static const int* ranks_of(MPI_Comm comm, int expected_size) {
  MPI_Group group;
  OK(MPI_Comm_group(comm, &group));
  OK(MPI_Comm_free(&comm));
  return members_of(group, expected_size);
}

static void groups_combine_and_become_communicators(void) {
  MPI_Group world, odd, high, made;
  MPI_Comm comm;
  int result;
  OK(MPI_Comm_group(WORLD, &world));
  OK(MPI_Group_range_incl(world, 1, (int[][3]){{3, 0, -2}}, &odd));
  OK(MPI_Group_excl(world, 2, (int[]){1, 0}, &high));
  OK(MPI_Group_union(odd, high, &made));
  HOLDS(members_of(made, 3), 3, 1, 2);
  OK(MPI_Group_intersection(odd, high, &made));
  HOLDS(members_of(made, 1), 3);
  OK(MPI_Group_difference(odd, world, &made));
  EXPECT(made == MPI_GROUP_EMPTY);
  OK(MPI_Group_free(&made));
  OK(MPI_Group_rank(high, &result));
  EXPECT(result == (rank < 2 ? MPI_UNDEFINED : rank - 2));
  FAILS(MPI_ERR_RANK, MPI_Group_incl(world, 2, ((int[]){1, 1}), &made));

  OK(MPI_Comm_create(WORLD, odd, &comm));
  EXPECT((comm == MPI_COMM_NULL) == (rank % 2 == 0));
  if (rank % 2 != 0) HOLDS(ranks_of(comm, 2), 3, 1);
  if (rank >= 2) OK(MPI_Comm_create_group(WORLD, high, 5, &comm)), HOLDS(ranks_of(comm, 2), 2, 3);
}

static void communicators_split_compare_and_merge(void) {
  MPI_Comm comm, half, inter;
  MPI_Request request;
  int result;
  FAILS(MPI_ERR_ARG, MPI_Comm_split(WORLD, -1, 0, &comm));
  OK(MPI_Comm_split(WORLD, rank == 0 ? MPI_UNDEFINED : 1, -rank, &comm));
  if (rank != 0) HOLDS(ranks_of(comm, 3), 3, 2, 1);
  OK(MPI_Comm_idup(WORLD, &comm, &request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  OK(MPI_Comm_compare(WORLD, comm, &result));
  EXPECT(result == MPI_CONGRUENT);
  FAILS(MPI_ERR_COMM, MPI_Comm_remote_size(comm, &result));
  OK(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &half));
  HOLDS(ranks_of(half, 1), rank);
  OK(MPI_Comm_split(comm, rank / 2, 0, &half));
  OK(MPI_Intercomm_create(half, 0, comm, 2 - rank / 2 * 2, 0, &inter));
  OK(MPI_Intercomm_merge(inter, rank < 2, &comm));
  HOLDS(ranks_of(comm, 4), 2, 3, 0, 1);
}

static void topologies_answer_queries(void) {
  int dims[2] = {0, 0}, periods[2], coords[2], pair[2], weights[2], kind;
  MPI_Comm comm, row;
  OK(MPI_Dims_create(4, 2, dims));
  OK(MPI_Cart_create(WORLD, 2, dims, (int[]){0, 1}, 0, &comm));
  OK(MPI_Cart_get(comm, 2, dims, periods, coords));
  HOLDS(dims, 2, 2), HOLDS(periods, 0, 1), HOLDS(coords, rank / 2, rank % 2);
  OK(MPI_Cart_shift(comm, 0, 1, &pair[0], &pair[1]));
  HOLDS(pair, rank < 2 ? MPI_PROC_NULL : rank - 2, rank < 2 ? rank + 2 : MPI_PROC_NULL);
  OK(MPI_Cart_rank(comm, (int[]){1, -1}, &kind));
  EXPECT(kind == 3);
  OK(MPI_Cart_sub(comm, (int[]){1, 0}, &row));
  HOLDS(ranks_of(row, 2), rank % 2, rank % 2 + 2);
  FAILS(MPI_ERR_TOPOLOGY, MPI_Graphdims_get(comm, &pair[0], &pair[1]));

  OK(MPI_Graph_create(WORLD, 4, (int[]){2, 3, 4, 4}, (int[]){2, 1, 0, 0}, 0, &comm));
  OK(MPI_Graph_neighbors(comm, 0, 2, pair));
  HOLDS(pair, 2, 1);

  OK(MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){1}, (int[]){(rank + 1) % 4}, &rank, MPI_INFO_NULL, 0, &comm));
  OK(MPI_Topo_test(comm, &kind));
  OK(MPI_Dist_graph_neighbors(comm, 1, &pair[0], &weights[0], 1, &pair[1], &weights[1]));
  EXPECT(kind == MPI_DIST_GRAPH);
  HOLDS(pair, (rank + 3) % 4, (rank + 1) % 4), HOLDS(weights, (rank + 3) % 4, rank);
}

static int window_attribute(MPI_Win win, int keyval) {
  int *value, flag;
  OK(MPI_Win_get_attr(win, keyval, &value, &flag));
  return *value;
}

static void windows_are_read_and_written(void) {
  const int next = (rank + 1) % 4, previous = (rank + 3) % 4, one = 1;
  static int cells[4];
  int seen[3] = {0}, flag;
  void* base;
  MPI_Datatype type = every_other_int(2);
  MPI_Request request;
  MPI_Win win;
  OK(MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, WORLD, &win));
  OK(MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN));
  OK(MPI_Win_get_attr(win, MPI_WIN_BASE, &base, &flag));
  EXPECT(base == cells && window_attribute(win, MPI_WIN_DISP_UNIT) == 4);
  EXPECT(window_attribute(win, MPI_WIN_CREATE_FLAVOR) == MPI_WIN_FLAVOR_CREATE);
  FAILS(MPI_ERR_RMA_SYNC, MPI_Put(&one, 1, MPI_INT, next, 0, 1, MPI_INT, win));
  FAILS(MPI_ERR_RMA_FLAVOR, MPI_Win_attach(win, seen, sizeof seen));
  FAILS(MPI_ERR_LOCKTYPE, MPI_Win_lock(0, next, 0, win));
  FAILS(MPI_ERR_ASSERT, MPI_Win_fence(-1, win));

  OK(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));
  FAILS(MPI_ERR_RMA_RANGE, MPI_Put(&one, 1, MPI_INT, next, 4, 1, MPI_INT, win));
  OK(MPI_Put((int[]){rank, 7}, 2, MPI_INT, next, 0, 1, type, win));
  OK(MPI_Accumulate(&rank, 1, MPI_INT, 0, 1, 1, MPI_INT, MPI_SUM, win));
  OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
  HOLDS(cells, previous, rank == 0 ? 6 : 0, 7, 0);

  OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, win));
  FAILS(MPI_ERR_RMA_SYNC, MPI_Win_free(&win));
  OK(MPI_Rget(seen, 1, type, next, 0, 1, type, win, &request));
  OK(MPI_Type_free(&type));
  churn();
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  HOLDS(seen, rank, 0, 7);
  OK(MPI_Compare_and_swap(&one, &(int){7}, &seen[0], MPI_INT, next, 2, win));
  OK(MPI_Fetch_and_op(&one, &seen[1], MPI_INT, next, 2, MPI_SUM, win));
  OK(MPI_Get_accumulate(NULL, -1, MPI_DATATYPE_NULL, &seen[2], 1, MPI_INT, next, 2, 1, MPI_INT, MPI_NO_OP, win));
  OK(MPI_Win_unlock(next, win));
  HOLDS(seen, 7, 1, 2);
  OK(MPI_Win_free(&win));
  EXPECT(win == MPI_WIN_NULL);
}

static void windows_own_or_attach_memory(void) {
  int cell = 0, unit, flag, *own, *queried;
  char value[8];
  MPI_Aint address, size;
  MPI_Info info, used;
  MPI_Win win;
  OK(MPI_Info_create(&info));
  OK(MPI_Info_set(info, "no_locks", "true"));
  OK(MPI_Win_allocate_shared(8, 4, info, MPI_COMM_SELF, &own, &win));
  OK(MPI_Win_shared_query(win, 0, &size, &unit, &queried));
  OK(MPI_Win_get_info(win, &used));
  OK(MPI_Info_get(used, "no_locks", 7, value, &flag));
  EXPECT(queried == own && size == 8 && unit == 4 && strcmp(value, "true") == 0);
  OK(MPI_Win_free(&win));

  OK(MPI_Info_set(info, "alloc_shared_noncontig", "true"));
  OK(MPI_Win_allocate_shared(0, 4, info, MPI_COMM_SELF, &own, &win));
  OK(MPI_Win_shared_query(win, 0, &size, &unit, &queried));
  EXPECT(size == 0 && queried == NULL);
  OK(MPI_Win_free(&win));

  for (int again = 0; again < 2; ++again) {
    OK(MPI_Alloc_mem(64, MPI_INFO_NULL, &own));
    EXPECT(own[9]++ == 0);
    OK(MPI_Free_mem(own));
  }

  OK(MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win));
  OK(MPI_Win_attach(win, &cell, sizeof cell));
  OK(MPI_Get_address(&cell, &address));
  OK(MPI_Bcast(&address, 1, MPI_AINT, 0, WORLD));
  OK(MPI_Win_lock_all(0, win));
  OK(MPI_Accumulate(&rank, 1, MPI_INT, 0, address, 1, MPI_INT, MPI_MAX, win));
  OK(MPI_Win_unlock_all(win));
  let_others_run();
  OK(MPI_Win_detach(win, &cell));
  EXPECT(cell == (rank == 0 ? 3 : 0));
  OK(MPI_Win_free(&win));
}

int main(void) {
  begin(4);
  rank = world_rank();
  groups_combine_and_become_communicators();
  communicators_split_compare_and_merge();
  topologies_answer_queries();
  windows_are_read_and_written();
  windows_own_or_attach_memory();
  return MPI_Finalize();
}
