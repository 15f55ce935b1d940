AC_PREREQ([2.69])
AC_INIT([bmatch], [0.2.0])
AC_CONFIG_SRCDIR([src/bmatch.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_OPENMP
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CHECK_FUNCS([sched_getaffinity madvise mallopt])

AC_ARG_ENABLE([program], [AS_HELP_STRING([--disable-program],
  [build only the library and its tests, which need no image library])],
  [], [enable_program=yes])
AM_CONDITIONAL([BUILD_PROGRAM], [test "$enable_program" != no])

BMATCH_ICONV
BMATCH_ROUNDING
BMATCH_INSTRUCTION_SETS
BMATCH_CUDA
BMATCH_IMAGE_LIBRARIES
BMATCH_CALIBRATION_LIBRARIES
BMATCH_PYTHON
BMATCH_TEST_TOOLS

AC_CONFIG_FILES([Makefile src/bmatch.pc])
AC_OUTPUT

AS_IF([test -n "$OPENMP_CFLAGS"], [have_openmp=yes], [have_openmp=no])
cat <<SUMMARY

bmatch $PACKAGE_VERSION
  prefix             $prefix
  compiler           $CC $CFLAGS
  program            $enable_program
  instruction sets   $instruction_sets
  OpenMP             $have_openmp
  CUDA               $cuda_summary
  ISA-L for PNG      $have_isal
  TIFF input         $have_libtiff
  YAML calibration   $have_libyaml
  XML calibration    $have_expat
  Python package     $python_summary
  Python for tests   ${TEST_PYTHON:-none: make check needs one with pytest, numpy and Pillow}

SUMMARY
