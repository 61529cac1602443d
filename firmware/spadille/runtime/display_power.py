"""The panel's idle schedule: when to switch its high voltage off, refresh it fully, and sleep."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.board.ssd1683 import PanelDriver

# These three delays count from the end of the last refresh that a key press caused.
HIGH_VOLTAGE_OFF_MS = const(6000)
FULL_REFRESH_MS = const(20_000)
DEEP_SLEEP_MS = const(600_000)
PARTIALS_BEFORE_FULL = const(50)
# How often to check a busy panel. The falling edge of BUSY normally ends the wait sooner.
BUSY_POLL_MS = const(500)


def run_due_panel_action(panel: PanelDriver, idle_ms: int, can_refresh_fully: bool) -> int:
    """Start the action that is due after `idle_ms`, if any. `panel` must not be busy.

    Return the time in milliseconds until this must be called again.
    """
    if not panel.is_awake:
        return DEEP_SLEEP_MS
    if panel.is_high_voltage_on:
        delay_ms = HIGH_VOLTAGE_OFF_MS
        action = panel.start_power_off
    elif can_refresh_fully and panel.partial_refresh_count >= PARTIALS_BEFORE_FULL:
        delay_ms = FULL_REFRESH_MS
        action = panel.start_full_refresh
    else:
        delay_ms = DEEP_SLEEP_MS
        action = panel.enter_deep_sleep
    if idle_ms < delay_ms:
        return delay_ms - idle_ms
    action()
    return BUSY_POLL_MS
