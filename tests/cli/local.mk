cli_tests = \
	tests/cli/test_batches.py \
	tests/cli/test_block_search.py \
	tests/cli/test_camera_motion.py \
	tests/cli/test_detail.py \
	tests/cli/test_ffmpeg_images.py \
	tests/cli/test_filters.py \
	tests/cli/test_floats.py \
	tests/cli/test_flow.py \
	tests/cli/test_flow_outputs.py \
	tests/cli/test_folders.py \
	tests/cli/test_grey.py \
	tests/cli/test_limits.py \
	tests/cli/test_listed_outputs.py \
	tests/cli/test_lists.py \
	tests/cli/test_names_and_units.py \
	tests/cli/test_manual.py \
	tests/cli/test_pages.py \
	tests/cli/test_pairs.py \
	tests/cli/test_photos.py \
	tests/cli/test_processes.py \
	tests/cli/test_reports.py \
	tests/cli/test_resuming.py \
	tests/cli/test_sparing.py \
	tests/cli/test_starving.py \
	tests/cli/test_stereo_cases.py \
	tests/cli/test_stereo_setup.py tests/cli/test_surfaces.py \
	tests/cli/test_strays.py \
	tests/cli/test_threads.py \
	tests/cli/test_usage.py \
	tests/cli/test_video.py tests/cli/test_video_damage.py
TESTS += $(cli_tests)
EXTRA_DIST += tests/cli/image_files.py
EXTRA_DIST += $(cli_tests) tests/cli/conftest.py tests/cli/helpers.py tests/cli/photographs.py

# The program with a fault, which --verify must find.
check_PROGRAMS += tests/cli/bmatch-spoilt
tests_cli_bmatch_spoilt_SOURCES = $(bmatch_SOURCES) tests/cli/spoil.c
tests_cli_bmatch_spoilt_LDADD = $(bmatch_LDADD)
tests_cli_bmatch_spoilt_LDFLAGS = $(bmatch_LDFLAGS) \
	-Wl,--wrap=bmatch_attach,--wrap=bmatch_stereo,--wrap=bmatch_motion

check_PROGRAMS += tests/cli/bmatch-starved
tests_cli_bmatch_starved_SOURCES = $(bmatch_SOURCES) $(starving_sources)
tests_cli_bmatch_starved_LDADD = $(bmatch_LDADD)
tests_cli_bmatch_starved_LDFLAGS = $(bmatch_LDFLAGS) $(starving_flags)
