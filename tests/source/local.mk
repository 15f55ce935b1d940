TESTS += tests/source/test_layers.py
EXTRA_DIST += tests/source/test_layers.py
