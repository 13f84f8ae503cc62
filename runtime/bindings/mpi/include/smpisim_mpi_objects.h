/* Part of mpi.h: the functions that make and describe MPI's objects, and those about the process. */
#ifndef SMPISIM_MPI_OBJECTS_H
#define SMPISIM_MPI_OBJECTS_H

#include "smpisim_mpi_types.h"

/* Environment */
SMPISIM_CALL(MPI_Init, (int* argc, char*** argv));
SMPISIM_CALL(MPI_Init_thread, (int* argc, char*** argv, int required, int* provided));
SMPISIM_CALL(MPI_Finalize, (void));
SMPISIM_CALL(MPI_Abort, (MPI_Comm comm, int code));
SMPISIM_CALL(MPI_Initialized, (int* flag));
SMPISIM_CALL(MPI_Finalized, (int* flag));
SMPISIM_CALL(MPI_Is_thread_main, (int* flag));
SMPISIM_CALL(MPI_Query_thread, (int* provided));
SMPISIM_CALL(MPI_Get_version, (int* version, int* subversion));
SMPISIM_CALL(MPI_Get_library_version, (char* version, int* length));
SMPISIM_CALL(MPI_Get_processor_name, (char* name, int* length));
SMPISIM_RETURNS(double, MPI_Wtime, (void));
SMPISIM_RETURNS(double, MPI_Wtick, (void));
SMPISIM_CALL(MPI_Alloc_mem, (MPI_Aint size, MPI_Info info, void* baseptr));
SMPISIM_CALL(MPI_Free_mem, (void* base));
SMPISIM_CALL(MPI_Pcontrol, (int level, ...));

/* Communicators */
SMPISIM_CALL(MPI_Comm_rank, (MPI_Comm comm, int* rank));
SMPISIM_CALL(MPI_Comm_size, (MPI_Comm comm, int* size));
SMPISIM_CALL(MPI_Comm_remote_size, (MPI_Comm comm, int* size));
SMPISIM_CALL(MPI_Comm_group, (MPI_Comm comm, MPI_Group* group));
SMPISIM_CALL(MPI_Comm_remote_group, (MPI_Comm comm, MPI_Group* group));
SMPISIM_CALL(MPI_Comm_test_inter, (MPI_Comm comm, int* flag));
SMPISIM_CALL(MPI_Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int* result));
SMPISIM_CALL(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_idup, (MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request));
SMPISIM_CALL(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_split_type, (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Comm_free, (MPI_Comm * comm));
SMPISIM_CALL(MPI_Comm_disconnect, (MPI_Comm * comm));
SMPISIM_CALL(MPI_Comm_get_parent, (MPI_Comm * parent));
SMPISIM_CALL(MPI_Intercomm_create, (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader,
                                    int tag, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Intercomm_merge, (MPI_Comm comm, int high, MPI_Comm* newcomm));

/* Groups */
SMPISIM_CALL(MPI_Group_size, (MPI_Group group, int* size));
SMPISIM_CALL(MPI_Group_rank, (MPI_Group group, int* rank));
SMPISIM_CALL(MPI_Group_translate_ranks, (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
SMPISIM_CALL(MPI_Group_compare, (MPI_Group group1, MPI_Group group2, int* result));
SMPISIM_CALL(MPI_Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup));
SMPISIM_CALL(MPI_Group_free, (MPI_Group * group));

/* Topologies */
SMPISIM_CALL(MPI_Topo_test, (MPI_Comm comm, int* status));
SMPISIM_CALL(MPI_Dims_create, (int nnodes, int ndims, int dims[]));
SMPISIM_CALL(MPI_Cart_create,
             (MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Cart_map, (MPI_Comm comm, int ndims, const int dims[], const int periods[], int* newrank));
SMPISIM_CALL(MPI_Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Cartdim_get, (MPI_Comm comm, int* ndims));
SMPISIM_CALL(MPI_Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
SMPISIM_CALL(MPI_Cart_rank, (MPI_Comm comm, const int coords[], int* rank));
SMPISIM_CALL(MPI_Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
SMPISIM_CALL(MPI_Cart_shift, (MPI_Comm comm, int direction, int disp, int* source, int* dest));
SMPISIM_CALL(MPI_Graph_create,
             (MPI_Comm comm, int nnodes, const int index[], const int edges[], int reorder, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Graph_map, (MPI_Comm comm, int nnodes, const int index[], const int edges[], int* newrank));
SMPISIM_CALL(MPI_Graphdims_get, (MPI_Comm comm, int* nnodes, int* nedges));
SMPISIM_CALL(MPI_Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]));
SMPISIM_CALL(MPI_Graph_neighbors_count, (MPI_Comm comm, int rank, int* count));
SMPISIM_CALL(MPI_Graph_neighbors, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]));
SMPISIM_CALL(MPI_Dist_graph_create,
             (MPI_Comm comm, int n, const int sources[], const int degrees[], const int destinations[],
              const int* weights, MPI_Info info, int reorder, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Dist_graph_create_adjacent,
             (MPI_Comm comm, int indegree, const int sources[], const int* sourceweights, int outdegree,
              const int destinations[], const int* destweights, MPI_Info info, int reorder, MPI_Comm* newcomm));
SMPISIM_CALL(MPI_Dist_graph_neighbors_count, (MPI_Comm comm, int* indegree, int* outdegree, int* weighted));
SMPISIM_CALL(MPI_Dist_graph_neighbors, (MPI_Comm comm, int maxindegree, int sources[], int* sourceweights,
                                        int maxoutdegree, int destinations[], int* destweights));

/* Datatypes */
SMPISIM_CALL(MPI_Type_contiguous, (int count, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_vector, (int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_hvector,
             (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_indexed, (int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
                                MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_hindexed, (int count, const int blocklengths[], const MPI_Aint displacements[],
                                        MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_indexed_block,
             (int count, int blocklength, const int displacements[], MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_hindexed_block,
             (int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_struct, (int count, const int blocklengths[], const MPI_Aint displacements[],
                                      const MPI_Datatype types[], MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_subarray, (int ndims, const int sizes[], const int subsizes[], const int starts[],
                                        int order, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_darray,
             (int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
              const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_create_resized, (MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_dup, (MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_commit, (MPI_Datatype * datatype));
SMPISIM_CALL(MPI_Type_free, (MPI_Datatype * datatype));
SMPISIM_CALL(MPI_Type_size, (MPI_Datatype datatype, int* size));
SMPISIM_CALL(MPI_Type_size_x, (MPI_Datatype datatype, MPI_Count* size));
SMPISIM_CALL(MPI_Type_get_extent, (MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent));
SMPISIM_CALL(MPI_Type_get_true_extent, (MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent));
SMPISIM_CALL(MPI_Type_get_extent_x, (MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent));
SMPISIM_CALL(MPI_Type_get_true_extent_x, (MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent));
SMPISIM_CALL(MPI_Type_get_envelope,
             (MPI_Datatype datatype, int* num_integers, int* num_addresses, int* num_datatypes, int* combiner));
SMPISIM_CALL(MPI_Type_get_contents, (MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
                                     int integers[], MPI_Aint addresses[], MPI_Datatype datatypes[]));
SMPISIM_CALL(MPI_Type_match_size, (int typeclass, int size, MPI_Datatype* datatype));
SMPISIM_CALL(MPI_Get_address, (const void* location, MPI_Aint* address));
SMPISIM_RETURNS(MPI_Aint, MPI_Aint_add, (MPI_Aint base, MPI_Aint disp));
SMPISIM_RETURNS(MPI_Aint, MPI_Aint_diff, (MPI_Aint addr1, MPI_Aint addr2));

/* Packing */
SMPISIM_CALL(MPI_Pack, (const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize, int* position,
                        MPI_Comm comm));
SMPISIM_CALL(MPI_Unpack, (const void* inbuf, int insize, int* position, void* outbuf, int outcount,
                          MPI_Datatype datatype, MPI_Comm comm));
SMPISIM_CALL(MPI_Pack_size, (int incount, MPI_Datatype datatype, MPI_Comm comm, int* size));
SMPISIM_CALL(MPI_Pack_external, (const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
                                 void* outbuf, MPI_Aint outsize, MPI_Aint* position));
SMPISIM_CALL(MPI_Unpack_external, (const char* datarep, const void* inbuf, MPI_Aint insize, MPI_Aint* position,
                                   void* outbuf, int outcount, MPI_Datatype datatype));
SMPISIM_CALL(MPI_Pack_external_size, (const char* datarep, int incount, MPI_Datatype datatype, MPI_Aint* size));

/* Statuses */
SMPISIM_CALL(MPI_Get_count, (const MPI_Status* status, MPI_Datatype datatype, int* count));
SMPISIM_CALL(MPI_Get_elements, (const MPI_Status* status, MPI_Datatype datatype, int* count));
SMPISIM_CALL(MPI_Get_elements_x, (const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count));
SMPISIM_CALL(MPI_Test_cancelled, (const MPI_Status* status, int* flag));
SMPISIM_CALL(MPI_Status_set_elements, (MPI_Status * status, MPI_Datatype datatype, int count));
SMPISIM_CALL(MPI_Status_set_elements_x, (MPI_Status * status, MPI_Datatype datatype, MPI_Count count));
SMPISIM_CALL(MPI_Status_set_cancelled, (MPI_Status * status, int flag));

/* Reduction operations */
SMPISIM_CALL(MPI_Op_create, (MPI_User_function * function, int commute, MPI_Op* op));
SMPISIM_CALL(MPI_Op_free, (MPI_Op * op));
SMPISIM_CALL(MPI_Op_commutative, (MPI_Op op, int* commute));
SMPISIM_CALL(MPI_Reduce_local, (const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype, MPI_Op op));

/* Attributes and names */
SMPISIM_CALL(MPI_Comm_create_keyval, (MPI_Comm_copy_attr_function * copy_fn, MPI_Comm_delete_attr_function* delete_fn,
                                      int* keyval, void* extra_state));
SMPISIM_CALL(MPI_Comm_free_keyval, (int* keyval));
SMPISIM_CALL(MPI_Comm_set_attr, (MPI_Comm comm, int keyval, void* value));
SMPISIM_CALL(MPI_Comm_get_attr, (MPI_Comm comm, int keyval, void* value, int* flag));
SMPISIM_CALL(MPI_Comm_delete_attr, (MPI_Comm comm, int keyval));
SMPISIM_CALL(MPI_Comm_set_name, (MPI_Comm comm, const char* name));
SMPISIM_CALL(MPI_Comm_get_name, (MPI_Comm comm, char* name, int* length));
SMPISIM_CALL(MPI_Type_create_keyval, (MPI_Type_copy_attr_function * copy_fn, MPI_Type_delete_attr_function* delete_fn,
                                      int* keyval, void* extra_state));
SMPISIM_CALL(MPI_Type_free_keyval, (int* keyval));
SMPISIM_CALL(MPI_Type_set_attr, (MPI_Datatype datatype, int keyval, void* value));
SMPISIM_CALL(MPI_Type_get_attr, (MPI_Datatype datatype, int keyval, void* value, int* flag));
SMPISIM_CALL(MPI_Type_delete_attr, (MPI_Datatype datatype, int keyval));
SMPISIM_CALL(MPI_Type_set_name, (MPI_Datatype datatype, const char* name));
SMPISIM_CALL(MPI_Type_get_name, (MPI_Datatype datatype, char* name, int* length));
SMPISIM_CALL(MPI_Win_create_keyval, (MPI_Win_copy_attr_function * copy_fn, MPI_Win_delete_attr_function* delete_fn,
                                     int* keyval, void* extra_state));
SMPISIM_CALL(MPI_Win_free_keyval, (int* keyval));
SMPISIM_CALL(MPI_Win_set_attr, (MPI_Win win, int keyval, void* value));
SMPISIM_CALL(MPI_Win_get_attr, (MPI_Win win, int keyval, void* value, int* flag));
SMPISIM_CALL(MPI_Win_delete_attr, (MPI_Win win, int keyval));
SMPISIM_CALL(MPI_Win_set_name, (MPI_Win win, const char* name));
SMPISIM_CALL(MPI_Win_get_name, (MPI_Win win, char* name, int* length));

/* Info */
SMPISIM_CALL(MPI_Info_create, (MPI_Info * info));
SMPISIM_CALL(MPI_Info_free, (MPI_Info * info));
SMPISIM_CALL(MPI_Info_dup, (MPI_Info info, MPI_Info* newinfo));
SMPISIM_CALL(MPI_Info_set, (MPI_Info info, const char* key, const char* value));
SMPISIM_CALL(MPI_Info_get, (MPI_Info info, const char* key, int valuelen, char* value, int* flag));
SMPISIM_CALL(MPI_Info_get_valuelen, (MPI_Info info, const char* key, int* valuelen, int* flag));
SMPISIM_CALL(MPI_Info_get_nkeys, (MPI_Info info, int* nkeys));
SMPISIM_CALL(MPI_Info_get_nthkey, (MPI_Info info, int n, char* key));
SMPISIM_CALL(MPI_Info_delete, (MPI_Info info, const char* key));
SMPISIM_CALL(MPI_Comm_set_info, (MPI_Comm comm, MPI_Info info));
SMPISIM_CALL(MPI_Comm_get_info, (MPI_Comm comm, MPI_Info* info));
SMPISIM_CALL(MPI_Win_set_info, (MPI_Win win, MPI_Info info));
SMPISIM_CALL(MPI_Win_get_info, (MPI_Win win, MPI_Info* info));

/* Errors */
SMPISIM_CALL(MPI_Comm_create_errhandler, (MPI_Comm_errhandler_function * function, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler));
SMPISIM_CALL(MPI_Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_Comm_call_errhandler, (MPI_Comm comm, int code));
SMPISIM_CALL(MPI_Win_create_errhandler, (MPI_Win_errhandler_function * function, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_Win_set_errhandler, (MPI_Win win, MPI_Errhandler errhandler));
SMPISIM_CALL(MPI_Win_get_errhandler, (MPI_Win win, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_Win_call_errhandler, (MPI_Win win, int code));
SMPISIM_CALL(MPI_File_create_errhandler, (MPI_File_errhandler_function * function, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_File_set_errhandler, (MPI_File file, MPI_Errhandler errhandler));
SMPISIM_CALL(MPI_File_get_errhandler, (MPI_File file, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_File_call_errhandler, (MPI_File file, int code));
SMPISIM_CALL(MPI_Errhandler_free, (MPI_Errhandler * errhandler));
SMPISIM_CALL(MPI_Error_class, (int code, int* errorclass));
SMPISIM_CALL(MPI_Error_string, (int code, char* string, int* length));
SMPISIM_CALL(MPI_Add_error_class, (int* errorclass));
SMPISIM_CALL(MPI_Add_error_code, (int errorclass, int* code));
SMPISIM_CALL(MPI_Add_error_string, (int code, const char* string));

/* Handles as integers */
SMPISIM_RETURNS(MPI_Fint, MPI_Comm_c2f, (MPI_Comm handle));
SMPISIM_RETURNS(MPI_Comm, MPI_Comm_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Errhandler_c2f, (MPI_Errhandler handle));
SMPISIM_RETURNS(MPI_Errhandler, MPI_Errhandler_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_File_c2f, (MPI_File handle));
SMPISIM_RETURNS(MPI_File, MPI_File_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Group_c2f, (MPI_Group handle));
SMPISIM_RETURNS(MPI_Group, MPI_Group_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Info_c2f, (MPI_Info handle));
SMPISIM_RETURNS(MPI_Info, MPI_Info_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Message_c2f, (MPI_Message handle));
SMPISIM_RETURNS(MPI_Message, MPI_Message_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Op_c2f, (MPI_Op handle));
SMPISIM_RETURNS(MPI_Op, MPI_Op_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Request_c2f, (MPI_Request handle));
SMPISIM_RETURNS(MPI_Request, MPI_Request_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Type_c2f, (MPI_Datatype handle));
SMPISIM_RETURNS(MPI_Datatype, MPI_Type_f2c, (MPI_Fint handle));
SMPISIM_RETURNS(MPI_Fint, MPI_Win_c2f, (MPI_Win handle));
SMPISIM_RETURNS(MPI_Win, MPI_Win_f2c, (MPI_Fint handle));
SMPISIM_CALL(MPI_Status_c2f, (const MPI_Status* status, MPI_Fint* f_status));
SMPISIM_CALL(MPI_Status_f2c, (const MPI_Fint* f_status, MPI_Status* status));

/* Deprecated or removed since MPI 1 */
SMPISIM_CALL(MPI_Address, (const void* location, MPI_Aint* address));
SMPISIM_CALL(MPI_Type_hvector,
             (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_hindexed, (int count, const int blocklengths[], const MPI_Aint displacements[],
                                 MPI_Datatype oldtype, MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_struct, (int count, const int blocklengths[], const MPI_Aint displacements[],
                               const MPI_Datatype types[], MPI_Datatype* newtype));
SMPISIM_CALL(MPI_Type_extent, (MPI_Datatype datatype, MPI_Aint* extent));
SMPISIM_CALL(MPI_Type_lb, (MPI_Datatype datatype, MPI_Aint* displacement));
SMPISIM_CALL(MPI_Type_ub, (MPI_Datatype datatype, MPI_Aint* displacement));
SMPISIM_CALL(MPI_Keyval_create,
             (MPI_Copy_function * copy_fn, MPI_Delete_function* delete_fn, int* keyval, void* extra_state));
SMPISIM_CALL(MPI_Keyval_free, (int* keyval));
SMPISIM_CALL(MPI_Attr_put, (MPI_Comm comm, int keyval, void* value));
SMPISIM_CALL(MPI_Attr_get, (MPI_Comm comm, int keyval, void* value, int* flag));
SMPISIM_CALL(MPI_Attr_delete, (MPI_Comm comm, int keyval));
SMPISIM_CALL(MPI_Errhandler_create, (MPI_Handler_function * function, MPI_Errhandler* errhandler));
SMPISIM_CALL(MPI_Errhandler_set, (MPI_Comm comm, MPI_Errhandler errhandler));
SMPISIM_CALL(MPI_Errhandler_get, (MPI_Comm comm, MPI_Errhandler* errhandler));

/* The predefined attribute callbacks, which have no profiling names. */
SMPISIM_EXTERN MPI_Comm_copy_attr_function MPI_COMM_NULL_COPY_FN, MPI_COMM_DUP_FN;
SMPISIM_EXTERN MPI_Comm_delete_attr_function MPI_COMM_NULL_DELETE_FN;
SMPISIM_EXTERN MPI_Type_copy_attr_function MPI_TYPE_NULL_COPY_FN, MPI_TYPE_DUP_FN;
SMPISIM_EXTERN MPI_Type_delete_attr_function MPI_TYPE_NULL_DELETE_FN;
SMPISIM_EXTERN MPI_Win_copy_attr_function MPI_WIN_NULL_COPY_FN, MPI_WIN_DUP_FN;
SMPISIM_EXTERN MPI_Win_delete_attr_function MPI_WIN_NULL_DELETE_FN;

#endif
