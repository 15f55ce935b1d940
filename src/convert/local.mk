libcore_la_SOURCES += \
	src/convert/cpu/backend.c src/convert/cpu/backend.h src/convert/cpu/kernels.h \
	src/convert/cpu/stages.h src/convert/cuda/backend.c src/convert/cuda/backend.h \
	src/convert/cuda/launch.h src/convert/job.h src/convert/plan.c src/convert/rules.h
kernel_sources += \
	src/convert/cpu/copy.c src/convert/cpu/depth.c src/convert/cpu/luma.c \
	src/convert/cpu/points.c src/convert/cpu/remap.c src/convert/cpu/remap_mask.c \
	src/convert/cpu/stages.c
cuda_sources += \
	src/convert/cuda/depth.cu src/convert/cuda/luma.cu src/convert/cuda/points.cu \
	src/convert/cuda/remap.cu src/convert/cuda/remap_mask.cu
