AC_DEFUN([BMATCH_IMAGE_LIBRARIES], [
  AS_IF([test "$enable_program" != no], [
    PKG_CHECK_MODULES([LIBPNG], [libpng >= 1.6])
    PKG_CHECK_MODULES([LIBJPEG], [libjpeg])])
  BMATCH_OPTIONAL_PACKAGE([libtiff], [LIBTIFF], [libtiff-4], [read TIFF images], [$enable_program])
  BMATCH_OPTIONAL_PACKAGE([libdeflate], [LIBDEFLATE], [libdeflate],
                          [speed up PNG files with libdeflate], [$enable_program])
])
