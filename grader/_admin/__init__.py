"""Commands on a whole course: making it, serving it, backing it up, and the demo."""
