AC_DEFUN([BMATCH_IMAGE_LIBRARIES], [
  AS_IF([test "$enable_program" != no], [
    PKG_CHECK_MODULES([LIBPNG], [libpng >= 1.6])
    PKG_CHECK_MODULES([ZLIB], [zlib])
    PKG_CHECK_MODULES([LIBJPEG], [libjpeg])])
  BMATCH_OPTIONAL_PACKAGE([libtiff], [LIBTIFF], [libtiff-4], [read TIFF images], [$enable_program])
  dnl Before 2.31, ISA-L takes the machine to be little-endian.
  isal_version=2.30
  AC_C_BIGENDIAN([isal_version=2.31], [:], [isal_version=2.31], [:])
  BMATCH_OPTIONAL_PACKAGE([isal], [ISAL], [libisal >= $isal_version],
                          [speed up PNG files with ISA-L], [$enable_program])
])
