EXTRA_DIST += \
	tests/packaging/build-packages tests/packaging/install-from tests/packaging/try-installed \
	tests/packaging/debian/control tests/packaging/debian/rules \
	tests/packaging/debian/source/format tests/packaging/debian/bmatch.install \
	tests/packaging/debian/libbmatch0.install tests/packaging/debian/libbmatch-dev.install \
	tests/packaging/debian/python3-bmatch.install tests/packaging/try-pip \
	tests/packaging/inflate_png.py \
	tests/packaging/test_architectures.py tests/packaging/test_python_build.py
TESTS += tests/packaging/test_architectures.py tests/packaging/test_python_build.py

# make distcheck runs this too.
installcheck-local:
	CC='$(CC)' TEST_PYTHON='$(TEST_PYTHON)' $(SHELL) '$(srcdir)/tests/packaging/try-installed' \
		'$(DESTDIR)' '$(prefix)' '$(libdir)' '$(pythondir)'
