/* Sends, receives, probes and requests, on two ranks. */
#include "tests/bindings/checks.h"

enum { large = 100000 }; /* ints: more than is ever buffered */

static int other;
static int sends_seen;

/* A profiling library's wrapper. */
int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  ++sends_seen;
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

static void send_tag(int tag, int count) { OK(MPI_Send((int[]){tag, tag}, count, MPI_INT, other, tag, WORLD)); }

static void isendrecv_outlives_its_datatypes(void) {
  enum { COUNT = 100000 }; /* too large to be copied as it is sent */
  static int out[2 * COUNT], in[3 * COUNT];
  MPI_Datatype send_type, receive_type;
  MPI_Request request;
  MPI_Status status;
  out[2 * (COUNT - 1)] = 10 + world_rank();
  OK(MPI_Type_vector(COUNT, 1, 2, MPI_INT, &send_type));
  OK(MPI_Type_vector(COUNT, 1, 3, MPI_INT, &receive_type));
  OK(MPI_Type_commit(&send_type));
  OK(MPI_Type_commit(&receive_type));
  OK(MPI_Isendrecv(out, 1, send_type, other, 3, in, 1, receive_type, other, MPI_ANY_TAG, WORLD, &request));
  OK(MPI_Type_free(&send_type));
  OK(MPI_Type_free(&receive_type));
  OK(MPI_Wait(&request, &status));
  EXPECT(in[3 * (COUNT - 1)] == 10 + other && status.MPI_TAG == 3 && count_in(&status, MPI_INT) == COUNT);
}

static void a_wrapper_sees_only_the_calls_of_the_program(void) {
  int value = world_rank();
  MPI_Status status = {.MPI_ERROR = 77};
  send_tag(5, 1);
  OK(MPI_Sendrecv_replace(&value, 1, MPI_INT, other, 6, other, 6, WORLD, &status));
  EXPECT(value == other && status.MPI_TAG == 6);
  OK(MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status));
  EXPECT(value == 5 && status.MPI_SOURCE == other && status.MPI_TAG == 5 && status.MPI_ERROR == 77);
  EXPECT(sends_seen == 1);
  OK(MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status));
  EXPECT(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && count_in(&status, MPI_INT) == 0);
}

static void bad_arguments_start_nothing(void) {
  int value = 0, flag;
  MPI_Request twice[2], stale;
  FAILS(MPI_ERR_COUNT, MPI_Send(&value, -1, MPI_INT, other, 0, WORLD));
  FAILS(MPI_ERR_TAG, MPI_Send(&value, 1, MPI_INT, other, MPI_ANY_TAG, WORLD));
  FAILS(MPI_ERR_RANK, MPI_Ssend(&value, 1, MPI_INT, 2, 0, WORLD));
  FAILS(MPI_ERR_BUFFER, MPI_Rsend(MPI_IN_PLACE, 1, MPI_INT, other, 0, WORLD));
  FAILS(MPI_ERR_ARG, MPI_Isend(&value, 1, MPI_INT, other, 0, WORLD, NULL));
  let_others_run();
  OK(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, MPI_STATUS_IGNORE));
  EXPECT(!flag);

  OK(MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &twice[0]));
  stale = twice[1] = twice[0];
  FAILS(MPI_ERR_REQUEST, MPI_Waitall(2, twice, MPI_STATUSES_IGNORE));
  FAILS(MPI_ERR_REQUEST, MPI_Start(twice));
  EXPECT(MPI_Request_f2c(MPI_Request_c2f(stale)) == stale);
  OK(MPI_Wait(twice, MPI_STATUS_IGNORE));
  FAILS(MPI_ERR_REQUEST, MPI_Wait(&stale, MPI_STATUS_IGNORE));
  let_others_run();
}

static void truncation_is_reported_where_it_happened(void) {
  int values[3], index;
  MPI_Request requests[3];
  MPI_Status statuses[3];
  for (int tag = 0; tag < 5; ++tag) send_tag(tag, tag == 2 ? 1 : 2);
  FAILS(MPI_ERR_TRUNCATE, MPI_Recv(values, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, statuses));
  EXPECT(statuses[0].MPI_SOURCE == other);
  for (int i = 0; i < 3; ++i) OK(MPI_Irecv(&values[i], 1, MPI_INT, other, 1 + i, WORLD, &requests[i]));
  FAILS(MPI_ERR_IN_STATUS, MPI_Waitall(3, requests, statuses));
  HOLDS(values, 1, 2, 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT(requests[i] == MPI_REQUEST_NULL && statuses[i].MPI_ERROR == (i == 1 ? MPI_SUCCESS : MPI_ERR_TRUNCATE));
  }
  OK(MPI_Irecv(values, 1, MPI_INT, other, 4, WORLD, &requests[2]));
  FAILS(MPI_ERR_TRUNCATE, MPI_Waitany(3, requests, &index, statuses));
  EXPECT(index == 2 && statuses[0].MPI_TAG == 4 && requests[2] == MPI_REQUEST_NULL);
}

static void every_way_of_completing_finds_each_request_once(void) {
  enum { many = 20 };
  for (int way = 0; way < 5; ++way) {
    int values[many], indices[many], seen[many] = {0}, found = 0, flag = 0;
    MPI_Request requests[many];
    MPI_Status statuses[many];
    for (int i = 0; i < many; ++i) OK(MPI_Irecv(&values[i], 1, MPI_INT, other, i, WORLD, &requests[i]));
    for (int i = many; i-- > 0;) send_tag(i, 1);
    while (way == 4 && !flag) OK(MPI_Testall(many, requests, &flag, statuses));
    while (way < 4 && found != MPI_UNDEFINED) {
      flag = 1;
      if (way == 0) OK(MPI_Waitsome(many, requests, &found, indices, statuses));
      if (way == 1) OK(MPI_Testsome(many, requests, &found, indices, statuses));
      if (way == 2) OK(MPI_Waitany(many, requests, indices, statuses));
      if (way == 3) OK(MPI_Testany(many, requests, indices, &flag, statuses));
      if (way >= 2) found = flag && indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : flag;
      for (int i = 0; i < found; ++i) seen[indices[i]] += statuses[i].MPI_TAG == indices[i];
    }
    for (int i = 0; i < many; ++i) {
      EXPECT(values[i] == i && requests[i] == MPI_REQUEST_NULL && (way == 4 ? statuses[i].MPI_TAG == i : seen[i] == 1));
    }
  }
}

static void persistent_requests_outlive_their_handles(void) {
  int out[3] = {0}, in[2], flag;
  MPI_Datatype type = every_other_int(2);
  MPI_Comm comm;
  MPI_Request requests[2];
  MPI_Status status;
  OK(MPI_Comm_dup(WORLD, &comm));
  OK(MPI_Ssend_init(out, 1, type, other, 0, comm, &requests[0]));
  OK(MPI_Recv_init(in, 2, MPI_INT, other, 0, comm, &requests[1]));
  OK(MPI_Type_free(&type));
  OK(MPI_Comm_free(&comm));
  for (out[2] = 1; out[2] < 4; ++out[2]) {
    churn();
    OK(MPI_Startall(2, requests));
    do OK(MPI_Request_get_status(requests[1], &flag, &status));
    while (!flag);
    EXPECT(count_in(&status, MPI_INT) == 2);
    OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    EXPECT(in[1] == out[2]);
  }
  OK(MPI_Start(&requests[1]));
  OK(MPI_Cancel(&requests[1]));
  OK(MPI_Wait(&requests[1], &status));
  OK(MPI_Test_cancelled(&status, &flag));
  EXPECT(flag);
  OK(MPI_Request_free(&requests[0]));
  OK(MPI_Request_free(&requests[1]));
}

static void freed_requests_still_deliver(void) {
  int in[9][3] = {{0}};
  int* data = calloc(large, sizeof(int));
  MPI_Request request;
  for (int tag = 0; tag < 9; ++tag) {
    MPI_Datatype type = every_other_int(2);
    OK(MPI_Irecv(in[tag], 1, type, other, tag, WORLD, &request));
    OK(MPI_Request_free(&(MPI_Request){request}));
    FAILS(MPI_ERR_REQUEST, MPI_Request_free(&request));
    OK(MPI_Type_free(&type));
    churn();
    let_others_run();
    if (tag % 3 == 2) send_tag(tag - 2, 2), send_tag(tag - 1, 2), send_tag(tag, 2);
  }
  data[large - 1] = 42;
  OK(MPI_Isend(data, large, MPI_INT, other, 9, WORLD, &request));
  OK(MPI_Request_free(&request));
  data[large - 1] = 0; /* as a rank may after MPI_Finalize, with the receive still to come */
  let_others_run();
  OK(MPI_Recv(data, large, MPI_INT, other, 9, WORLD, MPI_STATUS_IGNORE));
  EXPECT(data[large - 1] == 42);
  for (int tag = 0; tag < 9; ++tag) HOLDS(in[tag], tag, 0, tag);
  free(data);
}

static void buffered_sends_need_room(void) {
  char room[sizeof(int) + MPI_BSEND_OVERHEAD];
  int values[2] = {7, 8}, size;
  void* detached;
  MPI_Request request;
  FAILS(MPI_ERR_BUFFER, MPI_Bsend(values, 1, MPI_INT, other, 0, WORLD));
  OK(MPI_Bsend_init(values, 2, MPI_INT, other, 0, WORLD, &request));
  OK(MPI_Buffer_attach(room, sizeof room));
  FAILS(MPI_ERR_BUFFER, MPI_Buffer_attach(room, sizeof room));
  FAILS(MPI_ERR_BUFFER, MPI_Start(&request));
  OK(MPI_Request_free(&request));
  OK(MPI_Bsend(values, 1, MPI_INT, other, 0, WORLD));
  OK(MPI_Recv(values + 1, 1, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE));
  OK(MPI_Buffer_detach(&detached, &size));
  EXPECT(values[1] == 7 && detached == room && size == sizeof room);
}

static void a_matched_probe_reserves_its_message(void) {
  int values[2], flag = 0;
  MPI_Message first, second;
  MPI_Request request;
  MPI_Status status;
  send_tag(1, 1), send_tag(2, 1);
  OK(MPI_Mprobe(other, MPI_ANY_TAG, WORLD, &first, &status));
  while (!flag) OK(MPI_Improbe(other, MPI_ANY_TAG, WORLD, &flag, &second, &status));
  OK(MPI_Mrecv(&values[0], 1, MPI_INT, &second, &status));
  OK(MPI_Imrecv(&values[1], 1, MPI_INT, &first, &request));
  OK(MPI_Wait(&request, &status));
  HOLDS(values, 2, 1);
  FAILS(MPI_ERR_REQUEST, MPI_Mrecv(values, 1, MPI_INT, &first, &status));
  OK(MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &first, &status));
  EXPECT(first == MPI_MESSAGE_NO_PROC);
  OK(MPI_Mrecv(values, 1, MPI_INT, &first, &status));
  EXPECT(first == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL);
}

static int on_query(void* log, MPI_Status* status) {
  strcat(log, "query ");
  return MPI_Status_set_elements(status, MPI_INT, 9);
}
static int on_free(void* log) { return strcat(log, "free ") == log ? MPI_ERR_IO : MPI_SUCCESS; }
static int on_cancel(void* log, int complete) { return strcat(log, complete ? "late " : "cancel ") != log; }

static void generalized_requests_call_back_in_order(void) {
  char log[64] = "";
  int flag;
  MPI_Request request, copy;
  MPI_Status status;
  OK(MPI_Grequest_start(on_query, on_free, on_cancel, log, &request));
  OK(MPI_Test(&request, &flag, &status));
  EXPECT(!flag);
  OK(MPI_Cancel(&request));
  OK(MPI_Grequest_complete(request));
  FAILS(MPI_ERR_IO, MPI_Wait(&request, &status));
  EXPECT(count_in(&status, MPI_INT) == 9 && request == MPI_REQUEST_NULL);
  OK(MPI_Grequest_start(on_query, on_free, on_cancel, log, &request));
  copy = request;
  OK(MPI_Request_free(&request));
  EXPECT(strcmp(log, "cancel query free ") == 0);
  FAILS(MPI_ERR_IO, MPI_Grequest_complete(copy));
  EXPECT(strcmp(log, "cancel query free free ") == 0);
}

int main(void) {
  begin(2);
  other = 1 - world_rank();
  a_wrapper_sees_only_the_calls_of_the_program();
  isendrecv_outlives_its_datatypes();
  bad_arguments_start_nothing();
  truncation_is_reported_where_it_happened();
  every_way_of_completing_finds_each_request_once();
  persistent_requests_outlive_their_handles();
  freed_requests_still_deliver();
  buffered_sends_need_room();
  a_matched_probe_reserves_its_message();
  generalized_requests_call_back_in_order();
  return MPI_Finalize();
}
