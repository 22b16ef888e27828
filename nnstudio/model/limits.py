"""The largest inputs that are accepted."""

MAX_NEURONS = 4096
MAX_PATTERNS = 2000
MAX_ROWS = 1_000_000
MAX_RECORDED_NUMBERS = 200_000_000
# Far beyond any lesson, and small enough that no field or energy overflows.
MAX_MAGNITUDE = 1e100
