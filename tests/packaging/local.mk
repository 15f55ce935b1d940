EXTRA_DIST += \
	tests/packaging/build-packages tests/packaging/install-from tests/packaging/try-installed \
	tests/packaging/debian/control tests/packaging/debian/rules \
	tests/packaging/debian/source/format tests/packaging/debian/bmatch.install \
	tests/packaging/debian/libbmatch0.install tests/packaging/debian/libbmatch-dev.install

# make distcheck runs this too.
installcheck-local:
	CC='$(CC)' $(SHELL) '$(srcdir)/tests/packaging/try-installed' '$(DESTDIR)' '$(prefix)' '$(libdir)'
