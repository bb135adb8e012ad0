"""Where the papers' data sets come from, and how text becomes counts."""
