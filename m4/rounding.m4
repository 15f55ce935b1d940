# Floating-point set-up steps must round alike on every machine: no fused operations, and each one
# in its own type, which s390x and 32-bit x86 do only on request. Sets ROUNDING_CFLAGS.
AC_DEFUN([BMATCH_ROUNDING], [
  AC_MSG_CHECKING([for flags that round floats as floats])
  saved_CFLAGS=$CFLAGS
  for rounding in "" -fexcess-precision=fast "-msse2 -mfpmath=sse" unknown; do
    CFLAGS="$saved_CFLAGS -std=c11 $rounding"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <float.h>]],
                                       [[_Static_assert(FLT_EVAL_METHOD == 0, "");]])], [break])
  done
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([${rounding:-none needed}])
  AS_IF([test "$rounding" = unknown], [
    rounding=
    AC_MSG_WARN([results may differ slightly from those of other machines])])
  AC_SUBST([ROUNDING_CFLAGS], ["-ffp-contract=off $rounding"])
])
