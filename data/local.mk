# The samples are committed, so that a build need not render them. `make samples` does so again.
dist_pkgdata_DATA = \
	data/README \
	data/left.png data/right.png data/true-disparity.png data/stereo-mask.png data/calib.txt \
	data/a.png data/b.png data/true-flow.png data/motion-mask.png \
	data/clip.y4m data/preview.png

check_LTLIBRARIES += data/librenderer.la
data_librenderer_la_SOURCES = \
	data/renderer/geometry.h \
	data/renderer/materials.c data/renderer/materials.h \
	data/renderer/scene.c data/renderer/scene.h \
	data/renderer/trace.c data/renderer/trace.h

check_PROGRAMS += data/render-samples
data_render_samples_SOURCES = data/renderer/main.c
data_render_samples_LDADD = data/librenderer.la libio.la

.PHONY: samples
samples: data/render-samples$(EXEEXT) bmatch$(EXEEXT)
	data/render-samples$(EXEEXT) '$(srcdir)/data'
	./bmatch$(EXEEXT) '$(srcdir)/data/left.png' '$(srcdir)/data/right.png' \
		--preview '$(srcdir)/data/preview.png'
