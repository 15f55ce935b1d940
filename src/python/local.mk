# The Python package. It loads the libbmatch.so that lies beside its modules.
python_package = \
	src/python/bmatch/__init__.py \
	src/python/bmatch/_contexts.py \
	src/python/bmatch/_library.py \
	src/python/bmatch/_memory.py \
	src/python/bmatch/_messages.py \
	src/python/bmatch/_motion.py \
	src/python/bmatch/_options.py \
	src/python/bmatch/_planes.py \
	src/python/bmatch/_rig.py \
	src/python/bmatch/_stereo.py \
	src/python/bmatch/py.typed
dist_man_MANS += man/bmatch-python.7
EXTRA_DIST += $(python_package) pyproject.toml src/python/site_folder.py \
	src/python/build_backend/__init__.py src/python/build_backend/autotools.py \
	src/python/build_backend/metadata.py

# Sets $dlname to the file that programs load, such as libbmatch.so.0.
read_dlname = eval "`grep '^dlname=' libbmatch.la`"

# python/bmatch is the package as links: for the tests, for work on it, and for pip to pack.
if BUILD_SHARED
all-local: python/staged
python/staged: libbmatch.la Makefile
	$(AM_V_GEN)rm -rf python/bmatch && $(MKDIR_P) python/bmatch && $(read_dlname) && \
	case '$(srcdir)' in /*) top='$(srcdir)' ;; *) top='../../$(srcdir)' ;; esac && \
	for file in $(python_package); do $(LN_S) "$$top/$$file" python/bmatch || exit; done && \
	$(LN_S) "../../.libs/$$dlname" python/bmatch/libbmatch.so && touch $@
endif

clean-local:
	rm -rf python

if INSTALL_PYTHON
pythonpackagedir = $(pythondir)/bmatch
pythonpackage_DATA = $(python_package)

# A relative link, which holds under DESTDIR too.
install-data-hook:
	$(read_dlname) && \
	libdir=`$(PYTHON) -c 'import os, sys; print(os.path.relpath(*map(os.path.realpath, sys.argv[1:])))' \
		'$(DESTDIR)$(libdir)' '$(DESTDIR)$(pythonpackagedir)'` && \
	cd '$(DESTDIR)$(pythonpackagedir)' && rm -f libbmatch.so && \
	$(LN_S) "$$libdir/$$dlname" libbmatch.so

# The folder goes too, as Python would import even an empty one.
uninstall-hook:
	rm -rf '$(DESTDIR)$(pythonpackagedir)/libbmatch.so' '$(DESTDIR)$(pythonpackagedir)/__pycache__'
	test ! -d '$(DESTDIR)$(pythonpackagedir)' || rmdir '$(DESTDIR)$(pythonpackagedir)' || :
endif
