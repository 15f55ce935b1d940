# Calibration files, rectification and depth, for the program. Link libio.la after it.
dist_man_MANS += man/bmatch-calibration.5
noinst_LTLIBRARIES += libcamera.la
libcamera_la_CFLAGS = $(AM_CFLAGS) $(LIBYAML_CFLAGS) $(EXPAT_CFLAGS)
libcamera_la_LIBADD = $(LIBYAML_LIBS) $(EXPAT_LIBS)
libcamera_la_SOURCES = \
	src/camera/depth.c \
	src/camera/fit.c src/camera/fit.h \
	src/camera/lens.c src/camera/lens.h \
	src/camera/matrix.h \
	src/camera/model.c src/camera/model.h \
	src/camera/remap.c src/camera/remap.h \
	src/camera/rig.c src/camera/rig.h \
	src/camera/files/baseline.c \
	src/camera/files/document.c src/camera/files/document.h \
	src/camera/files/fields.c src/camera/files/fields.h \
	src/camera/files/formats.h \
	src/camera/files/kitti.c \
	src/camera/files/load.c src/camera/files/load.h \
	src/camera/files/middlebury.c \
	src/camera/files/opencv.c \
	src/camera/files/sensor.c \
	src/camera/files/syntax.h \
	src/camera/files/text.c \
	src/camera/files/xml.c \
	src/camera/files/yaml.c
