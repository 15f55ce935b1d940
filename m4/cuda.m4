# BMATCH_TRY_CUDA(COMPILE, IMAGE-FLAGS): takes the command if it builds a kernel on device.h.
AC_DEFUN([BMATCH_TRY_CUDA], [
  cat >conftest.cu <<EOF
#include "gpu/device.h"
BM_KERNEL(probe, 32, uint32_t *, out) { *out = dp4a(*out, vabsdiff4(*out, 1), 0); }
EOF
  AS_IF([AC_RUN_LOG([$1 $2 $CUDAFLAGS -I"$srcdir/src" -o conftest.gpu conftest.cu >&2])],
        [CUDA_COMPILE="$1" CUDA_IMAGE_FLAGS="$2"])
  rm -f conftest.cu conftest.gpu
])

# nvcc makes machine code for each architecture, and PTX, which the driver compiles for any other
# GPU: that of the last for later GPUs, and that of the first for those in between.
AC_DEFUN([BMATCH_TRY_NVCC], [
  AS_CASE([$cuda_arch], [all | native], [
    # Before 11.2, nvcc cannot list what it knows.
    known=`"$CUDACXX" --list-gpu-code 2>/dev/null || printf 'sm_%s\n' 61 62 70 72 75 80`
    cuda_arch=`echo "$known" | $SHELL "$srcdir/src/gpu/architectures" $cuda_arch "$host_cpu"`])
  set x $cuda_arch
  first_arch=$[2]
  cuda_flags="-gencode arch=compute_$first_arch,code=compute_$first_arch"
  cuda_code=
  for arch in $cuda_arch; do
    cuda_flags="$cuda_flags -gencode arch=compute_$arch,code=sm_$arch"
    cuda_code="$cuda_code sm_$arch"
  done
  AS_IF([test -n "$cuda_arch"], [
    test $arch = $first_arch ||
      cuda_flags="$cuda_flags -gencode arch=compute_$arch,code=compute_$arch"
    BMATCH_TRY_CUDA([$CUDACXX -std=c++17 -fmad=false],
                    [-fatbin -Xfatbin -compress-all -Xptxas -v $cuda_flags])])
  cuda_ptx_flags="-ptx -arch=compute_$first_arch"
  cuda_code="machine code for$cuda_code and PTX for sm_$first_arch and later"
])

# clang needs nothing of NVIDIA's to make PTX, which the driver compiles for the GPU at hand.
AC_DEFUN([BMATCH_TRY_CLANG], [
  AS_CASE([$cuda_arch], [all | native], [cuda_arch=61])
  set x $cuda_arch
  arch=$[2]
  cuda_flags="-x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent"
  cuda_flags="$cuda_flags --cuda-gpu-arch=sm_$arch -std=c++17 -O3 -ffp-contract=off"
  AS_IF([test "$arch" -le 75], [ptx=63], [test "$arch" -le 86], [ptx=71], [ptx=78])
  BMATCH_TRY_CUDA([$CUDACXX $cuda_flags -Xclang -target-feature -Xclang +ptx$ptx], [-S])
  cuda_ptx_flags=-S
  cuda_code="PTX for sm_$arch and later"
])

# The tests' stand-in driver is a shared library with the kernels, built as C++17 for this machine.
AC_DEFUN([BMATCH_STAND_IN], [
  have_stand_in=no
  AS_IF([test -n "$CUDA_COMPILE" && test "$enable_shared,$cross_compiling" = yes,no], [
    AC_CHECK_FUNC([makecontext], [
      AS_IF([AC_RUN_LOG([$CXX -x c++ -std=c++17 -fsyntax-only /dev/null])], [have_stand_in=yes])])])
  AM_CONDITIONAL([HAVE_STAND_IN], [test "$have_stand_in" = yes])
])

AC_DEFUN([BMATCH_CUDA], [
  AC_ARG_ENABLE([cuda], [AS_HELP_STRING([--disable-cuda],
    [leave out the GPU back end, which by default is built where nvcc or clang is found])],
    [], [enable_cuda=check])
  AC_ARG_WITH([cuda-arch], [AS_HELP_STRING([--with-cuda-arch=LIST],
    [GPU architectures: all, for each family that the compiler knows (default); native, for this
     machine's GPUs; or numbers from 61 on, oldest first, such as 80,90])])
  AC_ARG_VAR([CUDACXX], [compiler for device code: nvcc or clang])
  AC_ARG_VAR([CUDAFLAGS], [more flags for CUDACXX])
  AC_SEARCH_LIBS([dlopen], [dl])

  CUDA_COMPILE=
  AS_IF([test "$enable_cuda" != no], [
    AC_MSG_CHECKING([for a compiler of device code])
    for CUDACXX in ${CUDACXX:-nvcc /usr/local/cuda/bin/nvcc clang}; do
      cuda_arch=`echo "${with_cuda_arch:-all}" | sed 's/sm_//g; s/,/ /g'`
      AS_CASE([`"$CUDACXX" --version 2>/dev/null`],
              [*NVIDIA*], [BMATCH_TRY_NVCC],
              [*clang*], [BMATCH_TRY_CLANG])
      test -n "$CUDA_COMPILE" && break
    done
    test -n "$CUDA_COMPILE" || CUDACXX=
    AC_MSG_RESULT([${CUDACXX:-none}])])

  AS_IF([test -z "$CUDA_COMPILE"], [
    AS_IF([test "$enable_cuda" = yes], [AC_MSG_ERROR(m4_normalize([
      --enable-cuda was given, but neither nvcc nor clang builds device code for these
      architectures; install one or name it in CUDACXX, and see config.log]))])
    cuda_code= cuda_summary=no], [cuda_summary="$CUDACXX, $cuda_code"])
  AC_SUBST([CUDA_CODE], [$cuda_code])
  AC_SUBST([CUDA_COMPILE])
  AC_SUBST([CUDA_IMAGE_FLAGS])
  AC_SUBST([CUDA_PTX_FLAGS], [$cuda_ptx_flags])
  AM_CONDITIONAL([HAVE_CUDA], [test -n "$CUDA_COMPILE"])
  BMATCH_STAND_IN
])
