"""Tables, figures, verdicts and the report: pure functions of stored results."""
