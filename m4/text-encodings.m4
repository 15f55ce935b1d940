# iconv is part of most C libraries. GNU libiconv renames its functions in its header, so the test
# has to include that.
AC_DEFUN([BMATCH_ICONV], [
  AC_CACHE_CHECK([for the library with iconv], [bmatch_cv_iconv], [
    saved_LIBS=$LIBS bmatch_cv_iconv=no
    for library in '' -liconv; do
      LIBS="$library $saved_LIBS"
      AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_close(iconv_open("", ""));]])],
                     [bmatch_cv_iconv=${library:-libc}; break])
    done
    LIBS=$saved_LIBS])
  AS_CASE([$bmatch_cv_iconv],
    [no], [AC_MSG_ERROR([iconv was not found; install GNU libiconv])],
    [libc], [ICONV_LIBS=],
    [ICONV_LIBS=$bmatch_cv_iconv])
  AC_SUBST([ICONV_LIBS])
])
