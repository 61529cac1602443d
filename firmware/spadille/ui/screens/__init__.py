"""The screens. A screen builder takes an `AppState` and returns a `Screen`.

`play` and the modules that it imports are resident. The others are loaded on demand, and are
unloaded on the return to play or to the main menu.
"""
