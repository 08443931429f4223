"""A script: a workbook's bytes on standard input, its sheets pickled on standard output.

It runs as a process of its own because the parser sets memory aside for a sheet's whole rectangle. One stray cell in
the far corner, or one damaged byte, can ask for more than the machine has, and that aborts the process that asked.
"""

import contextlib
import io
import pickle
import sys

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

MEMORY = 4 * 1024**3


def sheets(data: bytes, max_cells: int) -> dict[str, object] | str:
    """The rows of each visible sheet by name, or a word for why there are none."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        return "password"
    found: dict[str, object] = {}
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.end:
                max_cells -= (sheet.end[0] + 1) * (sheet.end[1] + 1)
                if max_cells < 0:
                    return "cells"
                found[about.name] = sheet.to_python(skip_empty_area=False)
    return found


if __name__ == "__main__":
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    pickle.dump(sheets(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout.buffer)
