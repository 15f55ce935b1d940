# One non-recursive build; each folder's local.mk adds its own files.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(srcdir)/src
AM_CFLAGS = -std=c11 $(ROUNDING_CFLAGS) -Wall -Wextra

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
dist_man_MANS =
dist_doc_DATA = README HACKING NEWS
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = quickstart
TESTS =

include src/local.mk
include src/python/local.mk
if BUILD_PROGRAM
include src/io/local.mk
include src/io/sequence/local.mk
include src/cli/local.mk
include data/local.mk
endif
include tests/local.mk

# A release holds everything.
if !BUILD_PROGRAM
dist-hook:
	@echo "make dist needs a build without --disable-program" >&2; exit 1
endif
