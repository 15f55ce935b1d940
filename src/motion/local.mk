libcore_la_SOURCES += \
	src/motion/motion.c src/motion/pipeline.c src/motion/pipeline.h src/motion/plan.c \
	src/motion/cpu.c src/motion/cpu.h src/motion/gpu.c src/motion/report.c src/motion/verify.c \
	src/reference/motion.c src/reference/motion.h src/reference/motion_frames.c

# The definition, which device code shares.
libcore_la_SOURCES += \
	src/kernels/motion_job.h src/kernels/motion_rules.h src/kernels/motion_walk.h \
	src/kernels/motion_blocks.h src/kernels/motion_nodes.h src/kernels/motion_slope.h \
	src/kernels/motion_fraction.h src/kernels/motion_pixels.h

libcore_la_SOURCES += \
	src/kernels/motion.h src/kernels/motion_stages.h src/kernels/motion_window.h \
	src/kernels/motion_bounds.h src/simd/windows.h
kernel_sources += \
	src/kernels/motion_stages.c src/kernels/motion_images.c src/kernels/motion_full.c \
	src/kernels/motion_blocks.c src/kernels/motion_nodes.c src/kernels/motion_pixels.c \
	src/kernels/motion_flow.c
