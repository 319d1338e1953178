"""A report as people and programs are shown it: `wording` for text, `data` for JSON, `html` for templates."""
