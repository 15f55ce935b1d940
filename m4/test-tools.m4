# Finds a Python with what the tests of the command line import.
AC_DEFUN([BMATCH_TEST_TOOLS], [
  AC_ARG_VAR([TEST_PYTHON], [Python 3 with pytest, numpy and Pillow, for the tests])
  AC_CACHE_CHECK([for Python with pytest, numpy and Pillow], [ac_cv_path_TEST_PYTHON], [
    AC_PATH_PROGS_FEATURE_CHECK([TEST_PYTHON], [python3],
      [AS_IF(["$ac_path_TEST_PYTHON" -c 'import pytest, numpy, PIL' 2>/dev/null],
             [ac_cv_path_TEST_PYTHON=$ac_path_TEST_PYTHON ac_path_TEST_PYTHON_found=:])],
      [ac_cv_path_TEST_PYTHON=], [/usr/bin$PATH_SEPARATOR$PATH])])
  TEST_PYTHON=$ac_cv_path_TEST_PYTHON
])
