# The definition and the entry points.
libcore_la_SOURCES += \
	src/motion/block_rules.h src/motion/depth_rules.h src/motion/exposure_rules.h \
	src/motion/job.h src/motion/motion.c src/motion/mover_rules.h src/motion/pipeline.c \
	src/motion/pipeline.h src/motion/plan.c src/motion/report.c src/motion/rules.h \
	src/motion/search_rules.h src/motion/seed_rules.h src/motion/seed_window.h \
	src/motion/subpixel.h src/motion/verify.c

libcore_la_SOURCES += \
	src/motion/cpu/backend.c src/motion/cpu/backend.h src/motion/cpu/kernels.h \
	src/motion/cpu/lower_bounds.h src/motion/cpu/stages.h src/motion/cpu/summary.c \
	src/motion/cpu/window.h
kernel_sources += \
	src/motion/cpu/adopt.c src/motion/cpu/exposure.c src/motion/cpu/far_search.c \
	src/motion/cpu/fast_search.c src/motion/cpu/full_search.c src/motion/cpu/luma.c \
	src/motion/cpu/sieve.c src/motion/cpu/sieve.h \
	src/motion/cpu/mismatch.c src/motion/cpu/predict.c src/motion/cpu/pyramid.c \
	src/motion/cpu/raw_flow.c src/motion/cpu/refine.c src/motion/cpu/sample_range.c \
	src/motion/cpu/seeds.c src/motion/cpu/shortlist.c src/motion/cpu/sobel.c \
	src/motion/cpu/stages.c src/motion/cpu/texture.c

libcore_la_SOURCES += \
	src/motion/cuda/backend.c src/motion/cuda/backend.h src/motion/cuda/exhaustive.c \
	src/motion/cuda/exhaustive.h src/motion/cuda/exhaustive_search.h \
	src/motion/cuda/exhaustive_staging.h src/motion/cuda/exhaustive_sums.h \
	src/motion/cuda/launch.h src/motion/cuda/padded.h src/motion/cuda/samples.h \
	src/motion/cuda/window.h
cuda_sources += \
	src/motion/cuda/adopt.cu src/motion/cuda/exposure.cu src/motion/cuda/far_search.cu \
	src/motion/cuda/fast_search.cu src/motion/cuda/full_search.cu src/motion/cuda/luma.cu \
	src/motion/cuda/mismatch.cu src/motion/cuda/predict.cu src/motion/cuda/pyramid.cu \
	src/motion/cuda/raw_flow.cu src/motion/cuda/refine.cu src/motion/cuda/sample_range.cu \
	src/motion/cuda/seeds.cu src/motion/cuda/shortlist.cu src/motion/cuda/sobel.cu \
	src/motion/cuda/summary.cu src/motion/cuda/texture.cu

libcore_la_SOURCES += \
	src/motion/reference/backend.c src/motion/reference/backend.h \
	src/motion/reference/block_cost.c src/motion/reference/frames.h \
	src/motion/reference/full_search.c src/motion/reference/luma.c \
	src/motion/reference/refine.c src/motion/reference/sample_range.c \
	src/motion/reference/sobel.c src/motion/reference/texture.c

# The camera's motion.
libcore_la_SOURCES += \
	src/motion/camera.h src/motion/camera_rules.h src/motion/cuda/team.h \
	src/motion/follow_rules.h src/motion/patch_rules.h src/motion/team.h \
	src/motion/verdicts.h
kernel_sources += src/motion/cpu/camera.c src/motion/cpu/follow.c src/motion/cpu/patches.c
cuda_sources += src/motion/cuda/camera.cu src/motion/cuda/follow.cu src/motion/cuda/patches.cu
