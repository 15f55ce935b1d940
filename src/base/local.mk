libcore_la_SOURCES += \
	src/base/arc_tangent.h src/base/arithmetic.h src/base/clock.h src/base/context.c \
	src/base/context.h src/base/decimal.c src/base/decimal.h src/base/geometry.h \
	src/base/half.h src/base/limits.c src/base/limits.h src/base/lucas_kanade.h \
	src/base/luma.h src/base/memory.c src/base/memory.h src/base/options.c \
	src/base/options.h src/base/plane.c src/base/plane.h src/base/sampling.h \
	src/base/texture.h src/base/tiles.c src/base/tiles.h src/base/unicode.c \
	src/base/unicode.h
