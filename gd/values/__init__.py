"""An R value: its JSON, its Python forms, and comparing two."""
