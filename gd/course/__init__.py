"""A class: its folders and zips, and grading them."""
