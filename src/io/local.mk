# Files in and out. The program and the tests link this; the library does not.
noinst_LTLIBRARIES += libio.la
# The two flags let -O2 vectorise the loops over rows; neither changes a result.
libio_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize -fno-trapping-math \
	$(LIBPNG_CFLAGS) $(LIBJPEG_CFLAGS) $(LIBTIFF_CFLAGS) $(ZLIB_CFLAGS) $(ISAL_CFLAGS)
libio_la_LIBADD = $(LIBPNG_LIBS) $(LIBJPEG_LIBS) $(LIBTIFF_LIBS) $(ZLIB_LIBS) $(ISAL_LIBS)
libio_la_SOURCES = \
	src/io/buffer.h \
	src/io/bytes.h \
	src/io/decoder.h \
	src/io/deflate.c src/io/deflate.h \
	src/io/encoder.c src/io/encoder.h \
	src/io/error.c src/io/error.h \
	src/io/flo.c \
	src/io/floats.c src/io/floats.h \
	src/io/format.c src/io/format.h \
	src/io/ifd.c src/io/ifd.h \
	src/io/image.c src/io/image.h \
	src/io/input.c src/io/input.h \
	src/io/jpeg_read.c \
	src/io/jpeg_segments.c src/io/jpeg_segments.h \
	src/io/jpeg_write.c \
	src/io/luma.c src/io/luma.h \
	src/io/mask.c \
	src/io/netpbm.c src/io/netpbm.h \
	src/io/npy.c \
	src/io/orientation.c src/io/orientation.h \
	src/io/output.c src/io/output.h \
	src/io/pages.c src/io/pages.h \
	src/io/path.c src/io/path.h \
	src/io/pfm.c \
	src/io/photo.c src/io/photo.h \
	src/io/picture.c src/io/picture.h \
	src/io/ply.c \
	src/io/png_bands.c src/io/png_bands.h \
	src/io/png_chunks.h \
	src/io/png_filters.c src/io/png_filters.h \
	src/io/png_read.c \
	src/io/png_result.c src/io/png_result.h \
	src/io/png_scale.c src/io/png_scale.h \
	src/io/png_strips.c src/io/png_strips.h \
	src/io/png_write.c \
	src/io/pnm_read.c \
	src/io/preview.h \
	src/io/result.c src/io/result.h \
	src/io/result_formats.h \
	src/io/signature.c src/io/signature.h \
	src/io/temporary.c src/io/temporary.h \
	src/io/threads.c src/io/threads.h \
	src/io/write_floats.c \
	src/io/write_images.c \
	src/io/writers.h \
	src/io/preview/canvas.c src/io/preview/canvas.h \
	src/io/preview/disparity.c \
	src/io/preview/font.c \
	src/io/preview/grey.c \
	src/io/preview/motion.c \
	src/io/preview/percentile.c src/io/preview/percentile.h \
	src/io/preview/scales.c src/io/preview/scales.h

dist_man_MANS += man/bmatch-formats.5

if HAVE_LIBTIFF
libio_la_SOURCES += src/io/tiff_read.c src/io/tiff_source.c src/io/tiff_source.h
endif
