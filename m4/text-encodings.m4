# iconv is part of most C libraries. GNU libiconv renames its functions in its header, so the test
# has to include that.
AC_DEFUN([BMATCH_ICONV], [
  AC_MSG_CHECKING([for the library with iconv])
  saved_LIBS=$LIBS have_iconv=no
  for ICONV_LIBS in '' -liconv; do
    LIBS="$ICONV_LIBS $saved_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_close(iconv_open("", ""));]])],
                   [have_iconv=${ICONV_LIBS:-libc}; break])
  done
  LIBS=$saved_LIBS
  AC_MSG_RESULT([$have_iconv])
  AS_IF([test "$have_iconv" = no], [AC_MSG_ERROR([iconv was not found; install GNU libiconv])])
  AC_SUBST([ICONV_LIBS])
])
