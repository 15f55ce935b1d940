# Its own library, as it alone takes the optional parsers' flags.
dist_man_MANS += man/bmatch-calibration.5
noinst_LTLIBRARIES += librig.la
libcore_la_LIBADD += librig.la
librig_la_CFLAGS = $(LIBRARY_CFLAGS) $(LIBYAML_CFLAGS) $(EXPAT_CFLAGS)
librig_la_LIBADD = $(LIBYAML_LIBS) $(EXPAT_LIBS)
librig_la_SOURCES = \
	src/rig/fit.c src/rig/fit.h \
	src/rig/lens.c src/rig/lens.h \
	src/rig/matrix.h \
	src/rig/model.c src/rig/model.h \
	src/rig/numbers.c \
	src/rig/rectify.c \
	src/rig/rig.c src/rig/rig.h \
	src/rig/table.c src/rig/table.h \
	src/rig/warnings.c src/rig/warnings.h \
	src/rig/files/base64.c \
	src/rig/files/baseline.c \
	src/rig/files/dialect.c \
	src/rig/files/document.c src/rig/files/document.h \
	src/rig/files/fields.c src/rig/files/fields.h \
	src/rig/files/foreign.c \
	src/rig/files/formats.h \
	src/rig/files/kitti.c \
	src/rig/files/load.c \
	src/rig/files/middlebury.c \
	src/rig/files/opencv.c \
	src/rig/files/parents.c \
	src/rig/files/readout.c \
	src/rig/files/sensor.c \
	src/rig/files/syntax.h \
	src/rig/files/text.c \
	src/rig/files/xml.c \
	src/rig/files/yaml.c
