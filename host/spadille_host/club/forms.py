"""Reading of forms that edit stored values."""

from flask import request

_INITIAL_VALUE_PREFIX = "initial."


def get_changed_fields() -> dict[str, str]:
    """Return the submitted fields whose value differs from the one that the form started with.

    The `render_initial_value` macro in forms.html puts that value in a hidden field. Saving only
    the changed fields preserves changes that were made meanwhile in another browser tab.
    """
    return {
        name: value
        for name, value in request.form.items()
        if value != request.form.get(_INITIAL_VALUE_PREFIX + name, value)
    }
