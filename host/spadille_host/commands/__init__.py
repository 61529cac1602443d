"""The subcommands, one per module, each as a Click command named `command`.

Slow imports are inside the functions, so that `spadille --help` starts quickly.
"""
