# `make bench BENCH_FLAGS='SECTION...'`: see bmatch-performance(7).
EXTRA_DIST += \
	tests/bench/accuracy.py tests/bench/batches.py tests/bench/bench.py tests/bench/camera.py \
	tests/bench/choice.py tests/bench/command.py \
	tests/bench/fit.py tests/bench/fit_constants.py tests/bench/fit_examples.py \
	tests/bench/fit_flow.py tests/bench/fit_losses.py tests/bench/flatness.py \
	tests/bench/flow_accuracy.py tests/bench/gpu.py tests/bench/growth.py \
	tests/bench/library.py tests/bench/limits.py tests/bench/motion_speed.py \
	tests/bench/motion_trials.py tests/bench/package.py tests/bench/peers.py \
	tests/bench/python_calls.py tests/bench/release.py \
	tests/bench/report.py tests/bench/robustness.py tests/bench/scenes.py \
	tests/bench/sections.py tests/bench/session.py tests/bench/stereo_speed.py \
	tests/bench/trials.py
dist_man_MANS += man/bmatch-performance.7

# The machine's limits, once per instruction set.
rates_programs = tests/bench/rates-c
tests_bench_rates_c_SOURCES = tests/bench/rates.c
tests_bench_rates_c_CFLAGS = $(AM_CFLAGS) -DBM_SIMD_C

if HAVE_SSE2
rates_programs += tests/bench/rates-sse2
tests_bench_rates_sse2_SOURCES = tests/bench/rates.c
tests_bench_rates_sse2_CFLAGS = $(AM_CFLAGS) $(SSE2_CFLAGS) -DBM_SIMD_SSE2
endif

if HAVE_AVX2
rates_programs += tests/bench/rates-avx2
tests_bench_rates_avx2_SOURCES = tests/bench/rates.c
tests_bench_rates_avx2_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DBM_SIMD_AVX2
endif

if HAVE_AVX512
rates_programs += tests/bench/rates-avx512
tests_bench_rates_avx512_SOURCES = tests/bench/rates.c
tests_bench_rates_avx512_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS) -DBM_SIMD_AVX512
endif

if HAVE_NEON
rates_programs += tests/bench/rates-neon
tests_bench_rates_neon_SOURCES = tests/bench/rates.c
tests_bench_rates_neon_CFLAGS = $(AM_CFLAGS) $(NEON_CFLAGS) -DBM_SIMD_NEON
endif

check_PROGRAMS += $(rates_programs)

# For fit.py and fit_flow.py, which build it in a folder of its own.
check_LTLIBRARIES += tests/bench/libfit.la
tests_bench_libfit_la_SOURCES = tests/bench/fit-replay.c
tests_bench_libfit_la_LIBADD = libcore.la
tests_bench_libfit_la_LDFLAGS = -module -avoid-version -rpath /nowhere $(OPENMP_CFLAGS)

.PHONY: bench
bench: all $(rates_programs) tests/bench/gpu-times$(EXEEXT)
	"$${BENCH_PYTHON:-python3}" -B '$(srcdir)/tests/bench/bench.py' $(BENCH_FLAGS)
