/* Handles, attributes, names, info objects and error handling, on two ranks. */
#include <limits.h>

#include "tests/bindings/checks.h"

static MPI_Comm initialised_statically = MPI_COMM_WORLD;

static void stale_and_foreign_handles_are_errors(void) {
  int size = 0;
  MPI_Datatype type = every_other_int(2);
  MPI_Datatype stale = type;
  OK(MPI_Type_free(&type));
  EXPECT(type == MPI_DATATYPE_NULL);
  type = every_other_int(3);
  FAILS(MPI_ERR_TYPE, MPI_Type_size(stale, &size));
  FAILS(MPI_ERR_TYPE, MPI_Type_free(&stale));
  FAILS(MPI_ERR_COMM, MPI_Comm_size((MPI_Comm)type, &size));
  FAILS(MPI_ERR_COMM, MPI_Comm_size((MPI_Comm)MPI_INT, &size));
  FAILS(MPI_ERR_COMM, MPI_Comm_size((MPI_Comm)&size, &size));
  FAILS(MPI_ERR_COMM, MPI_Comm_size(MPI_COMM_NULL, &size));
  FAILS(MPI_ERR_COMM, MPI_Comm_free(&initialised_statically));
  FAILS(MPI_ERR_ARG, MPI_Comm_size(initialised_statically, NULL));

  MPI_Datatype of_rank_0 = type;
  OK(MPI_Bcast(&of_rank_0, sizeof(MPI_Datatype), MPI_BYTE, 0, WORLD));
  FAILS(world_rank() == 0 ? MPI_SUCCESS : MPI_ERR_TYPE, MPI_Type_size(of_rank_0, &size));

  EXPECT(MPI_Type_f2c(MPI_Type_c2f(type)) == type);
  EXPECT(MPI_Type_f2c(MPI_Type_c2f(MPI_INT)) == MPI_INT);
  EXPECT(MPI_Comm_f2c(MPI_Comm_c2f(MPI_COMM_NULL)) == MPI_COMM_NULL);
  FAILS(MPI_ERR_TYPE, MPI_Type_size(MPI_Type_f2c(INT_MAX), &size));
  OK(MPI_Type_free(&type));
}

static int deleted[8];
static int deletions;

static int note_deletion(MPI_Comm comm, int keyval, void* value, void* refuses) {
  (void)comm, (void)keyval;
  if (refuses != NULL && *(int*)refuses) return MPI_ERR_NAME;
  deleted[deletions++] = *(int*)value;
  return MPI_SUCCESS;
}

static int copy_next(MPI_Comm comm, int keyval, void* refuses, void* in, void* out, int* flag) {
  (void)comm, (void)keyval;
  *(int**)out = (int*)in + 1;
  *flag = 1;
  return *(int*)refuses ? MPI_ERR_PORT : MPI_SUCCESS;
}

static int attribute(MPI_Comm comm, int keyval) {
  int* value = NULL;
  int flag = 0;
  OK(MPI_Comm_get_attr(comm, keyval, &value, &flag));
  return flag ? *value : -1;
}

static void attributes_are_copied_and_deleted(void) {
  int values[] = {10, 11, 20, 30}, refuses = 0, copied, dropped;
  MPI_Comm first, second, third;
  OK(MPI_Comm_create_keyval(copy_next, note_deletion, &copied, &refuses));
  OK(MPI_Keyval_create(MPI_NULL_COPY_FN, note_deletion, &dropped, NULL));
  OK(MPI_Comm_dup(WORLD, &first));
  OK(MPI_Comm_set_attr(first, copied, &values[0]));
  OK(MPI_Attr_put(first, dropped, &values[2]));
  OK(MPI_Attr_put(first, dropped, &values[3]));
  OK(MPI_Comm_dup(first, &second));
  EXPECT(attribute(second, copied) == 11 && attribute(second, dropped) == -1 && attribute(first, dropped) == 30);
  FAILS(MPI_ERR_KEYVAL, MPI_Type_set_attr(MPI_INT, copied, values));

  refuses = 1;
  FAILS(MPI_ERR_PORT, MPI_Comm_dup(first, &third));
  EXPECT(third == MPI_COMM_NULL);
  FAILS(MPI_ERR_NAME, MPI_Comm_free(&second));
  EXPECT(attribute(second, copied) == 11);
  refuses = 0;

  OK(MPI_Comm_free_keyval(&(int){copied}));
  OK(MPI_Comm_free_keyval(&copied)); /* once more is harmless while attributes use it */
  OK(MPI_Keyval_free(&dropped));
  EXPECT(copied == MPI_KEYVAL_INVALID);
  churn();
  OK(MPI_Comm_free(&second));
  OK(MPI_Comm_free(&first));
  EXPECT(deletions == 4);
  HOLDS(deleted, 20, 11, 30, 10);

  EXPECT(attribute(WORLD, MPI_TAG_UB) == INT_MAX && attribute(WORLD, MPI_UNIVERSE_SIZE) == 2);
  FAILS(MPI_ERR_KEYVAL, MPI_Comm_set_attr(WORLD, MPI_TAG_UB, values));
}

static void each_rank_has_its_own_predefined_objects(void) {
  char name[MPI_MAX_OBJECT_NAME];
  int length, keyval, flag;
  void* value;
  MPI_Datatype copy;
  OK(MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &keyval, NULL));
  if (world_rank() == 0) {
    OK(MPI_Comm_set_name(WORLD, " all  "));
    OK(MPI_Type_set_attr(MPI_INT, keyval, name));
  }
  let_others_run();
  OK(MPI_Comm_get_name(WORLD, name, &length));
  EXPECT(strcmp(name, world_rank() == 0 ? " all" : "MPI_COMM_WORLD") == 0 && length == (int)strlen(name));
  OK(MPI_Type_dup(MPI_INT, &copy));
  OK(MPI_Type_get_attr(copy, keyval, &value, &flag));
  EXPECT(world_rank() == 0 ? flag && value == name : !flag);
  OK(MPI_Type_get_name(copy, name, &length));
  EXPECT(length == 0);
}

static void info_keeps_its_keys_in_order(void) {
  char text[MPI_MAX_INFO_KEY + 2];
  int count, flag;
  MPI_Info info, copy;
  OK(MPI_Info_create(&info));
  OK(MPI_Info_set(info, "b", "old"));
  OK(MPI_Info_set(info, "a", "x"));
  OK(MPI_Info_set(info, "b", "longer"));
  OK(MPI_Info_dup(info, &copy));
  OK(MPI_Info_delete(info, "b"));
  FAILS(MPI_ERR_INFO_NOKEY, MPI_Info_delete(info, "b"));
  OK(MPI_Info_get_nkeys(copy, &count));
  OK(MPI_Info_get_nthkey(copy, 1, text));
  EXPECT(count == 2 && strcmp(text, "a") == 0);
  FAILS(MPI_ERR_ARG, MPI_Info_get_nthkey(copy, 2, text));
  OK(MPI_Info_get(copy, "b", 4, text, &flag));
  OK(MPI_Info_get_valuelen(copy, "b", &count, &flag));
  EXPECT(flag && count == 6 && strcmp(text, "long") == 0);
  memset(text, 'k', sizeof text - 1);
  text[sizeof text - 1] = '\0';
  FAILS(MPI_ERR_INFO_KEY, MPI_Info_set(info, text, "x"));
  OK(MPI_Info_get(MPI_INFO_ENV, "maxprocs", 8, text, &flag));
  EXPECT(flag && strcmp(text, "2") == 0);
  OK(MPI_Info_free(&info));
  OK(MPI_Info_free(&copy));
}

static MPI_Comm handled_comm;
static int handled_code;

static void note_error(MPI_Comm* comm, int* code, ...) {
  handled_comm = *comm;
  handled_code = *code;
}

static void errors_go_to_the_handler_of_their_object(void) {
  int data[2] = {0, 0};
  MPI_Comm parent, child;
  MPI_Errhandler handler, found;
  MPI_Request request;
  OK(MPI_Comm_create_errhandler(note_error, &handler));
  OK(MPI_Comm_dup(WORLD, &parent));
  OK(MPI_Comm_set_errhandler(parent, handler));
  OK(MPI_Comm_split(parent, world_rank(), 0, &child));
  OK(MPI_Comm_get_errhandler(child, &found));
  EXPECT(found == handler);
  FAILS(MPI_ERR_ARG, MPI_File_set_errhandler(MPI_FILE_NULL, handler));
  OK(MPI_Errhandler_free(&found));
  OK(MPI_Errhandler_free(&handler));
  OK(MPI_Comm_free(&parent));
  churn();

  FAILS(MPI_ERR_RANK, MPI_Send(data, 1, MPI_INT, 1, 0, child));
  EXPECT(handled_comm == child && handled_code == MPI_ERR_RANK);
  OK(MPI_Comm_call_errhandler(child, MPI_ERR_IO));
  EXPECT(handled_code == MPI_ERR_IO);

  /* The handler of a request is that of its communicator, even a freed one, and it is told the error itself. */
  OK(MPI_Irecv(data, 0, MPI_INT, 0, 0, child, &request));
  OK(MPI_Send(data + 1, 1, MPI_INT, 0, 0, child));
  OK(MPI_Comm_free(&child));
  FAILS(MPI_ERR_IN_STATUS, MPI_Waitall(1, &request, MPI_STATUSES_IGNORE));
  EXPECT(handled_code == MPI_ERR_TRUNCATE);
}

static void every_error_has_a_class_and_a_text(void) {
  char text[MPI_MAX_ERROR_STRING];
  int length, error_class, code, found;
#define NAMES(code) (OK(MPI_Error_string(code, text, &length)), EXPECT(strstr(text, #code ": ") == text))
  NAMES(MPI_SUCCESS), NAMES(MPI_ERR_TRUNCATE), NAMES(MPI_ERR_KEYVAL), NAMES(MPI_ERR_RMA_SYNC), NAMES(MPI_ERR_WIN);
  FAILS(MPI_ERR_ARG, MPI_Error_class(MPI_ERR_LASTCODE + 1, &found));
  OK(MPI_Add_error_class(&error_class));
  OK(MPI_Add_error_code(error_class, &code));
  OK(MPI_Add_error_string(code, "mine"));
  FAILS(MPI_ERR_ARG, MPI_Add_error_string(MPI_ERR_IO, "not mine"));
  OK(MPI_Error_class(code, &found));
  OK(MPI_Error_string(code, text, &length));
  EXPECT(found == error_class && code != error_class && length == 4 && strcmp(text, "mine") == 0);
  EXPECT(error_class == MPI_ERR_LASTCODE + 1 && attribute(WORLD, MPI_LASTUSEDCODE) == error_class);
}

static int communicate_at_the_end(MPI_Comm comm, int keyval, void* value, void* state) {
  (void)comm, (void)keyval, (void)state;
  return MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INT, MPI_SUM, WORLD);
}

int main(void) {
  int flag = 1, ranks = 1, keyval;
  MPI_Initialized(&flag);
  if (flag) return 1;
  begin(2);
  stale_and_foreign_handles_are_errors();
  attributes_are_copied_and_deleted();
  each_rank_has_its_own_predefined_objects();
  info_keeps_its_keys_in_order();
  errors_go_to_the_handler_of_their_object();
  every_error_has_a_class_and_a_text();
  OK(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, communicate_at_the_end, &keyval, NULL));
  OK(MPI_Comm_set_attr(MPI_COMM_SELF, keyval, &ranks));
  MPI_Finalize();
  MPI_Finalized(&flag);
  return flag && ranks == 2 ? 0 : 1;
}
