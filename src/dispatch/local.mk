libcore_la_SOURCES += \
	src/dispatch/backend.c src/dispatch/backend.h src/dispatch/isa.c src/dispatch/isa.h
