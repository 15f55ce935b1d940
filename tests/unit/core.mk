core_tests = \
	tests/unit/primitives tests/unit/options tests/unit/stereo-kernels tests/unit/stereo-library \
	tests/unit/null-context tests/unit/camera-geometry tests/unit/rig-library
check_PROGRAMS += $(core_tests)
TESTS += $(core_tests)
EXTRA_DIST += tests/unit/rig-jobs.h tests/unit/stereo-jobs.h

tests_unit_camera_geometry_LDADD = libcore.la
tests_unit_null_context_LDADD = libcore.la
tests_unit_options_LDADD = libcore.la
tests_unit_rig_library_LDADD = libcore.la
tests_unit_stereo_kernels_LDADD = libcore.la
tests_unit_stereo_library_LDADD = libcore.la

starving_sources = tests/unit/starve.c tests/unit/starve.h
starving_flags = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=strndup \
	-Wl,--wrap=posix_memalign,--wrap=pthread_create
check_PROGRAMS += tests/unit/allocations
TESTS += tests/unit/allocations
tests_unit_allocations_SOURCES = tests/unit/allocations.c $(starving_sources)
tests_unit_allocations_LDADD = libcore.la
tests_unit_allocations_LDFLAGS = $(starving_flags)

primitive_checks = tests/unit/primitive-checks.c tests/unit/primitives.h
check_LTLIBRARIES += $(primitive_suites)
tests_unit_primitives_LDADD = $(primitive_suites) libcore.la

primitive_suites = tests/unit/libchecks_c.la
tests_unit_libchecks_c_la_SOURCES = $(primitive_checks)
tests_unit_libchecks_c_la_CFLAGS = $(AM_CFLAGS) -DBM_SIMD_C

if HAVE_SSE2
primitive_suites += tests/unit/libchecks_sse2.la
tests_unit_libchecks_sse2_la_SOURCES = $(primitive_checks)
tests_unit_libchecks_sse2_la_CFLAGS = $(AM_CFLAGS) $(SSE2_CFLAGS) -DBM_SIMD_SSE2
endif

if HAVE_AVX2
primitive_suites += tests/unit/libchecks_avx2.la
tests_unit_libchecks_avx2_la_SOURCES = $(primitive_checks)
tests_unit_libchecks_avx2_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DBM_SIMD_AVX2
endif

if HAVE_AVX512
primitive_suites += tests/unit/libchecks_avx512.la
tests_unit_libchecks_avx512_la_SOURCES = $(primitive_checks)
tests_unit_libchecks_avx512_la_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DBM_SIMD_AVX512
endif

if HAVE_NEON
primitive_suites += tests/unit/libchecks_neon.la
tests_unit_libchecks_neon_la_SOURCES = $(primitive_checks)
tests_unit_libchecks_neon_la_CFLAGS = $(AM_CFLAGS) $(NEON_CFLAGS) -DBM_SIMD_NEON
endif
