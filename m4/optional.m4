# BMATCH_OPTIONAL_PACKAGE(NAME, UPPER, PKG-CONFIG-MODULE, PURPOSE, NEEDED): --with-NAME insists on the
# package, --without-NAME leaves it out, and by default it is used where found, unless NEEDED is no.
# Sets have_NAME, HAVE_UPPER, UPPER_CFLAGS and UPPER_LIBS.
AC_DEFUN([BMATCH_OPTIONAL_PACKAGE], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not $4])], [], [with_$1=check])
  have_$1=no
  AS_IF([test "$with_$1" != no && test "$5" != no], [
    PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [
      AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 was given, but $3 was not found])])])])
  AS_IF([test "$have_$1" = yes], [AC_DEFINE([HAVE_$2], [1], [Define to $4.])])
  AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
])
