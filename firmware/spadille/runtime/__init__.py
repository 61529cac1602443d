"""What connects the board to the app: the event loop, crash handling and the self-test."""
