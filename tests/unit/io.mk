check_PROGRAMS += tests/unit/half
TESTS += tests/unit/half

if BUILD_PROGRAM
check_PROGRAMS += tests/unit/output tests/unit/png-inflate
TESTS += tests/unit/output tests/unit/png-inflate
tests_unit_png_inflate_LDADD = libio.la
tests_unit_output_LDADD = libio.la
endif
