/* Formats in which calibrations often come, but which are not read: their names and the way out. */
#include <string.h>

#include "base/arithmetic.h"
#include "rig/files/formats.h"

#define OPENCV_KEYS "K1, D1, K2, D2, R and T"
#define AS_JSON "save " OPENCV_KEYS " as JSON, each by its tolist()"
#define BY_HAND "write its numbers as " OPENCV_KEYS " in a YAML file"
#define FROM_MATLAB                                                                                \
    "save the results of stereoParametersToOpenCV as " OPENCV_KEYS " with jsonencode"
#define ROS_ECHO "save each camera's camera_info with rostopic echo -n1, or ros2 topic echo --once"

typedef struct foreign_format {
    const char *mark, *name, *way_out;
} foreign_format;

/* Marked by their first bytes. */
static const foreign_format by_signature[] = {
    {"PK\3\4", "a NumPy .npz or another ZIP archive", AS_JSON},
    {"\x93NUMPY", "a NumPy .npy array", AS_JSON},
    {"\x80\2", "a Python pickle", AS_JSON},
    {"\x80\3", "a Python pickle", AS_JSON},
    {"\x80\4", "a Python pickle", AS_JSON},
    {"\x80\5", "a Python pickle", AS_JSON},
    {"\x89HDF", "an HDF5 file", AS_JSON},
    {"MATLAB 5.0 MAT", "a MATLAB .mat file", FROM_MATLAB},
    {"MATLAB 7.3 MAT", "a MATLAB .mat file", FROM_MATLAB},
    {"\x1f\x8b", "a gzip archive", "unpack it, and give the YAML, XML or JSON that it holds"},
    {"#ROSBAG", "a ROS bag", ROS_ECHO},
    {"\x89MCAP", "an MCAP recording", ROS_ECHO},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"},
};

/* Marked by words anywhere but in a comment. */
static const foreign_format by_words[] = {
    {"[LEFT_CAM_", "a ZED .conf file",
     "for the SDK's rectified images, give its fx as --focal and the baseline in metres as "
     "--baseline; for raw ones, " BY_HAND},
    {"[image]", "ROS's ost.txt or .ini",
     "give --calib for left.yaml and right.yaml from the same calibrationdata.tar.gz, or convert "
     "each camera with camera_calibration_parsers"},
    {"%time,field.", "the CSV of rostopic echo -p", ROS_ECHO},
    {"Calibration results", "Kalibr's report", "give the camchain.yaml that was written with it"},
    {"# Camera list with one line", "COLMAP's cameras.txt", BY_HAND},
    {"!!python/object/apply:numpy", "YAML with pickled NumPy arrays", AS_JSON},
    {"Camera1.fx", "an ORB-SLAM3 settings file", BY_HAND},
    {"Camera.bf", "an ORB-SLAM settings file",
     "for rectified images, give Camera.fx as --focal and Camera.bf / Camera.fx as --baseline"},
    {"\"cameraData\"", "a DepthAI (OAK) calibration", BY_HAND ", and give --calib-unit cm"},
    {"\"T_imu_cam\"", "a Basalt calibration", BY_HAND},
};

static void blame_format(calib_document *document, const foreign_format *format)
{
    bm_calib_blame_file(document, document->file_count - 1,
                        "this is %s, which is not read as a calibration; %s; see "
                        "bmatch-calibration(5)",
                        format->name, format->way_out);
}

bool bm_calib_refuse_by_signature(calib_document *document, const uint8_t *bytes, size_t size)
{
    for (int i = 0; i < BM_COUNT(by_signature); i++) {
        const size_t length = strlen(by_signature[i].mark);
        if (size >= length && memcmp(bytes, by_signature[i].mark, length) == 0) {
            blame_format(document, &by_signature[i]);
            return true;
        }
    }
    return false;
}

static bool has_words(const char *text, const char *words)
{
    for (const char *at; (at = strstr(text, words)) != NULL; text = at + strcspn(at, "\n")) {
        const char *start = at;
        while (start > text && start[-1] != '\n' && start[-1] != '#')
            start--;
        if (start == text || start[-1] == '\n')
            return true;
    }
    return false;
}

bool bm_calib_refuse_by_words(calib_document *document, const char *text)
{
    for (int i = 0; i < BM_COUNT(by_words); i++)
        if (has_words(text, by_words[i].mark)) {
            document->failed = false; /* the name says more than a complaint about the syntax */
            blame_format(document, &by_words[i]);
            return true;
        }
    return false;
}
