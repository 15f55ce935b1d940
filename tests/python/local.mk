python_tests = \
	tests/python/test_gpu_arrays.py \
	tests/python/test_gpu_stand_in.py \
	tests/python/test_images.py \
	tests/python/test_keywords.py \
	tests/python/test_memory.py \
	tests/python/test_messages.py \
	tests/python/test_parallel.py \
	tests/python/test_python_manual.py \
	tests/python/test_rigs.py \
	tests/python/test_values.py
TESTS += $(python_tests)
EXTRA_DIST += $(python_tests) tests/python/conftest.py tests/python/mock_frameworks.py \
	tests/python/samples.py
