"""The application: its state, the handling of key presses, and the screens."""
