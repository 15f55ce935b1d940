# Tests on real data take their folder from BMATCH_TEST_DATA and skip without it.
AM_TESTS_ENVIRONMENT = \
	BMATCH='$(abs_builddir)/bmatch$(EXEEXT)' \
	BMATCH_BUILD_DIR='$(abs_builddir)' \
	BMATCH_SOURCE_DIR='$(abs_srcdir)' \
	PYTHONPATH='$(abs_builddir)/python'$${PYTHONPATH:+:$$PYTHONPATH} \
	PYTHON_TESTS_LACK='$(PYTHON_TESTS_LACK)' \
	TEST_PYTHON='$(TEST_PYTHON)'; \
	export BMATCH BMATCH_BUILD_DIR BMATCH_SOURCE_DIR PYTHONPATH PYTHON_TESTS_LACK TEST_PYTHON;

TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(SHELL) $(srcdir)/tests/run-pytest
EXTRA_DIST += tests/unit/check.h tests/unit/planes.h tests/unit/scenes.h

gpu_tests =

include tests/unit/core.mk
include tests/unit/motion.mk
include tests/unit/cuda.mk
include tests/unit/io.mk
include tests/checkasm/local.mk
include tests/compat/local.mk
include tests/library/local.mk
include tests/python/local.mk
include tests/source/local.mk
include tests/harness/local.mk
if BUILD_PROGRAM
include tests/io/local.mk
include tests/unit/rig.mk
include tests/cli/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
include tests/packaging/local.mk
endif
