# The definition and the entry points.
libcore_la_SOURCES += \
	src/stereo/cell_rules.h src/stereo/ends.c src/stereo/ends.h src/stereo/fitted.h \
	src/stereo/job.h src/stereo/pipeline.c src/stereo/pipeline.h src/stereo/plan.c \
	src/stereo/planes.c src/stereo/pull_rules.h src/stereo/rules.h \
	src/stereo/setup/alignment.c src/stereo/setup/diagnosis.c src/stereo/setup/exposure.c \
	src/stereo/setup/job.h src/stereo/setup/landmarks.c src/stereo/setup/order.c \
	src/stereo/setup/probes.c src/stereo/setup/range.c src/stereo/setup/setup.c \
	src/stereo/setup/setup.h src/stereo/setup/survey.c src/stereo/setup/survey.h \
	src/stereo/setup/exposure_rules.h src/stereo/setup/landmark_rules.h \
	src/stereo/setup/alignment.h src/stereo/setup/vote_rules.h \
	src/stereo/sgm_rules.h src/stereo/stereo.c src/stereo/verify.c
kernel_sources += src/stereo/cpu/confirm.c src/stereo/cpu/near.c src/stereo/cpu/row_sums.c

libcore_la_SOURCES += \
	src/stereo/cpu/alignment.c src/stereo/cpu/backend.c src/stereo/cpu/backend.h \
	src/stereo/cpu/block_tile.h src/stereo/cpu/block_winners.h src/stereo/cpu/cells.h \
	src/stereo/cpu/exposure.c src/stereo/cpu/kernels.h src/stereo/cpu/landmarks.c \
	src/stereo/cpu/laplacian.c src/stereo/cpu/luma_rows.h src/stereo/cpu/pixel_costs.h \
	src/stereo/cpu/setup_backend.c src/stereo/cpu/sgm_paths.h src/stereo/cpu/sgm_sweep.h \
	src/stereo/cpu/sgm_tile.h src/stereo/cpu/stages.h src/stereo/cpu/tally.c \
	src/stereo/cpu/taps.h src/stereo/cpu/variety.c
kernel_sources += \
	src/stereo/cpu/activity.c src/stereo/cpu/block.c src/stereo/cpu/block_keys.c \
	src/stereo/cpu/block_winners.c \
	src/stereo/cpu/describe.c src/stereo/cpu/fill.c src/stereo/cpu/finish.c \
	src/stereo/cpu/left_right_check.c src/stereo/cpu/median.c src/stereo/cpu/patch_fit.c \
	src/stereo/cpu/patch_search.c src/stereo/cpu/pool.c src/stereo/cpu/probe.c \
	src/stereo/cpu/pull.c src/stereo/cpu/rate.c src/stereo/cpu/sgm.c \
	src/stereo/cpu/sgm_costs.c src/stereo/cpu/sgm_labels.c src/stereo/cpu/sgm_staging.c \
	src/stereo/cpu/sgm_winners.c src/stereo/cpu/speckle.c src/stereo/cpu/stages.c \
	src/stereo/cpu/upsample.c src/stereo/cpu/weighted_median.c

libcore_la_SOURCES += \
	src/stereo/cuda/backend.c src/stereo/cuda/backend.h src/stereo/cuda/block_winners.h \
	src/stereo/cuda/cells.h src/stereo/cuda/grids.c src/stereo/cuda/grids.h \
	src/stereo/cuda/launch.h src/stereo/cuda/luma.h src/stereo/cuda/pixels.h \
	src/stereo/cuda/matchers.c src/stereo/cuda/matchers.h src/stereo/cuda/sgm_tile.h \
	src/stereo/cuda/taps.h
cuda_sources += \
	src/stereo/cuda/activity.cu src/stereo/cuda/block.cu src/stereo/cuda/describe.cu \
	src/stereo/cuda/fill.cu src/stereo/cuda/finish.cu src/stereo/cuda/left_right_check.cu \
	src/stereo/cuda/median.cu src/stereo/cuda/pool.cu src/stereo/cuda/probe.cu \
	src/stereo/cuda/pull.cu src/stereo/cuda/rate.cu src/stereo/cuda/sgm.cu \
	src/stereo/cuda/sgm_costs.cu src/stereo/cuda/sgm_labels.cu src/stereo/cuda/sgm_winners.cu \
	src/stereo/cuda/speckle.cu src/stereo/cuda/upsample.cu src/stereo/cuda/weighted_median.cu

# The set-up on the GPU.
libcore_la_SOURCES += \
	src/stereo/cuda/patch_fit.h src/stereo/cuda/patches.h src/stereo/cuda/setup_backend.c \
	src/stereo/cuda/setup_backend.h src/stereo/cuda/setup_launch.h
cuda_sources += \
	src/stereo/cuda/confirm.cu src/stereo/cuda/exposure.cu src/stereo/cuda/landmarks.cu \
	src/stereo/cuda/laplacian.cu src/stereo/cuda/near.cu src/stereo/cuda/setup_describe.cu \
	src/stereo/cuda/setup_probe.cu src/stereo/cuda/tally.cu src/stereo/cuda/variety.cu

libcore_la_SOURCES += \
	src/stereo/reference/activity.c src/stereo/reference/backend.c \
	src/stereo/reference/backend.h src/stereo/reference/block.c src/stereo/reference/cells.h \
	src/stereo/reference/describe.c src/stereo/reference/facets.c \
	src/stereo/reference/fill.c src/stereo/reference/finish.c \
	src/stereo/reference/left_right_check.c src/stereo/reference/level.h \
	src/stereo/reference/median.c src/stereo/reference/pool.c src/stereo/reference/probe.c \
	src/stereo/reference/pull.c src/stereo/reference/rate.c src/stereo/reference/sgm.c \
	src/stereo/reference/speckle.c src/stereo/reference/taps.h src/stereo/reference/tuning.c \
	src/stereo/reference/upsample.c src/stereo/reference/weighted_median.c
