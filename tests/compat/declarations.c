/* Compiles only while bmatch.h keeps the numbers, layouts and prototypes of 0.1.0. */
#include "bmatch.h"

#define NUMBER(name, value) _Static_assert((name) == (value), #name " was renumbered")
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none. */
#define TYPE(value, type) _Static_assert(_Generic(value, type : 1, default : 0), #value " changed")
#define FIELD(name, field, type)                                                                   \
    TYPE(((bmatch_##name *)0)->field, type);                                                       \
    _Static_assert(offsetof(bmatch_##name, field) == offsetof(struct name, field), #field " move"  \
                                                                                          "d")

_Static_assert(BMATCH_MAX_SIDE >= 32768, "a limit fell");
_Static_assert(BMATCH_MAX_PIXELS >= 268435456, "a limit fell");

NUMBER(BMATCH_OK, 0);
NUMBER(BMATCH_ERROR_ARGUMENT, 1);
NUMBER(BMATCH_ERROR_OPTION, 2);
NUMBER(BMATCH_ERROR_MEMORY, 3);
NUMBER(BMATCH_ERROR_UNAVAILABLE, 4);
NUMBER(BMATCH_ERROR_DEVICE, 5);

NUMBER(BMATCH_STEREO, 1);
NUMBER(BMATCH_MOTION, 2);

NUMBER(BMATCH_U8, 1);
NUMBER(BMATCH_U16, 2);
NUMBER(BMATCH_U32, 3);
NUMBER(BMATCH_F32, 4);
NUMBER(BMATCH_F32X2, 5);

NUMBER(BMATCH_HOST, 0);
NUMBER(BMATCH_DEVICE, 1);

NUMBER(BMATCH_OPTION_NAME, 0);
NUMBER(BMATCH_OPTION_VALUES, 1);
NUMBER(BMATCH_OPTION_HELP, 2);

NUMBER(BMATCH_LEFT_MASK, 0);
NUMBER(BMATCH_RIGHT_MASK, 1);
NUMBER(BMATCH_CONFIDENCE, 2);
NUMBER(BMATCH_PIXEL_STATE, 3);
NUMBER(BMATCH_BLOCK_COSTS, 4);
NUMBER(BMATCH_FLOW, 5);
NUMBER(BMATCH_PREDICTED, 6);

NUMBER(BMATCH_PIXEL_MATCHED, 0);
NUMBER(BMATCH_PIXEL_OCCLUDED, 1);
NUMBER(BMATCH_PIXEL_OUT_OF_VIEW, 2);
NUMBER(BMATCH_PIXEL_AMBIGUOUS, 3);
NUMBER(BMATCH_PIXEL_SPECKLE, 4);
NUMBER(BMATCH_PIXEL_MASKED, 5);

NUMBER(BMATCH_MATCH_MS, 0);
NUMBER(BMATCH_RANGE_MIN, 1);
NUMBER(BMATCH_RANGE_MAX, 2);
NUMBER(BMATCH_MATCHED_SHARE, 3);
NUMBER(BMATCH_VERTICAL_OFFSET, 4);
NUMBER(BMATCH_VERTICAL_CORRECTION, 5);
NUMBER(BMATCH_GLOBAL_DX, 6);
NUMBER(BMATCH_GLOBAL_DY, 7);
NUMBER(BMATCH_PSNR, 8);
NUMBER(BMATCH_SCENE_CUT, 9);
NUMBER(BMATCH_VERIFY_MS, 10);
NUMBER(BMATCH_VERIFY_COMPARED, 11);
NUMBER(BMATCH_VERIFY_DIFFERENCES, 12);
NUMBER(BMATCH_VERIFY_COST_RATIO, 13);
NUMBER(BMATCH_VERIFY_RADIUS, 14);

struct plane {
    void *data;
    ptrdiff_t stride;
    int32_t width;
    int32_t height;
    int32_t format;
    int32_t memory;
};
FIELD(plane, data, void *);
FIELD(plane, stride, ptrdiff_t);
FIELD(plane, width, int32_t);
FIELD(plane, height, int32_t);
FIELD(plane, format, int32_t);
FIELD(plane, memory, int32_t);
_Static_assert(sizeof(bmatch_plane) == sizeof(struct plane), "a plane grew");

struct timing {
    const char *backend;
    const char *form;
    const char *variant;
    double ms;
    double differing_share;
    double occupancy;
};
FIELD(timing, backend, const char *);
FIELD(timing, form, const char *);
FIELD(timing, variant, const char *);
FIELD(timing, ms, double);
FIELD(timing, differing_share, double);
FIELD(timing, occupancy, double);

TYPE((bmatch_timing_callback *)0, void (*)(const bmatch_timing *, void *));
TYPE(&bmatch_version, const char *(*)(void));
TYPE(&bmatch_create, bmatch_context *(*)(void));
TYPE(&bmatch_destroy, void (*)(bmatch_context *));
TYPE(&bmatch_message, const char *(*)(const bmatch_context *));
TYPE(&bmatch_set_option, bmatch_status (*)(bmatch_context *, const char *, const char *));
TYPE(&bmatch_get_option, const char *(*)(bmatch_context *, const char *));
TYPE(&bmatch_describe_option, const char *(*)(bmatch_job, int, bmatch_option_field));
TYPE(&bmatch_expect_pairs, void (*)(bmatch_context *, int64_t));
TYPE(&bmatch_attach, bmatch_status (*)(bmatch_context *, bmatch_extra, const bmatch_plane *));
TYPE(&bmatch_stereo, bmatch_status (*)(bmatch_context *, const bmatch_plane *, const bmatch_plane *,
                                       const bmatch_plane *));
TYPE(&bmatch_motion, bmatch_status (*)(bmatch_context *, const bmatch_plane *, const bmatch_plane *,
                                       const bmatch_plane *));
TYPE(&bmatch_verify_stereo, bmatch_status (*)(bmatch_context *, const bmatch_plane *,
                                              const bmatch_plane *, const bmatch_plane *));
TYPE(&bmatch_verify_motion, bmatch_status (*)(bmatch_context *, const bmatch_plane *,
                                              const bmatch_plane *, const bmatch_plane *));
TYPE(&bmatch_get_figure, double (*)(const bmatch_context *, bmatch_figure));
TYPE(&bmatch_warning_code, const char *(*)(const bmatch_context *, int));
TYPE(&bmatch_warning_text, const char *(*)(const bmatch_context *, int));
TYPE(&bmatch_isa_name, const char *(*)(int));
TYPE(&bmatch_default_threads, int (*)(void));
TYPE(&bmatch_describe_gpu, const char *(*)(bmatch_context *, int));
TYPE(&bmatch_bench, bmatch_status (*)(bmatch_context *, bmatch_job, const bmatch_plane *,
                                      const bmatch_plane *, bmatch_timing_callback *, void *));
