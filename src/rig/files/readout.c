/* ROS's roi and binning: the part of the sensor that is read out, and how coarsely. The matrices
 * and the roi are in the pixels of the full sensor. */
#include "rig/files/formats.h"

typedef struct readout {
    int x, y;
    camera_size size; /* {0} for a full sensor of unknown size */
    int binning_x, binning_y;
} readout;

/* 0 where the key is missing. */
static int whole_number(calib_document *document, const calib_entry *entry)
{
    const double number = entry ? bm_calib_numbers(document, entry, 1)[0] : 0;
    if (number >= 0 && number <= BMATCH_MAX_SIDE && number == floor(number))
        return (int)number;
    bm_calib_blame(document, entry, "holds %g, but needs a whole number from 0 to %d", number,
                   BMATCH_MAX_SIDE);
    return 0;
}

static int read_binning(calib_document *document, const calib_entry *entry, int side)
{
    const int binning = whole_number(document, entry);
    if (side && binning > side)
        bm_calib_blame(document, entry, "is %d, more than the image's %d pixels", binning, side);
    return binning ? binning : 1;
}

static readout read_readout(calib_document *document, const calib_readout_keys *keys,
                            camera_size sensor)
{
    readout out = {.size = sensor};
    const int width = whole_number(document, keys->width);
    const int height = whole_number(document, keys->height);
    /* A roi of no size stands for the full sensor. */
    if (width || height) {
        out.x = whole_number(document, keys->x);
        out.y = whole_number(document, keys->y);
        out.size = (camera_size){width, height};
        const calib_entry *key = width ? keys->width : keys->height;
        if (!width || !height)
            bm_calib_blame(document, key, "needs the roi's other side too");
        if (sensor.width && (out.x + width > sensor.width || out.y + height > sensor.height))
            bm_calib_blame_file(document, key->file,
                                "line %d: the roi, %dx%d at %d,%d, reaches outside the calibrated "
                                "%dx%d; if the cropped images were calibrated, remove the roi",
                                key->line, width, height, out.x, out.y, sensor.width,
                                sensor.height);
    }
    out.binning_x = read_binning(document, keys->binning_x, out.size.width);
    out.binning_y = read_binning(document, keys->binning_y, out.size.height);
    return out;
}

static bool changes_nothing(const readout *out, camera_size sensor)
{
    return camera_same_size(out->size, sensor) && out->binning_x == 1 && out->binning_y == 1;
}

static void crop_and_bin(camera_pinhole *pinhole, int x, int y, const readout *out)
{
    pinhole->cx -= x;
    pinhole->cy -= y;
    bm_camera_scale_pinhole(pinhole, 1.0 / out->binning_x, 1.0 / out->binning_y);
}

void bm_calib_apply_readout(calib_reading *reading, const calib_readout_keys keys[2])
{
    calib_document *document = reading->document;
    camera_model *model = &reading->calibration->models[0];
    readout outs[2];
    for (int side = 0; side < 2; side++)
        outs[side] = read_readout(document, &keys[side], model->size);
    const readout *left = &outs[BMATCH_LEFT], *right = &outs[BMATCH_RIGHT];
    if (!camera_same_size(left->size, right->size) || left->binning_x != right->binning_x ||
        left->binning_y != right->binning_y)
        bm_calib_blame_file(document, CALIB_ANY_FILE,
                            "the cameras differ in the size of their roi or in their binning; both "
                            "must give images of one size");
    if (document->failed || changes_nothing(left, model->size))
        return;
    if (model->size.width) {
        camera_model *full = &reading->calibration->models[reading->calibration->model_count++];
        *full = *model;
        full->fixed_size = true;
        full->note = "the images have the full sensor's size, so the roi and binning were ignored";
    }
    for (int side = 0; side < 2; side++) {
        camera_eye *eye = &model->eyes[side];
        crop_and_bin(&eye->lens.pinhole, outs[side].x, outs[side].y, left);
        /* The rectified views must keep their rows in common. */
        crop_and_bin(&eye->view, outs[side].x, left->y, left);
    }
    model->size =
        (camera_size){left->size.width / left->binning_x, left->size.height / left->binning_y};
    model->note = "the calibration's roi and binning were applied";
}
