libcore_la_SOURCES += \
	src/gpu/device.h src/gpu/devices.c src/gpu/driver.c src/gpu/driver.h src/gpu/gpu.c \
	src/gpu/gpu.h src/gpu/launch.c src/gpu/modules.h src/gpu/packed.h src/gpu/ptx.h \
	src/gpu/sort.h src/gpu/state.h src/gpu/transfer.c src/gpu/words.h
EXTRA_DIST += $(cuda_sources) src/gpu/architectures src/gpu/embed-modules

# Each of $(cuda_sources) becomes a module in the library. The compiler's report on registers and
# spills is kept beside it, for the tests.
if HAVE_CUDA
cuda_images = $(cuda_sources:.cu=.gpu)
endif
CLEANFILES += $(cuda_images) $(cuda_images:=.d) $(cuda_images:=.report) src/gpu/modules.c
-include $(cuda_images:=.d)

# The images are made again when the command changes, as it does with the architectures.
cuda_command = $(CUDA_COMPILE) $(CUDA_IMAGE_FLAGS) $(CUDAFLAGS)
CLEANFILES += src/gpu/command
$(cuda_images) src/gpu/modules.c: src/gpu/command
src/gpu/command: Makefile
	@$(MKDIR_P) $(@D) && echo $(cuda_command) >$@.tmp && \
	if cmp -s $@.tmp $@; then rm $@.tmp; else mv $@.tmp $@; fi

SUFFIXES = .cu .gpu
.cu.gpu:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(cuda_command) -I$(srcdir)/src -MMD -MP -MF $@.d -MT $@ \
		-o $@ $< 2>$@.report || { cat $@.report >&2; exit 1; }
	@grep -i -A 2 warning $@.report >&2 || :

nodist_libcore_la_SOURCES += src/gpu/modules.c
src/gpu/modules.c: src/gpu/embed-modules $(cuda_images) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/src/gpu/embed-modules '$(CUDA_CODE)' $(cuda_images) >$@.tmp && \
	mv $@.tmp $@
