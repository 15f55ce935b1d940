# libbmatch. Its objects first go into a convenience library, so that tests reach hidden symbols.
LIBRARY_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden

lib_LTLIBRARIES = libbmatch.la
libbmatch_la_SOURCES =
libbmatch_la_LIBADD = libcore.la
libbmatch_la_LDFLAGS = -version-info 1:0:1 -no-undefined -export-symbols-regex '^bmatch_' \
	$(OPENMP_CFLAGS)
include_HEADERS = src/bmatch.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/bmatch.pc

noinst_LTLIBRARIES += libcore.la
libcore_la_CFLAGS = $(LIBRARY_CFLAGS) $(OPENMP_CFLAGS)
libcore_la_LDFLAGS = $(OPENMP_CFLAGS)
libcore_la_LIBADD = $(ICONV_LIBS)
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
# Compiled once per instruction set.
kernel_sources =
# Device code: a module each.
cuda_sources =

include src/base/local.mk
include src/convert/local.mk
include src/rig/local.mk
include src/facets/local.mk
include src/stereo/local.mk
include src/flow/local.mk
include src/motion/local.mk
include src/bench/local.mk
include src/dispatch/local.mk
include src/gpu/local.mk
include src/simd/local.mk
