# The shared library as its users meet it: the exports, the manual and the manual's examples.
AM_TESTS_ENVIRONMENT += \
	TEST_CC='$(CC) $(CFLAGS) $(LDFLAGS)' TEST_CXX='$(CXX) $(CFLAGS) $(LDFLAGS)' TEST_NM='$(NM)'; \
	export TEST_CC TEST_CXX TEST_NM;

dist_man_MANS += man/libbmatch.3
TESTS += tests/library/test_library.py
EXTRA_DIST += tests/library/test_library.py
