# BMATCH_INSTRUCTION_SET(NAME, UPPER, FLAGS, MACRO): builds the kernels for NAME if the compiler
# defines MACRO under FLAGS. `configure bmatch_cv_isa_NAME=no` leaves them out.
AC_DEFUN([BMATCH_INSTRUCTION_SET], [
  AC_CACHE_CHECK([whether $CC builds $1 code], [bmatch_cv_isa_$1], [
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS $3"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#if !($4)
#error
#endif]])], [bmatch_cv_isa_$1=yes], [bmatch_cv_isa_$1=no])
    CFLAGS=$saved_CFLAGS])
  have_$1=$bmatch_cv_isa_$1
  AS_IF([test "$have_$1" = yes], [
    AC_DEFINE([HAVE_$2], [1], [Define to build the $1 kernels.])
    instruction_sets="$instruction_sets $1"])
  AC_SUBST([$2_CFLAGS], ["$3"])
  AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
])

AC_DEFUN([BMATCH_INSTRUCTION_SETS], [
  instruction_sets=c
  BMATCH_INSTRUCTION_SET([sse2], [SSE2], [-msse2], [__SSE2__])
  BMATCH_INSTRUCTION_SET([avx2], [AVX2], [-mavx2 -mf16c], [__AVX2__])
  BMATCH_INSTRUCTION_SET([avx512], [AVX512], [-mavx512f -mavx512bw -mavx512vl -mf16c],
                         [__AVX512BW__])
  BMATCH_INSTRUCTION_SET([neon], [NEON], [], [__ARM_NEON && __AARCH64EL__])
])
