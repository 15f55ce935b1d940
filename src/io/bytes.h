/* Numbers in files, whatever the machine's byte order and the address's alignment. */
#ifndef BM_IO_BYTES_H
#define BM_IO_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum io_byte_order { IO_LITTLE_ENDIAN, IO_BIG_ENDIAN } io_byte_order;

static inline io_byte_order io_native_order(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
}

static inline uint16_t io_get16(const uint8_t *bytes, io_byte_order order)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return order == io_native_order() ? value : __builtin_bswap16(value);
}

static inline uint32_t io_get32(const uint8_t *bytes, io_byte_order order)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return order == io_native_order() ? value : __builtin_bswap32(value);
}

static inline float io_get_float(const uint8_t *bytes, io_byte_order order)
{
    uint32_t bits = io_get32(bytes, order);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double io_get_double(const uint8_t *bytes, io_byte_order order)
{
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    bits = order == io_native_order() ? bits : __builtin_bswap64(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void io_put16(uint8_t *bytes, uint16_t value, io_byte_order order)
{
    value = order == io_native_order() ? value : __builtin_bswap16(value);
    memcpy(bytes, &value, sizeof value);
}

static inline void io_put32(uint8_t *bytes, uint32_t value, io_byte_order order)
{
    value = order == io_native_order() ? value : __builtin_bswap32(value);
    memcpy(bytes, &value, sizeof value);
}

/* Every format that bmatch writes has little-endian floats. */
static inline void io_put_float(uint8_t *bytes, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    io_put32(bytes, bits, IO_LITTLE_ENDIAN);
}

#endif
