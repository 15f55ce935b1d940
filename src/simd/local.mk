# One convenience library per instruction set, all from $(kernel_sources).
libcore_la_SOURCES += \
	src/simd/avx2.h src/simd/avx512.h src/simd/baseline.h src/simd/builds.h src/simd/cpu.h \
	src/simd/floats.h src/simd/nibbles.h src/simd/sliding.h \
	src/simd/gathers.h src/simd/median.h src/simd/neon.h src/simd/orders.h src/simd/plain.h \
	src/simd/planar.h src/simd/simd.h src/simd/sse2.h src/simd/transpose.h \
	src/simd/windows.h src/simd/x86.h

noinst_LTLIBRARIES += libkernels_c.la
libcore_la_LIBADD += libkernels_c.la
libkernels_c_la_SOURCES = $(kernel_sources)
libkernels_c_la_CFLAGS = $(LIBRARY_CFLAGS) -DBM_SIMD_C

if HAVE_SSE2
noinst_LTLIBRARIES += libkernels_sse2.la
libcore_la_LIBADD += libkernels_sse2.la
libkernels_sse2_la_SOURCES = $(kernel_sources)
libkernels_sse2_la_CFLAGS = $(LIBRARY_CFLAGS) $(SSE2_CFLAGS) -DBM_SIMD_SSE2
endif

if HAVE_AVX2
noinst_LTLIBRARIES += libkernels_avx2.la
libcore_la_LIBADD += libkernels_avx2.la
libkernels_avx2_la_SOURCES = $(kernel_sources)
libkernels_avx2_la_CFLAGS = $(LIBRARY_CFLAGS) $(AVX2_CFLAGS) -DBM_SIMD_AVX2
endif

if HAVE_AVX512
noinst_LTLIBRARIES += libkernels_avx512.la
libcore_la_LIBADD += libkernels_avx512.la
libkernels_avx512_la_SOURCES = $(kernel_sources)
libkernels_avx512_la_CFLAGS = $(LIBRARY_CFLAGS) $(AVX512_CFLAGS) -DBM_SIMD_AVX512
endif

if HAVE_NEON
noinst_LTLIBRARIES += libkernels_neon.la
libcore_la_LIBADD += libkernels_neon.la
libkernels_neon_la_SOURCES = $(kernel_sources)
libkernels_neon_la_CFLAGS = $(LIBRARY_CFLAGS) $(NEON_CFLAGS) -DBM_SIMD_NEON
endif
