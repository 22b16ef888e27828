"""Rules that set weights: pattern storage and the trainers."""

PUBLIC = {
    "learning.storage": ["store"],
}
