libcore_la_SOURCES += \
	src/bench/bench.c src/bench/job.h src/bench/session.c src/bench/session.h

libcore_la_SOURCES += \
	src/bench/cpu/backend.c src/bench/cpu/backend.h
kernel_sources += \
	src/bench/cpu/forms.c

libcore_la_SOURCES += \
	src/bench/cuda/backend.c src/bench/cuda/backend.h src/bench/cuda/forms.h \
	src/bench/cuda/launch.h
cuda_sources += \
	src/bench/cuda/motion.cu src/bench/cuda/stereo.cu
