motion_tests = tests/unit/motion-kernels tests/unit/motion-library tests/unit/flow-library
check_PROGRAMS += $(motion_tests)
TESTS += $(motion_tests)

tests_unit_motion_kernels_SOURCES = tests/unit/motion-kernels.c tests/unit/motion-jobs.h
tests_unit_motion_kernels_LDADD = libcore.la

tests_unit_motion_library_SOURCES = tests/unit/motion-library.c tests/unit/motion-calls.h
tests_unit_motion_library_LDADD = libcore.la

tests_unit_flow_library_SOURCES = tests/unit/flow-library.c tests/unit/flow-jobs.h
tests_unit_flow_library_LDADD = libcore.la

if BUILD_PROGRAM
TESTS += tests/cli/test_motion_cases.py
endif
EXTRA_DIST += tests/cli/test_motion_cases.py
