# Finds a Python with what the tests import. Only `make check` needs it.
AC_DEFUN([BMATCH_TEST_TOOLS], [
  AC_ARG_VAR([TEST_PYTHON], [Python 3 with pytest, numpy and Pillow, for the tests])
  AC_MSG_CHECKING([for Python with pytest, numpy and Pillow])
  test -n "$TEST_PYTHON" || TEST_PYTHON=`$SHELL "$srcdir/tests/find-python"`
  AC_MSG_RESULT([${TEST_PYTHON:-none}])
])
