"""The stated limits. Input past one of them is refused before the memory is taken."""

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000_000
MAX_CELLS = 50_000_000
MAX_MATRIX_OBJECTS = 10_000

WORKBOOK_MEMORY_BYTES = 700 * 2**20
"""What the process that parses a workbook may take, plus 100 times the size of the file, up to the next limit."""
MAX_WORKBOOK_MEMORY_BYTES = 6 * 2**30
MAX_WORKBOOK_SECONDS = 180
