# The scripts that run the tests.
EXTRA_DIST += tests/find-python tests/report-skips tests/run-pytest tests/harness/test_harness.py
TESTS += tests/harness/test_harness.py

# `make check` ends by listing what was skipped, and fails on a skip without a good reason.
check-local: check-TESTS
	@$(SHELL) '$(srcdir)/tests/report-skips' $(TEST_LOGS)
