/* The types of mpi.h, and its predefined handles. A handle is a number dressed as a pointer, so that the compiler
 * tells one kind from another; null handles are 0, and predefined ones may initialise static variables. */
#ifndef SMPISIM_MPI_TYPES_H
#define SMPISIM_MPI_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "smpisim_mpi_constants.h"

typedef ptrdiff_t MPI_Aint;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wlong-long"
typedef long long MPI_Offset;
typedef long long MPI_Count;
#pragma GCC diagnostic pop
typedef int MPI_Fint;

typedef struct smpisim_comm* MPI_Comm;
typedef struct smpisim_datatype* MPI_Datatype;
typedef struct smpisim_errhandler* MPI_Errhandler;
typedef struct smpisim_file* MPI_File;
typedef struct smpisim_group* MPI_Group;
typedef struct smpisim_info* MPI_Info;
typedef struct smpisim_message* MPI_Message;
typedef struct smpisim_op* MPI_Op;
typedef struct smpisim_request* MPI_Request;
typedef struct smpisim_win* MPI_Win;
typedef struct smpisim_t_enum* MPI_T_enum;
typedef struct smpisim_t_cvar* MPI_T_cvar_handle;
typedef struct smpisim_t_pvar* MPI_T_pvar_handle;
typedef struct smpisim_t_session* MPI_T_pvar_session;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  int smpisim_cancelled;
  MPI_Count smpisim_bytes;
} MPI_Status;

typedef void MPI_User_function(void* in, void* inout, int* count, MPI_Datatype* datatype);
typedef int MPI_Comm_copy_attr_function(MPI_Comm, int keyval, void* extra_state, void* in, void* out, int* flag);
typedef int MPI_Type_copy_attr_function(MPI_Datatype, int keyval, void* extra_state, void* in, void* out, int* flag);
typedef int MPI_Win_copy_attr_function(MPI_Win, int keyval, void* extra_state, void* in, void* out, int* flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm, int keyval, void* value, void* extra_state);
typedef int MPI_Type_delete_attr_function(MPI_Datatype, int keyval, void* value, void* extra_state);
typedef int MPI_Win_delete_attr_function(MPI_Win, int keyval, void* value, void* extra_state);
typedef void MPI_Comm_errhandler_function(MPI_Comm*, int* code, ...);
typedef void MPI_File_errhandler_function(MPI_File*, int* code, ...);
typedef void MPI_Win_errhandler_function(MPI_Win*, int* code, ...);
typedef int MPI_Grequest_query_function(void* extra_state, MPI_Status* status);
typedef int MPI_Grequest_free_function(void* extra_state);
typedef int MPI_Grequest_cancel_function(void* extra_state, int complete);
typedef int MPI_Datarep_extent_function(MPI_Datatype, MPI_Aint* file_extent, void* extra_state);
typedef int MPI_Datarep_conversion_function(void* user, MPI_Datatype, int count, void* file, MPI_Offset, void* state);

/* Names from before MPI 2.2. */
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;
typedef MPI_Comm_errhandler_function MPI_Handler_function;
typedef MPI_Comm_errhandler_function MPI_Comm_errhandler_fn;
typedef MPI_File_errhandler_function MPI_File_errhandler_fn;
typedef MPI_Win_errhandler_function MPI_Win_errhandler_fn;

#ifdef __cplusplus
#define SMPISIM_EXTERN extern "C" __attribute__((__visibility__("default")))
#define SMPISIM_HANDLE(type, number) (reinterpret_cast<type>(number))
#define SMPISIM_NULL(type) (static_cast<type>(0))
#else
#define SMPISIM_EXTERN extern __attribute__((__visibility__("default")))
#define SMPISIM_HANDLE(type, number) ((type)(number))
#define SMPISIM_NULL(type) ((type)0)
#endif

/* Declares a function under its own name and its profiling name: MPI_Send and PMPI_Send. */
#define SMPISIM_RETURNS(type, name, parameters) \
  SMPISIM_EXTERN type name parameters;          \
  SMPISIM_EXTERN type P##name parameters
#define SMPISIM_CALL(name, parameters) SMPISIM_RETURNS(int, name, parameters)

#define MPI_BOTTOM SMPISIM_NULL(void*)
#define MPI_IN_PLACE SMPISIM_HANDLE(void*, 1)
#define MPI_STATUS_IGNORE SMPISIM_NULL(MPI_Status*)
#define MPI_STATUSES_IGNORE SMPISIM_NULL(MPI_Status*)
#define MPI_F_STATUS_IGNORE SMPISIM_NULL(MPI_Fint*)
#define MPI_F_STATUSES_IGNORE SMPISIM_NULL(MPI_Fint*)
#define MPI_ERRCODES_IGNORE SMPISIM_NULL(int*)
#define MPI_ARGV_NULL SMPISIM_NULL(char**)
#define MPI_ARGVS_NULL SMPISIM_NULL(char***)
#define MPI_UNWEIGHTED SMPISIM_HANDLE(int*, 4)
#define MPI_WEIGHTS_EMPTY SMPISIM_HANDLE(int*, 8)
#define MPI_CONVERSION_FN_NULL SMPISIM_NULL(MPI_Datarep_conversion_function*)

#define MPI_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_DUP_FN MPI_COMM_DUP_FN

#define MPI_COMM_NULL SMPISIM_NULL(MPI_Comm)
#define MPI_DATATYPE_NULL SMPISIM_NULL(MPI_Datatype)
#define MPI_ERRHANDLER_NULL SMPISIM_NULL(MPI_Errhandler)
#define MPI_FILE_NULL SMPISIM_NULL(MPI_File)
#define MPI_GROUP_NULL SMPISIM_NULL(MPI_Group)
#define MPI_INFO_NULL SMPISIM_NULL(MPI_Info)
#define MPI_MESSAGE_NULL SMPISIM_NULL(MPI_Message)
#define MPI_OP_NULL SMPISIM_NULL(MPI_Op)
#define MPI_REQUEST_NULL SMPISIM_NULL(MPI_Request)
#define MPI_WIN_NULL SMPISIM_NULL(MPI_Win)
#define MPI_T_ENUM_NULL SMPISIM_NULL(MPI_T_enum)
#define MPI_T_CVAR_HANDLE_NULL SMPISIM_NULL(MPI_T_cvar_handle)
#define MPI_T_PVAR_HANDLE_NULL SMPISIM_NULL(MPI_T_pvar_handle)
#define MPI_T_PVAR_SESSION_NULL SMPISIM_NULL(MPI_T_pvar_session)

#define MPI_COMM_WORLD SMPISIM_HANDLE(MPI_Comm, 0x101)
#define MPI_COMM_SELF SMPISIM_HANDLE(MPI_Comm, 0x102)
#define MPI_GROUP_EMPTY SMPISIM_HANDLE(MPI_Group, 0x110)
#define MPI_ERRORS_ARE_FATAL SMPISIM_HANDLE(MPI_Errhandler, 0x120)
#define MPI_ERRORS_RETURN SMPISIM_HANDLE(MPI_Errhandler, 0x121)
#define MPI_INFO_ENV SMPISIM_HANDLE(MPI_Info, 0x130)
#define MPI_MESSAGE_NO_PROC SMPISIM_HANDLE(MPI_Message, 0x140)
#define MPI_T_PVAR_ALL_HANDLES SMPISIM_HANDLE(MPI_T_pvar_handle, 0x150)

#define MPI_SUM SMPISIM_HANDLE(MPI_Op, 0x180)
#define MPI_PROD SMPISIM_HANDLE(MPI_Op, 0x181)
#define MPI_MIN SMPISIM_HANDLE(MPI_Op, 0x182)
#define MPI_MAX SMPISIM_HANDLE(MPI_Op, 0x183)
#define MPI_LAND SMPISIM_HANDLE(MPI_Op, 0x184)
#define MPI_LOR SMPISIM_HANDLE(MPI_Op, 0x185)
#define MPI_LXOR SMPISIM_HANDLE(MPI_Op, 0x186)
#define MPI_BAND SMPISIM_HANDLE(MPI_Op, 0x187)
#define MPI_BOR SMPISIM_HANDLE(MPI_Op, 0x188)
#define MPI_BXOR SMPISIM_HANDLE(MPI_Op, 0x189)
#define MPI_MINLOC SMPISIM_HANDLE(MPI_Op, 0x18a)
#define MPI_MAXLOC SMPISIM_HANDLE(MPI_Op, 0x18b)
#define MPI_REPLACE SMPISIM_HANDLE(MPI_Op, 0x18c)
#define MPI_NO_OP SMPISIM_HANDLE(MPI_Op, 0x18d)

#define MPI_CHAR SMPISIM_HANDLE(MPI_Datatype, 0x200)
#define MPI_SIGNED_CHAR SMPISIM_HANDLE(MPI_Datatype, 0x201)
#define MPI_UNSIGNED_CHAR SMPISIM_HANDLE(MPI_Datatype, 0x202)
#define MPI_BYTE SMPISIM_HANDLE(MPI_Datatype, 0x203)
#define MPI_WCHAR SMPISIM_HANDLE(MPI_Datatype, 0x204)
#define MPI_SHORT SMPISIM_HANDLE(MPI_Datatype, 0x205)
#define MPI_UNSIGNED_SHORT SMPISIM_HANDLE(MPI_Datatype, 0x206)
#define MPI_INT SMPISIM_HANDLE(MPI_Datatype, 0x207)
#define MPI_UNSIGNED SMPISIM_HANDLE(MPI_Datatype, 0x208)
#define MPI_LONG SMPISIM_HANDLE(MPI_Datatype, 0x209)
#define MPI_UNSIGNED_LONG SMPISIM_HANDLE(MPI_Datatype, 0x20a)
#define MPI_LONG_LONG_INT SMPISIM_HANDLE(MPI_Datatype, 0x20b)
#define MPI_UNSIGNED_LONG_LONG SMPISIM_HANDLE(MPI_Datatype, 0x20c)
#define MPI_FLOAT SMPISIM_HANDLE(MPI_Datatype, 0x20d)
#define MPI_DOUBLE SMPISIM_HANDLE(MPI_Datatype, 0x20e)
#define MPI_LONG_DOUBLE SMPISIM_HANDLE(MPI_Datatype, 0x20f)
#define MPI_PACKED SMPISIM_HANDLE(MPI_Datatype, 0x210)
#define MPI_LB SMPISIM_HANDLE(MPI_Datatype, 0x211)
#define MPI_UB SMPISIM_HANDLE(MPI_Datatype, 0x212)
#define MPI_INT8_T SMPISIM_HANDLE(MPI_Datatype, 0x213)
#define MPI_INT16_T SMPISIM_HANDLE(MPI_Datatype, 0x214)
#define MPI_INT32_T SMPISIM_HANDLE(MPI_Datatype, 0x215)
#define MPI_INT64_T SMPISIM_HANDLE(MPI_Datatype, 0x216)
#define MPI_UINT8_T SMPISIM_HANDLE(MPI_Datatype, 0x217)
#define MPI_UINT16_T SMPISIM_HANDLE(MPI_Datatype, 0x218)
#define MPI_UINT32_T SMPISIM_HANDLE(MPI_Datatype, 0x219)
#define MPI_UINT64_T SMPISIM_HANDLE(MPI_Datatype, 0x21a)
#define MPI_C_BOOL SMPISIM_HANDLE(MPI_Datatype, 0x21b)
#define MPI_C_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x21c)
#define MPI_C_DOUBLE_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x21d)
#define MPI_C_LONG_DOUBLE_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x21e)
#define MPI_AINT SMPISIM_HANDLE(MPI_Datatype, 0x21f)
#define MPI_OFFSET SMPISIM_HANDLE(MPI_Datatype, 0x220)
#define MPI_COUNT SMPISIM_HANDLE(MPI_Datatype, 0x221)
#define MPI_FLOAT_INT SMPISIM_HANDLE(MPI_Datatype, 0x222)
#define MPI_DOUBLE_INT SMPISIM_HANDLE(MPI_Datatype, 0x223)
#define MPI_LONG_INT SMPISIM_HANDLE(MPI_Datatype, 0x224)
#define MPI_2INT SMPISIM_HANDLE(MPI_Datatype, 0x225)
#define MPI_SHORT_INT SMPISIM_HANDLE(MPI_Datatype, 0x226)
#define MPI_LONG_DOUBLE_INT SMPISIM_HANDLE(MPI_Datatype, 0x227)
#define MPI_CXX_BOOL SMPISIM_HANDLE(MPI_Datatype, 0x228)
#define MPI_CXX_FLOAT_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x229)
#define MPI_CXX_DOUBLE_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x22a)
#define MPI_CXX_LONG_DOUBLE_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x22b)
#define MPI_CHARACTER SMPISIM_HANDLE(MPI_Datatype, 0x22c)
#define MPI_LOGICAL SMPISIM_HANDLE(MPI_Datatype, 0x22d)
#define MPI_INTEGER SMPISIM_HANDLE(MPI_Datatype, 0x22e)
#define MPI_REAL SMPISIM_HANDLE(MPI_Datatype, 0x22f)
#define MPI_DOUBLE_PRECISION SMPISIM_HANDLE(MPI_Datatype, 0x230)
#define MPI_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x231)
#define MPI_DOUBLE_COMPLEX SMPISIM_HANDLE(MPI_Datatype, 0x232)
#define MPI_2INTEGER SMPISIM_HANDLE(MPI_Datatype, 0x233)
#define MPI_2REAL SMPISIM_HANDLE(MPI_Datatype, 0x234)
#define MPI_2DOUBLE_PRECISION SMPISIM_HANDLE(MPI_Datatype, 0x235)
#define MPI_INTEGER1 SMPISIM_HANDLE(MPI_Datatype, 0x236)
#define MPI_INTEGER2 SMPISIM_HANDLE(MPI_Datatype, 0x237)
#define MPI_INTEGER4 SMPISIM_HANDLE(MPI_Datatype, 0x238)
#define MPI_INTEGER8 SMPISIM_HANDLE(MPI_Datatype, 0x239)
#define MPI_REAL4 SMPISIM_HANDLE(MPI_Datatype, 0x23a)
#define MPI_REAL8 SMPISIM_HANDLE(MPI_Datatype, 0x23b)
#define MPI_REAL16 SMPISIM_HANDLE(MPI_Datatype, 0x23c)
#define MPI_COMPLEX8 SMPISIM_HANDLE(MPI_Datatype, 0x23d)
#define MPI_COMPLEX16 SMPISIM_HANDLE(MPI_Datatype, 0x23e)
#define MPI_COMPLEX32 SMPISIM_HANDLE(MPI_Datatype, 0x23f)
#define MPI_LONG_LONG MPI_LONG_LONG_INT
#define MPI_C_FLOAT_COMPLEX MPI_C_COMPLEX
#define MPI_INTEGER16 MPI_DATATYPE_NULL

#endif
