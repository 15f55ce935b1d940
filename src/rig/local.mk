# Calibration files, rectification and depth, for the program. Link libio.la after it.
dist_man_MANS += man/bmatch-calibration.5
noinst_LTLIBRARIES += librig.la
librig_la_CFLAGS = $(AM_CFLAGS) $(LIBYAML_CFLAGS) $(EXPAT_CFLAGS)
librig_la_LIBADD = $(LIBYAML_LIBS) $(EXPAT_LIBS)
librig_la_SOURCES = \
	src/rig/depth.c \
	src/rig/fit.c src/rig/fit.h \
	src/rig/lens.c src/rig/lens.h \
	src/rig/matrix.h \
	src/rig/model.c src/rig/model.h \
	src/rig/remap.c src/rig/remap.h \
	src/rig/rig.c src/rig/rig.h \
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
