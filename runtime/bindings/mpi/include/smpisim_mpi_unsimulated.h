/* Part of mpi.h: the functions that are not simulated. A program that mentions them builds, and runs until it calls
 * one. This file has no guard, because the simulator reads it again to define them. */
#include "smpisim_mpi_types.h"

#ifndef SMPISIM_UNSIMULATED
#define SMPISIM_UNSIMULATED(name, parameters) SMPISIM_CALL(name, parameters)
#endif

/* Files */
SMPISIM_UNSIMULATED(MPI_File_open, (MPI_Comm comm, const char* filename, int amode, MPI_Info info, MPI_File* file));
SMPISIM_UNSIMULATED(MPI_File_close, (MPI_File * file));
SMPISIM_UNSIMULATED(MPI_File_delete, (const char* filename, MPI_Info info));
SMPISIM_UNSIMULATED(MPI_File_set_size, (MPI_File file, MPI_Offset size));
SMPISIM_UNSIMULATED(MPI_File_preallocate, (MPI_File file, MPI_Offset size));
SMPISIM_UNSIMULATED(MPI_File_get_size, (MPI_File file, MPI_Offset* size));
SMPISIM_UNSIMULATED(MPI_File_get_group, (MPI_File file, MPI_Group* group));
SMPISIM_UNSIMULATED(MPI_File_get_amode, (MPI_File file, int* amode));
SMPISIM_UNSIMULATED(MPI_File_set_info, (MPI_File file, MPI_Info info));
SMPISIM_UNSIMULATED(MPI_File_get_info, (MPI_File file, MPI_Info* info));
SMPISIM_UNSIMULATED(MPI_File_set_view, (MPI_File file, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
                                        const char* datarep, MPI_Info info));
SMPISIM_UNSIMULATED(MPI_File_get_view,
                    (MPI_File file, MPI_Offset* disp, MPI_Datatype* etype, MPI_Datatype* filetype, char* datarep));
SMPISIM_UNSIMULATED(MPI_File_read, (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_all,
                    (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_shared,
                    (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_ordered,
                    (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_all,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_shared,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_ordered,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_iread, (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iread_all,
                    (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iread_shared,
                    (MPI_File file, void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iwrite,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iwrite_all,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iwrite_shared,
                    (MPI_File file, const void* buf, int count, MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_read_at, (MPI_File file, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
                                       MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_at_all, (MPI_File file, MPI_Offset offset, void* buf, int count,
                                           MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_at, (MPI_File file, MPI_Offset offset, const void* buf, int count,
                                        MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_at_all, (MPI_File file, MPI_Offset offset, const void* buf, int count,
                                            MPI_Datatype datatype, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_iread_at, (MPI_File file, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
                                        MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iread_at_all, (MPI_File file, MPI_Offset offset, void* buf, int count,
                                            MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iwrite_at, (MPI_File file, MPI_Offset offset, const void* buf, int count,
                                         MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_iwrite_at_all, (MPI_File file, MPI_Offset offset, const void* buf, int count,
                                             MPI_Datatype datatype, MPI_Request* request));
SMPISIM_UNSIMULATED(MPI_File_read_all_begin, (MPI_File file, void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_read_ordered_begin, (MPI_File file, void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_write_all_begin, (MPI_File file, const void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_write_ordered_begin, (MPI_File file, const void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_read_at_all_begin,
                    (MPI_File file, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_write_at_all_begin,
                    (MPI_File file, MPI_Offset offset, const void* buf, int count, MPI_Datatype datatype));
SMPISIM_UNSIMULATED(MPI_File_read_all_end, (MPI_File file, void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_at_all_end, (MPI_File file, void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_read_ordered_end, (MPI_File file, void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_all_end, (MPI_File file, const void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_at_all_end, (MPI_File file, const void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_write_ordered_end, (MPI_File file, const void* buf, MPI_Status* status));
SMPISIM_UNSIMULATED(MPI_File_seek, (MPI_File file, MPI_Offset offset, int whence));
SMPISIM_UNSIMULATED(MPI_File_seek_shared, (MPI_File file, MPI_Offset offset, int whence));
SMPISIM_UNSIMULATED(MPI_File_get_position, (MPI_File file, MPI_Offset* offset));
SMPISIM_UNSIMULATED(MPI_File_get_position_shared, (MPI_File file, MPI_Offset* offset));
SMPISIM_UNSIMULATED(MPI_File_get_byte_offset, (MPI_File file, MPI_Offset offset, MPI_Offset* disp));
SMPISIM_UNSIMULATED(MPI_File_get_type_extent, (MPI_File file, MPI_Datatype datatype, MPI_Aint* extent));
SMPISIM_UNSIMULATED(MPI_File_set_atomicity, (MPI_File file, int flag));
SMPISIM_UNSIMULATED(MPI_File_get_atomicity, (MPI_File file, int* flag));
SMPISIM_UNSIMULATED(MPI_File_sync, (MPI_File file));
SMPISIM_UNSIMULATED(MPI_Register_datarep, (const char* datarep, MPI_Datarep_conversion_function* read_fn,
                                           MPI_Datarep_conversion_function* write_fn,
                                           MPI_Datarep_extent_function* extent_fn, void* extra_state));

/* Dynamic processes */
SMPISIM_UNSIMULATED(MPI_Comm_spawn, (const char* command, char* argv[], int maxprocs, MPI_Info info, int root,
                                     MPI_Comm comm, MPI_Comm* intercomm, int* errcodes));
SMPISIM_UNSIMULATED(MPI_Comm_spawn_multiple,
                    (int count, char* commands[], char** argvs[], const int maxprocs[], const MPI_Info infos[],
                     int root, MPI_Comm comm, MPI_Comm* intercomm, int* errcodes));
SMPISIM_UNSIMULATED(MPI_Comm_accept,
                    (const char* port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* newcomm));
SMPISIM_UNSIMULATED(MPI_Comm_connect,
                    (const char* port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* newcomm));
SMPISIM_UNSIMULATED(MPI_Comm_join, (int fd, MPI_Comm* intercomm));
SMPISIM_UNSIMULATED(MPI_Open_port, (MPI_Info info, char* port_name));
SMPISIM_UNSIMULATED(MPI_Close_port, (const char* port_name));
SMPISIM_UNSIMULATED(MPI_Publish_name, (const char* service_name, MPI_Info info, const char* port_name));
SMPISIM_UNSIMULATED(MPI_Unpublish_name, (const char* service_name, MPI_Info info, const char* port_name));
SMPISIM_UNSIMULATED(MPI_Lookup_name, (const char* service_name, MPI_Info info, char* port_name));

/* Fortran 90 kinds */
SMPISIM_UNSIMULATED(MPI_Type_create_f90_integer, (int range, MPI_Datatype* newtype));
SMPISIM_UNSIMULATED(MPI_Type_create_f90_real, (int precision, int range, MPI_Datatype* newtype));
SMPISIM_UNSIMULATED(MPI_Type_create_f90_complex, (int precision, int range, MPI_Datatype* newtype));

/* The tool interface */
SMPISIM_UNSIMULATED(MPI_T_init_thread, (int required, int* provided));
SMPISIM_UNSIMULATED(MPI_T_finalize, (void));
SMPISIM_UNSIMULATED(MPI_T_enum_get_info, (MPI_T_enum enumtype, int* num, char* name, int* name_len));
SMPISIM_UNSIMULATED(MPI_T_enum_get_item, (MPI_T_enum enumtype, int index, int* value, char* name, int* name_len));
SMPISIM_UNSIMULATED(MPI_T_cvar_get_num, (int* num));
SMPISIM_UNSIMULATED(MPI_T_pvar_get_num, (int* num));
SMPISIM_UNSIMULATED(MPI_T_category_get_num, (int* num));
SMPISIM_UNSIMULATED(MPI_T_cvar_get_index, (const char* name, int* index));
SMPISIM_UNSIMULATED(MPI_T_category_get_index, (const char* name, int* index));
SMPISIM_UNSIMULATED(MPI_T_cvar_get_info, (int index, char* name, int* name_len, int* verbosity, MPI_Datatype* datatype,
                                          MPI_T_enum* enumtype, char* desc, int* desc_len, int* bind, int* scope));
SMPISIM_UNSIMULATED(MPI_T_cvar_handle_alloc, (int index, void* object, MPI_T_cvar_handle* handle, int* count));
SMPISIM_UNSIMULATED(MPI_T_cvar_handle_free, (MPI_T_cvar_handle * handle));
SMPISIM_UNSIMULATED(MPI_T_cvar_read, (MPI_T_cvar_handle handle, void* buf));
SMPISIM_UNSIMULATED(MPI_T_cvar_write, (MPI_T_cvar_handle handle, const void* buf));
SMPISIM_UNSIMULATED(MPI_T_pvar_get_index, (const char* name, int var_class, int* index));
SMPISIM_UNSIMULATED(MPI_T_pvar_get_info, (int index, char* name, int* name_len, int* verbosity, int* var_class,
                                          MPI_Datatype* datatype, MPI_T_enum* enumtype, char* desc, int* desc_len,
                                          int* bind, int* readonly, int* continuous, int* atomic));
SMPISIM_UNSIMULATED(MPI_T_pvar_session_create, (MPI_T_pvar_session * session));
SMPISIM_UNSIMULATED(MPI_T_pvar_session_free, (MPI_T_pvar_session * session));
SMPISIM_UNSIMULATED(MPI_T_pvar_handle_alloc,
                    (MPI_T_pvar_session session, int index, void* object, MPI_T_pvar_handle* handle, int* count));
SMPISIM_UNSIMULATED(MPI_T_pvar_handle_free, (MPI_T_pvar_session session, MPI_T_pvar_handle* handle));
SMPISIM_UNSIMULATED(MPI_T_pvar_start, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
SMPISIM_UNSIMULATED(MPI_T_pvar_stop, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
SMPISIM_UNSIMULATED(MPI_T_pvar_reset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
SMPISIM_UNSIMULATED(MPI_T_pvar_read, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf));
SMPISIM_UNSIMULATED(MPI_T_pvar_readreset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buf));
SMPISIM_UNSIMULATED(MPI_T_pvar_write, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void* buf));
SMPISIM_UNSIMULATED(MPI_T_category_get_info, (int index, char* name, int* name_len, char* desc, int* desc_len,
                                              int* num_cvars, int* num_pvars, int* num_categories));
SMPISIM_UNSIMULATED(MPI_T_category_get_cvars, (int index, int len, int indices[]));
SMPISIM_UNSIMULATED(MPI_T_category_get_pvars, (int index, int len, int indices[]));
SMPISIM_UNSIMULATED(MPI_T_category_get_categories, (int index, int len, int indices[]));
SMPISIM_UNSIMULATED(MPI_T_category_changed, (int* stamp));
