libcore_la_SOURCES += \
	src/facets/rules.h src/facets/cpu/backend.c src/facets/cpu/backend.h \
	src/facets/cpu/kernels.h src/facets/cpu/stages.h src/facets/cuda/backend.c \
	src/facets/cuda/backend.h src/facets/cuda/launch.h src/facets/cuda/spread.h \
	src/facets/reference/arithmetic.h src/facets/reference/fit.c src/facets/reference/fit.h
kernel_sources += \
	src/facets/cpu/spread_columns.c src/facets/cpu/spread_rows.c src/facets/cpu/stages.c
cuda_sources += src/facets/cuda/spread_columns.cu src/facets/cuda/spread_rows.cu
