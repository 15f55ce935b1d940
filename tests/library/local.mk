# The shared library as its users meet it: the exports, the manual and the manual's examples.
AM_TESTS_ENVIRONMENT += \
	TEST_CC='$(CC) $(CFLAGS) $(LDFLAGS)' TEST_CXX='$(CXX) $(CFLAGS) $(LDFLAGS)' TEST_NM='$(NM)'; \
	TEST_OPENMP_CFLAGS='$(OPENMP_CFLAGS)'; export TEST_CC TEST_CXX TEST_NM TEST_OPENMP_CFLAGS;

dist_man_MANS += man/libbmatch.3
library_tests = tests/library/test_library.py tests/library/test_guest.py
TESTS += $(library_tests)
EXTRA_DIST += $(library_tests) tests/library/host.c
