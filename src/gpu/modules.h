/* The device code in the library: a module for each .cu file. embed-modules writes the table. */
#ifndef BM_GPU_MODULES_H
#define BM_GPU_MODULES_H

typedef struct bm_module {
    const char *name;
    const unsigned char *image; /* a fat binary, or PTX that ends in a zero byte */
} bm_module;

/* Ends with a null name. A build without CUDA has nothing else. */
extern const bm_module bm_modules[];

/* In words, the architectures that the images serve. */
extern const char bm_device_code[];

#endif
