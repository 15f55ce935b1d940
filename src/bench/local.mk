libcore_la_SOURCES += \
	src/bench/bench.c \
	src/bench/forms.h \
	src/bench/gpu_job.h \
	src/bench/on_cpu.c \
	src/bench/on_gpu.c \
	src/bench/session.c src/bench/session.h

kernel_sources += src/kernels/bench.c src/kernels/bench.h src/simd/floats.h
cuda_sources += src/bench/bench_motion.cu src/bench/bench_stereo.cu
