# The stand-in driver, with every kernel built for the host. -rpath makes libtool build it shared.
EXTRA_DIST += tests/cuda/emulation.h tests/cuda/real-gpu tests/unit/gpu-check.h
if HAVE_STAND_IN
check_LTLIBRARIES += tests/cuda/libcuda.la
host_kernels = $(cuda_sources:.cu=.lo)
endif
tests_cuda_libcuda_la_SOURCES = \
	tests/cuda/driver.c tests/cuda/fibers.c tests/cuda/memory.c tests/cuda/stand-in.h
tests_cuda_libcuda_la_LIBADD = $(host_kernels)
tests_cuda_libcuda_la_DEPENDENCIES = $(host_kernels)
tests_cuda_libcuda_la_LDFLAGS = -rpath /nowhere -version-number 1:0:0
CLEANFILES += $(host_kernels:=.d)
-include $(host_kernels:=.d)

# A misaligned access traps, as it would on a GPU.
.cu.lo:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(LIBTOOL) $(AM_V_lt) --tag=CXX --mode=compile $(CXX) -x c++ -std=c++17 -Wall -Wextra \
		-fno-exceptions -fno-rtti -fno-strict-aliasing -ffp-contract=off \
		-fsanitize=alignment -fsanitize-undefined-trap-on-error $(CXXFLAGS) \
		-I$(srcdir)/src -I$(srcdir)/tests/cuda -MMD -MP -MF $@.d -MT $@ -c -o $@ $<

# Programs in $(gpu_tests) run on the stand-in, and again on a real driver where there is one.
AM_TESTS_ENVIRONMENT += BMATCH_GPU_TESTS='$(gpu_tests)'; export BMATCH_GPU_TESTS;
check_PROGRAMS += $(gpu_tests)
TESTS += $(gpu_tests) tests/cuda/real-gpu

gpu_tests += tests/unit/gpu-transfer
tests_unit_gpu_transfer_LDADD = libcore.la

gpu_tests += tests/unit/gpu-motion
tests_unit_gpu_motion_LDADD = libcore.la

gpu_tests += tests/unit/gpu-facets
tests_unit_gpu_facets_LDADD = libcore.la

gpu_tests += tests/unit/gpu-stereo
tests_unit_gpu_stereo_LDADD = libcore.la

gpu_tests += tests/unit/gpu-setup
tests_unit_gpu_setup_LDADD = libcore.la

gpu_tests += tests/unit/gpu-rig
tests_unit_gpu_rig_LDADD = libcore.la

gpu_tests += tests/unit/gpu-bench
tests_unit_gpu_bench_LDADD = libcore.la

check_PROGRAMS += tests/unit/bench tests/unit/gpu-choice tests/unit/gpu-unusable
TESTS += tests/unit/bench tests/unit/gpu-choice tests/unit/gpu-unusable
tests_unit_bench_LDADD = libcore.la
tests_unit_gpu_choice_LDADD = libcore.la
tests_unit_gpu_unusable_LDADD = libcore.la
tests_unit_gpu_unusable_LDFLAGS = -Wl,--wrap=access,--wrap=dlopen

AM_TESTS_ENVIRONMENT += \
	BMATCH_CUDA_IMAGES='$(cuda_images)' BMATCH_CUDA_TO_PTX='$(CUDA_COMPILE) $(CUDA_PTX_FLAGS)'; \
	export BMATCH_CUDA_IMAGES BMATCH_CUDA_TO_PTX;
TESTS += tests/cuda/device-code
EXTRA_DIST += tests/cuda/device-code tests/unit/bench-check.h

# That test alone, which needs nothing else built.
check-device-code: $(cuda_images)
	$(MKDIR_P) tests/cuda && $(AM_TESTS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/cuda/device-code

if BUILD_PROGRAM
TESTS += tests/cli/test_gpu.py
check_PROGRAMS += tests/bench/gpu-times
tests_bench_gpu_times_LDADD = libio.la libcore.la
endif
EXTRA_DIST += tests/cli/test_gpu.py
