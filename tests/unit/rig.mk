camera_tests = tests/unit/camera-geometry tests/unit/samples
check_PROGRAMS += $(camera_tests)
TESTS += $(camera_tests)

tests_unit_camera_geometry_LDADD = libcore.la
tests_unit_samples_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/data
tests_unit_samples_LDADD = data/librenderer.la libio.la

check_PROGRAMS += tests/unit/rig-in-locale
tests_unit_rig_in_locale_LDADD = libcore.la

rig_tests = \
	tests/cli/test_calibration.py tests/cli/test_depth.py tests/cli/test_rig_layouts.py \
	tests/cli/test_rig_readout.py tests/cli/test_wrong_rigs.py
TESTS += $(rig_tests)
EXTRA_DIST += $(rig_tests) tests/cli/rigs.py tests/cli/rig_runs.py
