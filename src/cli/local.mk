# The program. It holds the library's objects, so it runs from the build tree and from any prefix.
# All but main is a convenience library, which the tests link too.
bin_PROGRAMS += bmatch
bmatch_SOURCES = src/cli/main.c
bmatch_LDADD = libcli.la libio.la libcore.la
bmatch_LDFLAGS = $(OPENMP_CFLAGS)

noinst_LTLIBRARIES += libcli.la
libcli_la_SOURCES = \
	src/cli/arguments.c src/cli/arguments.h \
	src/cli/bench.c \
	src/cli/cloud.c src/cli/cloud.h \
	src/cli/commands.h \
	src/cli/conflicts.c src/cli/conflicts.h \
	src/cli/csv.c src/cli/csv.h \
	src/cli/eval.c \
	src/cli/heap.c src/cli/heap.h \
	src/cli/help.c \
	src/cli/info.c \
	src/cli/json.c src/cli/json.h \
	src/cli/message.c src/cli/message.h \
	src/cli/motion.c \
	src/cli/no_data.c src/cli/no_data.h \
	src/cli/options.c src/cli/options.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/report.c src/cli/report.h \
	src/cli/settings.c src/cli/settings.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/stereo.c \
	src/cli/suggest.c src/cli/suggest.h \
	src/cli/words.c src/cli/words.h \
	src/cli/run/collisions.c src/cli/run/collisions.h \
	src/cli/run/coverage.c src/cli/run/coverage.h \
	src/cli/run/encode.c src/cli/run/encode.h \
	src/cli/run/feed.c src/cli/run/feed.h \
	src/cli/run/frames.c src/cli/run/frames.h \
	src/cli/run/gaps.c src/cli/run/gaps.h \
	src/cli/run/inputs.c src/cli/run/inputs.h \
	src/cli/run/listed_outputs.c src/cli/run/listed_outputs.h \
	src/cli/run/lines.c src/cli/run/lines.h \
	src/cli/run/log.c src/cli/run/log.h \
	src/cli/run/outputs.c src/cli/run/outputs.h \
	src/cli/run/pair.c src/cli/run/pair.h \
	src/cli/run/photos.c src/cli/run/photos.h \
	src/cli/run/pipeline.c src/cli/run/pipeline.h \
	src/cli/run/record.c src/cli/run/record.h \
	src/cli/run/rigs.c src/cli/run/rigs.h \
	src/cli/run/run.c src/cli/run/run.h \
	src/cli/run/selection.c src/cli/run/selection.h \
	src/cli/run/sinks.c src/cli/run/sinks.h \
	src/cli/run/tally.c src/cli/run/tally.h \
	src/cli/run/targets.c src/cli/run/targets.h \
	src/cli/run/views.c src/cli/run/views.h \
	src/cli/run/warnings.c src/cli/run/warnings.h \
	src/cli/run/worker.c src/cli/run/worker.h

dist_man_MANS += man/bmatch.1

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = src/cli/completion/bmatch

dist_doc_DATA += data/batch-example
