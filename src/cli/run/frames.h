/* Decoded images, shared by the pairs that need them and then reused for later ones. */
#ifndef BM_CLI_RUN_FRAMES_H
#define BM_CLI_RUN_FRAMES_H

#include <pthread.h>

#include "io/sequence/sequence.h"

typedef struct cli_frame {
    const io_sequence *sequence;
    int64_t index;
    bool mask;
    io_colour colour;

    pthread_mutex_t loading; /* guards the five below until `loaded` */
    bool loaded, failed;
    io_image image;
    io_photo photo; /* in a sequence of 3D photos */
    io_error error;

    int users; /* guarded by the pool, as is `next_free` */
    struct cli_frame *next_free;
} cli_frame;

/* Start from CLI_EMPTY_POOL. */
typedef struct cli_frame_pool {
    pthread_mutex_t lock;
    cli_frame *free;
} cli_frame_pool;

#define CLI_EMPTY_POOL ((cli_frame_pool){.lock = PTHREAD_MUTEX_INITIALIZER})

/* Not loaded yet, and with one user. NULL when memory is short. */
cli_frame *cli_new_frame(cli_frame_pool *pool, const io_sequence *sequence, int64_t index);

/* Both allow NULL. */
cli_frame *cli_share_frame(cli_frame_pool *pool, cli_frame *frame);
void cli_release_frame(cli_frame_pool *pool, cli_frame *frame);

/* Decodes the frame's file, or waits for the thread that does. NULL is allowed. */
void cli_load_frame(cli_frame *frame);

/* The file's path, or "standard input". */
const char *cli_frame_name(const cli_frame *frame);

/* Once every frame has been released. */
void cli_free_frames(cli_frame_pool *pool);

#endif
