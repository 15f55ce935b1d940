/* Memory that is reused from one frame to the next. */
#ifndef BM_IO_BUFFER_H
#define BM_IO_BUFFER_H

#include <stdlib.h>

/* Returns at least `size` bytes of undefined contents in place of `data`, or NULL, having freed
 * it. */
static inline void *io_reserve(void *data, size_t *capacity, size_t size)
{
    if (data && size <= *capacity)
        return data;
    free(data);
    data = malloc(size);
    *capacity = data ? size : 0;
    return data;
}

#endif
