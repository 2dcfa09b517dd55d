"""Files, logs, optional extras, defaults and pages: what every room uses."""
