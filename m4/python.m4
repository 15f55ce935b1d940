# Finds a Python for which `make install` installs the package, and sets pythondir. Of the first on
# PATH and the system's, one that searches under the prefix by itself is preferred.
AC_DEFUN([BMATCH_FIND_PYTHON], [
  AC_MSG_CHECKING([for Python 3.9 or later])
  AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
  AS_IF([test -n "$PYTHON"], [set x "$PYTHON"], [set x python3 /usr/bin/python3])
  shift
  PYTHON=
  for python
  do
    AC_RUN_LOG(["$python" -c 'import sys; sys.exit(sys.version_info < (3, 9))']) || continue
    folder=`"$python" "$srcdir/src/python/site_folder.py" "$python_prefix"`
    AS_CASE([$?,$PYTHON], [0,*], [advice=], [3,], [advice=' (put that on PYTHONPATH)'], [continue])
    PYTHON=$python pythondir='${prefix}'/$folder
    python_summary="for $python, in $python_prefix/$folder$advice"
    test -n "$advice" || break
  done
  AC_MSG_RESULT([${PYTHON:-none}])
])

AC_DEFUN([BMATCH_PYTHON], [
  AC_REQUIRE([AC_PROG_LN_S])
  AC_ARG_WITH([python], [AS_HELP_STRING([--without-python], [do not install the Python package])],
              [], [with_python=check])
  AC_ARG_VAR([PYTHON], [Python 3.9 or later, for which the package is installed])
  pythondir=
  AS_CASE([$with_python,$enable_shared],
    [no,*], [python_summary=no],
    [*,no], [python_summary='no: it needs the shared library'],
    [yes,* | check,*], [python_summary='no: it needs Python 3.9 or later'
     BMATCH_FIND_PYTHON],
    [AC_MSG_ERROR([--with-python takes no value; name a Python with PYTHON=$with_python])])
  AS_IF([test "$with_python,$pythondir" = yes,],
        [AC_MSG_ERROR([--with-python was given, but${python_summary@%:@no:}])])
  AC_SUBST([pythondir])
  AM_CONDITIONAL([INSTALL_PYTHON], [test -n "$pythondir"])
  AM_CONDITIONAL([BUILD_SHARED], [test "$enable_shared" != no])

  # What this build lacks to run tests/python; see tests/run-pytest.
  AS_CASE([$enable_shared,$cross_compiling,$enable_program],
    [no,*], [PYTHON_TESTS_LACK='shared library'],
    [*,yes,*], [PYTHON_TESTS_LACK='native library'],
    [*,no], [PYTHON_TESTS_LACK=program],
    [PYTHON_TESTS_LACK=])
  AC_SUBST([PYTHON_TESTS_LACK])
])
