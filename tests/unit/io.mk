check_PROGRAMS += tests/unit/half
TESTS += tests/unit/half

if BUILD_PROGRAM
check_PROGRAMS += tests/unit/deflate tests/unit/output tests/unit/png-bands
TESTS += tests/unit/deflate tests/unit/output tests/unit/png-bands
tests_unit_deflate_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
tests_unit_deflate_LDADD = libio.la
tests_unit_png_bands_CFLAGS = $(AM_CFLAGS) $(LIBPNG_CFLAGS)
tests_unit_png_bands_LDADD = libio.la
tests_unit_output_LDADD = libio.la
endif
