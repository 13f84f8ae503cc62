/* PAPI for a simulated rank. Event sets give the rank's own counts and the simulated network counters, and the clocks
 * show simulated time. Constants have the values of PAPI 7; structures hold just the fields that are filled in. */
#ifndef SMPISIM_PAPI_H
#define SMPISIM_PAPI_H

#define PAPI_VERSION_NUMBER(major, minor, revision, increment) \
  (((major) << 24) | ((minor) << 16) | ((revision) << 8) | (increment))
#define PAPI_VERSION_MAJOR(version) (((version) >> 24) & 0xff)
#define PAPI_VERSION_MINOR(version) (((version) >> 16) & 0xff)
#define PAPI_VERSION_REVISION(version) (((version) >> 8) & 0xff)
#define PAPI_VERSION_INCREMENT(version) ((version) & 0xff)
#define PAPI_VERSION PAPI_VERSION_NUMBER(7, 0, 0, 0)
#define PAPI_VER_CURRENT PAPI_VERSION

#define PAPI_OK 0
#define PAPI_EINVAL (-1)
#define PAPI_ENOMEM (-2)
#define PAPI_ESYS (-3)
#define PAPI_ECMP (-4)
#define PAPI_ECLOST (-5)
#define PAPI_EBUG (-6)
#define PAPI_ENOEVNT (-7)
#define PAPI_ECNFLCT (-8)
#define PAPI_ENOTRUN (-9)
#define PAPI_EISRUN (-10)
#define PAPI_ENOEVST (-11)
#define PAPI_ENOTPRESET (-12)
#define PAPI_ENOCNTR (-13)
#define PAPI_EMISC (-14)
#define PAPI_EPERM (-15)
#define PAPI_ENOINIT (-16)
#define PAPI_ENOCMP (-17)
#define PAPI_ENOSUPP (-18)
#define PAPI_ENOIMPL (-19)
#define PAPI_EBUF (-20)
#define PAPI_EINVAL_DOM (-21)
#define PAPI_EATTR (-22)
#define PAPI_ECOUNT (-23)
#define PAPI_ECOMBO (-24)
#define PAPI_ECMP_DISABLED (-25)
#define PAPI_EDELAY_INIT (-26)
#define PAPI_EMULPASS (-27)

#define PAPI_NULL (-1)
#define PAPI_NOT_INITED 0
#define PAPI_LOW_LEVEL_INITED 1
#define PAPI_STOPPED 0x01
#define PAPI_RUNNING 0x02
#define PAPI_QUIET 0
#define PAPI_VERB_ECONT 1
#define PAPI_VERB_ESTOP 2
#define PAPI_DOM_USER 0x1
#define PAPI_DOM_KERNEL 0x2
#define PAPI_DOM_ALL 0xf
#define PAPI_ENUM_EVENTS 0
#define PAPI_ENUM_FIRST 1
#define PAPI_PRESET_ENUM_AVAIL 2
#define PAPI_MIN_STR_LEN 64
#define PAPI_MAX_STR_LEN 128
#define PAPI_2MAX_STR_LEN 256
#define PAPI_HUGE_STR_LEN 1024
#define PAPI_PRESET_MASK (-0x7fffffff - 1)
#define PAPI_NATIVE_MASK 0x40000000

#ifndef long_long
#define long_long long long
#define u_long_long unsigned long long
#endif

/* The preset events, from PAPI_L1_DCM to PAPI_REF_CYC, in the order of their codes. */
/* clang-format off */
#define SMPISIM_PAPI_PRESETS(F) \
  F(L1_DCM) F(L1_ICM) F(L2_DCM) F(L2_ICM) F(L3_DCM) F(L3_ICM) F(L1_TCM) F(L2_TCM) F(L3_TCM) F(CA_SNP) F(CA_SHR) \
  F(CA_CLN) F(CA_INV) F(CA_ITV) F(L3_LDM) F(L3_STM) F(BRU_IDL) F(FXU_IDL) F(FPU_IDL) F(LSU_IDL) F(TLB_DM) F(TLB_IM) \
  F(TLB_TL) F(L1_LDM) F(L1_STM) F(L2_LDM) F(L2_STM) F(BTAC_M) F(PRF_DM) F(L3_DCH) F(TLB_SD) F(CSR_FAL) F(CSR_SUC) \
  F(CSR_TOT) F(MEM_SCY) F(MEM_RCY) F(MEM_WCY) F(STL_ICY) F(FUL_ICY) F(STL_CCY) F(FUL_CCY) F(HW_INT) F(BR_UCN) \
  F(BR_CN) F(BR_TKN) F(BR_NTK) F(BR_MSP) F(BR_PRC) F(FMA_INS) F(TOT_IIS) F(TOT_INS) F(INT_INS) F(FP_INS) F(LD_INS) \
  F(SR_INS) F(BR_INS) F(VEC_INS) F(RES_STL) F(FP_STAL) F(TOT_CYC) F(LST_INS) F(SYC_INS) F(L1_DCH) F(L2_DCH) \
  F(L1_DCA) F(L2_DCA) F(L3_DCA) F(L1_DCR) F(L2_DCR) F(L3_DCR) F(L1_DCW) F(L2_DCW) F(L3_DCW) F(L1_ICH) F(L2_ICH) \
  F(L3_ICH) F(L1_ICA) F(L2_ICA) F(L3_ICA) F(L1_ICR) F(L2_ICR) F(L3_ICR) F(L1_ICW) F(L2_ICW) F(L3_ICW) F(L1_TCH) \
  F(L2_TCH) F(L3_TCH) F(L1_TCA) F(L2_TCA) F(L3_TCA) F(L1_TCR) F(L2_TCR) F(L3_TCR) F(L1_TCW) F(L2_TCW) F(L3_TCW) \
  F(FML_INS) F(FAD_INS) F(FDV_INS) F(FSQ_INS) F(FNV_INS) F(FP_OPS) F(SP_OPS) F(DP_OPS) F(VEC_SP) F(VEC_DP) \
  F(REF_CYC)
#define SMPISIM_PAPI_INDEX(name) SMPISIM_PAPI_INDEX_##name,
#define SMPISIM_PAPI_CODE(name) PAPI_##name = PAPI_PRESET_MASK + SMPISIM_PAPI_INDEX_##name,
enum { SMPISIM_PAPI_PRESETS(SMPISIM_PAPI_INDEX) SMPISIM_PAPI_PRESET_COUNT };
enum { SMPISIM_PAPI_PRESETS(SMPISIM_PAPI_CODE) PAPI_END = PAPI_PRESET_MASK + SMPISIM_PAPI_PRESET_COUNT };
/* clang-format on */

typedef struct {
  unsigned int event_code;
  char symbol[PAPI_HUGE_STR_LEN];
  char short_descr[PAPI_MIN_STR_LEN];
  char long_descr[PAPI_HUGE_STR_LEN];
  unsigned int count; /* 0 if the event cannot be counted here */
} PAPI_event_info_t;

/* Of the rank's simulated host, whose name is the model. */
typedef struct {
  int ncpu, threads, cores, sockets, nnodes, totalcpus;
  char vendor_string[PAPI_MAX_STR_LEN];
  char model_string[PAPI_MAX_STR_LEN];
  int cpu_max_mhz, cpu_min_mhz;
  float mhz;
} PAPI_hw_info_t;

#ifdef __cplusplus
extern "C" {
#endif

/* The symbols are renamed, so that a libpapi that the program is also linked with cannot answer in their place. */
#ifndef SMPISIM_PAPI
#define SMPISIM_PAPI(type, name, parameters) \
  __attribute__((__visibility__("default"))) type name parameters __asm__("smpisim_" #name)
#endif

/* clang-format off */
SMPISIM_PAPI(int, PAPI_library_init, (int version));
SMPISIM_PAPI(int, PAPI_is_initialized, (void));
SMPISIM_PAPI(void, PAPI_shutdown, (void));
SMPISIM_PAPI(int, PAPI_thread_init, (unsigned long (*identify)(void)));
SMPISIM_PAPI(int, PAPI_register_thread, (void));
SMPISIM_PAPI(int, PAPI_unregister_thread, (void));
SMPISIM_PAPI(int, PAPI_set_debug, (int level));
SMPISIM_PAPI(int, PAPI_set_domain, (int domain));
SMPISIM_PAPI(char*, PAPI_strerror, (int status));
SMPISIM_PAPI(void, PAPI_perror, (const char* prefix));
SMPISIM_PAPI(const PAPI_hw_info_t*, PAPI_get_hardware_info, (void));

SMPISIM_PAPI(int, PAPI_event_name_to_code, (const char* name, int* code));
SMPISIM_PAPI(int, PAPI_event_code_to_name, (int code, char* name));
SMPISIM_PAPI(int, PAPI_query_event, (int code));
SMPISIM_PAPI(int, PAPI_query_named_event, (const char* name));
SMPISIM_PAPI(int, PAPI_get_event_info, (int code, PAPI_event_info_t* info));
SMPISIM_PAPI(int, PAPI_enum_event, (int* code, int modifier));

SMPISIM_PAPI(int, PAPI_create_eventset, (int* set));
SMPISIM_PAPI(int, PAPI_assign_eventset_component, (int set, int component));
SMPISIM_PAPI(int, PAPI_add_event, (int set, int code));
SMPISIM_PAPI(int, PAPI_add_events, (int set, int* codes, int count));
SMPISIM_PAPI(int, PAPI_add_named_event, (int set, const char* name));
SMPISIM_PAPI(int, PAPI_remove_event, (int set, int code));
SMPISIM_PAPI(int, PAPI_remove_events, (int set, int* codes, int count));
SMPISIM_PAPI(int, PAPI_remove_named_event, (int set, const char* name));
SMPISIM_PAPI(int, PAPI_num_events, (int set));
SMPISIM_PAPI(int, PAPI_list_events, (int set, int* codes, int* count));
SMPISIM_PAPI(int, PAPI_state, (int set, int* state));
SMPISIM_PAPI(int, PAPI_cleanup_eventset, (int set));
SMPISIM_PAPI(int, PAPI_destroy_eventset, (int* set));

SMPISIM_PAPI(int, PAPI_start, (int set));
SMPISIM_PAPI(int, PAPI_read, (int set, long long* values));
SMPISIM_PAPI(int, PAPI_read_ts, (int set, long long* values, long long* nanoseconds));
SMPISIM_PAPI(int, PAPI_accum, (int set, long long* values));
SMPISIM_PAPI(int, PAPI_reset, (int set));
SMPISIM_PAPI(int, PAPI_stop, (int set, long long* values));

/* An MPI process polls while it waits, so its virtual clocks keep pace with the real ones. */
SMPISIM_PAPI(long long, PAPI_get_real_usec, (void));
SMPISIM_PAPI(long long, PAPI_get_real_nsec, (void));
SMPISIM_PAPI(long long, PAPI_get_real_cyc, (void));
SMPISIM_PAPI(long long, PAPI_get_virt_usec, (void));
SMPISIM_PAPI(long long, PAPI_get_virt_nsec, (void));
SMPISIM_PAPI(long long, PAPI_get_virt_cyc, (void));

/* The high-level interface of PAPI 5, with one event set that needs no handle. */
SMPISIM_PAPI(int, PAPI_start_counters, (int* codes, int count));
SMPISIM_PAPI(int, PAPI_read_counters, (long long* values, int count));
SMPISIM_PAPI(int, PAPI_accum_counters, (long long* values, int count));
SMPISIM_PAPI(int, PAPI_stop_counters, (long long* values, int count));
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
