# The file formats, against numpy, Pillow and others, without the program.
io_tests = \
	tests/io/test_damage.py tests/io/test_images.py tests/io/test_manual.py \
	tests/io/test_previews.py tests/io/test_results.py
TESTS += $(io_tests)
EXTRA_DIST += $(io_tests) tests/io/probe.py tests/io/specimens.py

check_PROGRAMS += tests/io/probe
tests_io_probe_LDADD = libio.la
