"""Tables: a few general kinds, each written as CSV, Markdown and LaTeX."""
