#include "cli/run/frames.h"

#include <stdlib.h>

static cli_frame *allocate_frame(void)
{
    cli_frame *frame = calloc(1, sizeof *frame);
    if (frame && pthread_mutex_init(&frame->loading, NULL) != 0) {
        free(frame);
        return NULL;
    }
    return frame;
}

cli_frame *cli_new_frame(cli_frame_pool *pool, const io_sequence *sequence, int64_t index)
{
    pthread_mutex_lock(&pool->lock);
    cli_frame *frame = pool->free;
    if (frame)
        pool->free = frame->next_free;
    pthread_mutex_unlock(&pool->lock);
    if (!frame && !(frame = allocate_frame()))
        return NULL;
    frame->sequence = sequence;
    frame->index = index;
    frame->loaded = frame->failed = false;
    frame->users = 1;
    return frame;
}

cli_frame *cli_share_frame(cli_frame_pool *pool, cli_frame *frame)
{
    pthread_mutex_lock(&pool->lock);
    if (frame)
        frame->users++;
    pthread_mutex_unlock(&pool->lock);
    return frame;
}

void cli_release_frame(cli_frame_pool *pool, cli_frame *frame)
{
    pthread_mutex_lock(&pool->lock);
    if (frame && --frame->users == 0) {
        frame->next_free = pool->free;
        pool->free = frame;
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool decode(cli_frame *frame)
{
    if (frame->mask)
        return io_read_mask(io_frame_path(frame->sequence, frame->index), &frame->image,
                            &frame->error);
    if (frame->sequence->of_photos)
        return io_read_frame_photo(frame->sequence, frame->index, frame->colour, &frame->image,
                                   &frame->photo, &frame->error);
    return io_read_frame_file(frame->sequence, frame->index, frame->colour, &frame->image,
                              &frame->error);
}

void cli_load_frame(cli_frame *frame)
{
    if (!frame)
        return;
    pthread_mutex_lock(&frame->loading);
    if (!frame->loaded) {
        frame->failed = !decode(frame);
        frame->loaded = true;
    }
    pthread_mutex_unlock(&frame->loading);
}

const char *cli_frame_name(const cli_frame *frame)
{
    const io_sequence *sequence = frame->sequence;
    bool one_file = sequence->kind == IO_STILL || io_frames_share_file(sequence);
    return one_file ? sequence->name : io_frame_path(sequence, frame->index);
}

void cli_free_frames(cli_frame_pool *pool)
{
    for (cli_frame *next; pool->free; pool->free = next) {
        next = pool->free->next_free;
        io_free_image(&pool->free->image);
        io_free_image(&pool->free->photo.right);
        pthread_mutex_destroy(&pool->free->loading);
        free(pool->free);
    }
}
