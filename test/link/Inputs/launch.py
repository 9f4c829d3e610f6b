"""Calls `same_launch` in each library that is named, all of them loaded into one scope."""

import ctypes
import sys


class Config(ctypes.Structure):
    _fields_ = [
        ("grid", ctypes.c_uint32 * 3),
        ("block", ctypes.c_uint32 * 3),
        ("shared_bytes", ctypes.c_size_t),
        ("stream", ctypes.c_void_p),
        ("cluster", ctypes.c_uint32 * 3),
        ("flags", ctypes.c_uint32),
    ]


libraries = [ctypes.CDLL(path, ctypes.RTLD_GLOBAL) for path in sys.argv[1:]]
for value, library in enumerate(libraries, 1):
    config = Config(grid=(1, 1, 1), block=(1, 1, 1))
    assert library.same_launch(ctypes.byref(config), ctypes.c_int32(value)) == 0
