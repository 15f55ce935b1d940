# The definition.
libcore_la_SOURCES += \
	src/flow/check_rules.h src/flow/field_rules.h src/flow/fitted.h src/flow/job.h \
	src/flow/node_rules.h src/flow/pipeline.c src/flow/pipeline.h src/flow/plan.c \
	src/flow/rules.h src/flow/status_rules.h src/flow/variational_rules.h

libcore_la_SOURCES += \
	src/flow/cpu/backend.c src/flow/cpu/backend.h src/flow/cpu/equations.h \
	src/flow/cpu/kernels.h src/flow/cpu/stages.h src/flow/cpu/windows.h
kernel_sources += \
	src/flow/cpu/assign.c src/flow/cpu/check.c src/flow/cpu/claim.c \
	src/flow/cpu/difference.c src/flow/cpu/enlarge.c src/flow/cpu/fill.c \
	src/flow/cpu/finish.c src/flow/cpu/median.c src/flow/cpu/nodes.c src/flow/cpu/relax.c \
	src/flow/cpu/smooth.c src/flow/cpu/stages.c src/flow/cpu/status.c src/flow/cpu/texture.c \
	src/flow/cpu/warp.c

libcore_la_SOURCES += \
	src/flow/cuda/backend.c src/flow/cuda/backend.h src/flow/cuda/launch.h \
	src/flow/cuda/stages.h src/flow/cuda/window.h
cuda_sources += \
	src/flow/cuda/assign.cu src/flow/cuda/check.cu src/flow/cuda/claim.cu \
	src/flow/cuda/difference.cu src/flow/cuda/enlarge.cu src/flow/cuda/fill.cu \
	src/flow/cuda/finish.cu src/flow/cuda/median.cu src/flow/cuda/nodes.cu \
	src/flow/cuda/relax.cu src/flow/cuda/smooth.cu src/flow/cuda/status.cu \
	src/flow/cuda/texture.cu src/flow/cuda/warp.cu

libcore_la_SOURCES += \
	src/flow/reference/assign.c src/flow/reference/backend.c src/flow/reference/backend.h \
	src/flow/reference/check.c src/flow/reference/claim.c src/flow/reference/difference.c \
	src/flow/reference/enlarge.c src/flow/reference/fill.c src/flow/reference/finish.c \
	src/flow/reference/frame.h src/flow/reference/median.c src/flow/reference/nodes.c \
	src/flow/reference/relax.c src/flow/reference/smooth.c src/flow/reference/stages.h \
	src/flow/reference/status.c src/flow/reference/texture.c src/flow/reference/warp.c \
	src/flow/reference/window.h
