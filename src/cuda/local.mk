libcore_la_SOURCES += \
	src/cuda/backend.c src/cuda/backend.h \
	src/cuda/devices.c \
	src/cuda/driver.c src/cuda/driver.h \
	src/cuda/exhaustive.c src/cuda/exhaustive.h \
	src/cuda/gpu.c src/cuda/gpu.h \
	src/cuda/launch.c \
	src/cuda/modules.h \
	src/cuda/motion_job.h \
	src/cuda/state.h \
	src/cuda/stereo_launch.h \
	src/cuda/transfer.c

EXTRA_DIST += $(cuda_sources) src/cuda/embed-modules \
	src/cuda/device.h src/cuda/ptx.h src/cuda/packed.h src/cuda/words.h \
	src/cuda/exhaustive_search.h src/cuda/exhaustive_staging.h src/cuda/exhaustive_sums.h \
	src/cuda/motion_samples.h src/cuda/stereo_pixels.h src/cuda/stereo_block_winner.h \
	src/cuda/sgm_tile.h src/cuda/sgm_costs.h src/cuda/sgm_paths.h src/cuda/sgm_winners.h

cuda_sources += \
	src/cuda/motion_images.cu src/cuda/motion_full.cu src/cuda/motion_nodes.cu \
	src/cuda/motion_blocks.cu src/cuda/motion_flow.cu src/cuda/motion_summary.cu
cuda_sources += \
	src/cuda/stereo_describe.cu src/cuda/stereo_probe.cu src/cuda/stereo_sgm.cu \
	src/cuda/stereo_block.cu src/cuda/stereo_block_tuned.cu src/cuda/stereo_checks.cu \
	src/cuda/stereo_filters.cu

# Each of $(cuda_sources) becomes a module in the library. The compiler's report on registers and
# spills is kept beside it, for the tests.
if HAVE_CUDA
cuda_images = $(cuda_sources:.cu=.gpu)
endif
CLEANFILES += $(cuda_images) $(cuda_images:=.d) $(cuda_images:=.report) src/cuda/modules.c
-include $(cuda_images:=.d)

SUFFIXES = .cu .gpu
.cu.gpu:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(CUDA_COMPILE) $(CUDA_IMAGE_FLAGS) $(CUDAFLAGS) -I$(srcdir)/src -MMD -MP -MF $@.d -MT $@ \
		-o $@ $< 2>$@.report || { cat $@.report >&2; exit 1; }
	@grep -i -A 2 warning $@.report >&2 || :

nodist_libcore_la_SOURCES += src/cuda/modules.c
src/cuda/modules.c: src/cuda/embed-modules $(cuda_images) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/src/cuda/embed-modules $(cuda_images) >$@.tmp && mv $@.tmp $@
