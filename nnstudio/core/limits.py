"""The largest inputs that are accepted."""

MAX_NEURONS = 4096
MAX_PATTERNS = 2000
MAX_ROWS = 1_000_000
MAX_RECORDED_NUMBERS = 200_000_000
# Far beyond any lesson, and small enough that no field or energy overflows.
MAX_MAGNITUDE = 1e100

# What a file may hold. The largest weight matrix fits each of these, with its labels.
MAX_COLUMNS = 5000
MAX_CELLS = 20_000_000
MAX_FILE_BYTES = 512 * 2**20
MAX_WORKBOOK_BYTES = 128 * 2**20  # unpacked
MAX_PARTS = 200  # sheets or variables
MAX_CLASSES = 1000
MAX_IMAGE_PIXELS = 50_000_000
MAX_PICTURE_SIDE = 1024  # of a picture to compress; a larger image file is scaled down
MAX_BLOCK_SIDE = 32
# Of a project, unpacked: its JSON, and all its members together.
MAX_DESCRIPTION_BYTES = 32 * 2**20
MAX_PROJECT_BYTES = 2**30
