check_PROGRAMS += tests/checkasm/checkasm
TESTS += tests/checkasm/checkasm
tests_checkasm_checkasm_SOURCES = \
	tests/checkasm/checker.c tests/checkasm/checker.h tests/checkasm/main.c \
	tests/checkasm/facets.c tests/checkasm/flow.c tests/unit/facet-fits.h \
	tests/checkasm/motion.c tests/checkasm/scramble.h tests/checkasm/stereo.c
tests_checkasm_checkasm_CPPFLAGS = $(AM_CPPFLAGS)
if BUILD_PROGRAM
tests_checkasm_checkasm_CPPFLAGS += -DHAVE_IMAGE_FILES
tests_checkasm_checkasm_LDADD = libio.la libcore.la
else
tests_checkasm_checkasm_LDADD = libcore.la
endif
