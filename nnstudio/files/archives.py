"""What the readers of zip archives share."""

import struct
import zipfile
import zlib

DESCRIPTION = "project.json"  # the member that makes an archive a project
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,  # encrypted, packed in an unknown way, or nested without end
    ValueError,
)
