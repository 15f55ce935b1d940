libio_la_SOURCES += \
	src/io/sequence/directory.c src/io/sequence/directory.h \
	src/io/sequence/ffmpeg.c src/io/sequence/ffmpeg.h \
	src/io/sequence/ffmpeg_log.c src/io/sequence/ffmpeg_log.h \
	src/io/sequence/list.c src/io/sequence/list.h \
	src/io/sequence/list_fields.c src/io/sequence/list_fields.h \
	src/io/sequence/list_header.c src/io/sequence/list_header.h \
	src/io/sequence/pairing.c src/io/sequence/pairing.h \
	src/io/sequence/paths.c src/io/sequence/paths.h \
	src/io/sequence/sequence.c src/io/sequence/sequence.h \
	src/io/sequence/still.c src/io/sequence/still.h \
	src/io/sequence/template.c src/io/sequence/template.h \
	src/io/sequence/text.c src/io/sequence/text.h \
	src/io/sequence/video.c src/io/sequence/video.h \
	src/io/sequence/y4m.h src/io/sequence/y4m_header.c src/io/sequence/y4m_read.c \
	src/io/sequence/y4m_write.c
