# What 0.1.0 promised; see the README here.
released_header = -include config.h -I$(srcdir)/tests/compat/0.1.0

compat_programs = tests/compat/old-binary tests/compat/old-source
tests_compat_old_binary_SOURCES = tests/compat/client.c tests/compat/declarations.c
tests_compat_old_binary_CPPFLAGS = $(released_header)
tests_compat_old_binary_LDADD = libbmatch.la

if HAVE_STAND_IN
compat_programs += tests/compat/gpu-fallback
endif
tests_compat_gpu_fallback_SOURCES = tests/compat/gpu-fallback.c
tests_compat_gpu_fallback_CPPFLAGS = $(released_header)
tests_compat_gpu_fallback_LDADD = libbmatch.la

# The same source, built on today's header.
tests_compat_old_source_SOURCES = $(tests_compat_old_binary_SOURCES)
tests_compat_old_source_LDADD = libbmatch.la

check_PROGRAMS += $(compat_programs)
TESTS += $(compat_programs)

compat_tests = \
	tests/compat/test_floors.py \
	tests/compat/test_checksums.py \
	tests/compat/test_frozen.py \
	tests/compat/test_json.py \
	tests/compat/test_options.py \
	tests/compat/test_outcomes.py \
	tests/compat/test_reading.py \
	tests/compat/test_writing.py
if BUILD_PROGRAM
TESTS += $(compat_tests)
endif

EXTRA_DIST += $(compat_tests) \
	tests/compat/0.1.0 \
	tests/compat/README \
	tests/compat/floors.py \
	tests/compat/checksums.py \
	tests/compat/conftest.py \
	tests/compat/decode.py \
	tests/compat/floors.txt \
	tests/compat/freeze.py \
	tests/compat/program.py \
	tests/compat/raw-rig.txt \
	tests/compat/results.txt \
	tests/compat/runs.py
