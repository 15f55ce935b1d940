AC_DEFUN([BMATCH_CALIBRATION_LIBRARIES], [
  BMATCH_OPTIONAL_PACKAGE([libyaml], [LIBYAML], [yaml-0.1], [read YAML calibration files])
  BMATCH_OPTIONAL_PACKAGE([expat], [EXPAT], [expat], [read XML calibration files])
])
