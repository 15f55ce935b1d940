libcore_la_SOURCES += \
	src/stereo/stereo.c src/stereo/pipeline.c src/stereo/pipeline.h src/stereo/plan.c \
	src/stereo/cpu.c src/stereo/gpu.c src/stereo/gpu_setup.c src/stereo/verify.c \
	src/stereo/setup.c src/stereo/setup.h src/stereo/exposure.c \
	src/stereo/survey.c src/stereo/survey.h src/stereo/landmarks.c src/stereo/alignment.c \
	src/stereo/range.c src/stereo/diagnosis.c \
	src/reference/stereo.c src/reference/stereo.h src/reference/stereo_level.h \
	src/reference/stereo_views.c src/reference/stereo_sgm.c src/reference/stereo_block.c \
	src/reference/stereo_filters.c

# The definition, which device code shares.
libcore_la_SOURCES += src/kernels/stereo_job.h src/kernels/stereo_rules.h

libcore_la_SOURCES += \
	src/kernels/stereo.h src/kernels/stereo_stages.h src/kernels/stereo_tile.h \
	src/kernels/stereo_sweep.h src/kernels/stereo_block.h src/kernels/stereo_block_winners.h
kernel_sources += \
	src/kernels/stereo_stages.c src/kernels/stereo_describe.c src/kernels/stereo_probe.c \
	src/kernels/stereo_patch_fit.c src/kernels/stereo_labels.c src/kernels/stereo_staging.c \
	src/kernels/stereo_costs.c src/kernels/stereo_paths.c src/kernels/stereo_winners.c \
	src/kernels/stereo_block.c src/kernels/stereo_block_winners.c src/kernels/stereo_checks.c \
	src/kernels/stereo_fill.c src/kernels/stereo_filters.c
