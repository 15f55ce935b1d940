libcore_la_SOURCES += \
	src/dispatch/backend.c src/dispatch/backend.h src/dispatch/conversions.c \
	src/dispatch/conversions.h src/dispatch/isa.c src/dispatch/isa.h
