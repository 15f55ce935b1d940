# The tests named *mutations run these under mutate.c. tests/fuzz/run links them with libFuzzer.
check_PROGRAMS += \
	tests/fuzz/calibration tests/fuzz/exif tests/fuzz/image tests/fuzz/list tests/fuzz/options \
	tests/fuzz/ffmpeg_log tests/fuzz/pages tests/fuzz/photo tests/fuzz/result \
	tests/fuzz/resume tests/fuzz/y4m
EXTRA_DIST += tests/fuzz/run
fuzz_driver = tests/fuzz/mutate.c tests/fuzz/target.h

tests_fuzz_calibration_SOURCES = tests/fuzz/calibration.c $(fuzz_driver)
tests_fuzz_calibration_LDADD = libcore.la
tests_fuzz_exif_SOURCES = tests/fuzz/exif.c $(fuzz_driver)
tests_fuzz_exif_LDADD = libio.la
tests_fuzz_ffmpeg_log_SOURCES = tests/fuzz/ffmpeg_log.c $(fuzz_driver)
tests_fuzz_ffmpeg_log_LDADD = libio.la
tests_fuzz_image_SOURCES = tests/fuzz/image.c $(fuzz_driver)
tests_fuzz_image_LDADD = libio.la
tests_fuzz_list_SOURCES = tests/fuzz/list.c $(fuzz_driver)
tests_fuzz_list_LDADD = libio.la
tests_fuzz_options_SOURCES = tests/fuzz/options.c $(fuzz_driver)
tests_fuzz_options_LDADD = $(bmatch_LDADD)
tests_fuzz_pages_SOURCES = tests/fuzz/pages.c $(fuzz_driver)
tests_fuzz_pages_LDADD = libio.la
tests_fuzz_photo_SOURCES = tests/fuzz/photo.c $(fuzz_driver)
tests_fuzz_photo_LDADD = libio.la
tests_fuzz_result_SOURCES = tests/fuzz/result.c $(fuzz_driver)
tests_fuzz_result_LDADD = libio.la
tests_fuzz_resume_SOURCES = tests/fuzz/resume.c $(fuzz_driver)
tests_fuzz_resume_LDADD = $(bmatch_LDADD)
tests_fuzz_y4m_SOURCES = tests/fuzz/y4m.c $(fuzz_driver)
tests_fuzz_y4m_LDADD = libio.la
